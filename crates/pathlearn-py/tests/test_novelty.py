import pickle

import numpy as np
import pathlearn as pl
import pytest


def hums(cases, noise=0.1, seed=0, points=60):
    rng = np.random.default_rng(seed)
    return np.sin(np.arange(points) / 3 + rng.uniform(0, 7, (cases, 1))) + noise * rng.normal(size=(cases, points))


@pytest.mark.parametrize("reject", [None, 0.2])
def test_the_answers_agree_and_survive_a_file_and_a_pickle(tmp_path, reject):
    model = pl.PathNoveltyDetector(reject=reject).fit(hums(300))
    X = np.vstack([hums(500, seed=1), hums(50, 0.6, seed=2)])
    is_novel = model.predict(X) == -1
    # The fit leaves a margin, so false alarms may fall somewhat short of the level.
    least, most = (0.1, 0.25) if reject else (0, 0.025)
    assert least <= is_novel[:500].mean() <= most
    assert is_novel[500:].all()
    assert np.array_equal(is_novel, model.familiarity(X) < (reject or 0.01))
    model.save(tmp_path / "model")
    for copy in pl.load(tmp_path / "model"), pickle.loads(pickle.dumps(model)):
        assert copy.get_params() == model.get_params()
        assert np.array_equal(copy.decision_function(X), model.decision_function(X))


def test_an_odd_training_case_is_found():
    X = np.vstack([hums(200), hums(1, 0.5, seed=1)])
    assert pl.PathNoveltyDetector().fit_predict(X)[-1] == -1


def test_labels_count_only_in_a_file_or_with_normal(tmp_path):
    X, y = np.vstack([hums(30), hums(20, 0.6, seed=1)]), np.repeat([3, 4], [30, 20])
    pl.write(tmp_path / "train.ts", X, y)
    with pytest.raises(ValueError, match="name the normal ones with `normal`"):
        pl.PathNoveltyDetector().fit(tmp_path / "train.ts")
    assert pl.PathNoveltyDetector(normal=3).fit(tmp_path / "train.ts").report_["cases"] == 30
    assert pl.PathNoveltyDetector(normal=[4]).fit(X, y).report_["cases"] == 20
    assert pl.PathNoveltyDetector().fit(X, y, groups=np.arange(50) // 5).report_["held_out_units"] == 10


def test_a_recording_is_followed():
    model = pl.PathNoveltyDetector().fit(hums(200))
    recording = np.hstack([hums(1, seed=1, points=600)[0], hums(1, 0.8, seed=2, points=300)[0]])
    assert list(model.timeline(recording, window=60).label) == [1, -1]
    stream, answers = model.stream(window=60, has_times=False), []
    for part in recording[:600], recording[600:]:
        for value in part:
            stream.push("pump", None, value)
        answers.append(stream.predict("pump"))
    assert answers == [1, -1]
