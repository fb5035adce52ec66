from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pathlearn
import pytest

WALK = Path(__file__).parents[3] / "examples" / "walk"
pytestmark = pytest.mark.filterwarnings("ignore:.*(left out|unlike the training)")


@pytest.fixture(scope="module")
def model():
    X, y = pathlearn.read(WALK / "recordings", labels=WALK / "intervals.csv", window="2.5s")
    return pathlearn.PathClassifier(effort=0.25, random_state=0).fit(X, y)


@pytest.fixture(scope="module")
def frame():
    return pd.read_csv(WALK / "tuesday.csv")[:1200]


def test_every_form_of_a_recording_gives_the_same_timeline(model, frame, tmp_path):
    frame.to_csv(tmp_path / "day.csv", index=False)
    timeline = model.timeline(tmp_path / "day.csv")
    assert list(timeline.label) == ["rest", "walk", "stairs", "walk", "run"]
    assert np.allclose(timeline.start, [0, 10, 27.5, 36.5, 45], atol=1)
    assert list(pd.DataFrame(timeline).columns) == ["id", "start", "end", "label", "confidence"]
    values = frame[["x", "y", "z"]].to_numpy()
    stamped = pathlearn.Paths.from_arrays([values.T], frame.time_s)
    for X, rate in [(frame, 1), (stamped, 1), (values, 20), (values.T, 20), ([values.T], 20)]:
        other = model.timeline(X)
        assert list(other.label) == list(timeline.label)
        assert np.allclose(other.end / rate, timeline.end)
    noon = pd.Timestamp("2031-05-06 12:00")
    dated = frame.assign(time=noon + pd.to_timedelta(50 * frame.index, "ms")).drop(columns="time_s")
    assert np.allclose((pd.DataFrame(model.timeline(dated)).start - noon).dt.total_seconds(), timeline.start)


def test_labels_give_figures(model, frame):
    assert model.timeline(frame).figures is None
    figures = model.timeline(frame, labels=WALK / "tuesday_truth.csv").figures
    assert figures["rows_right"] > 0.95 and figures["runs"] == figures["true_runs"] == 5


def test_a_regressor_of_arrays_gives_a_curve():
    ramp = np.arange(400) / 100 + np.arange(400) % 3
    model = pathlearn.PathRegressor(effort=0.2).fit(ramp.reshape(-1, 10), np.arange(9, 400, 10) / 100)
    with pytest.raises(ValueError, match="window"):
        model.timeline(ramp)
    curve = model.timeline(ramp, window=10, stride=5)
    assert list(curve.time) == list(range(9, 400, 5))
    assert np.abs(curve.prediction - curve.time / 100).mean() < 0.1


def test_threads_share_a_stream_of_changes(model, frame):
    stream, timeline = model.stream(changes=True), model.timeline(frame)

    def follow(id):
        changes = [change for time, *row in frame.to_numpy() for change in stream.push(id, time, row)]
        return [(change.start, change.label) for change in changes + stream.forget(id)]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(follow, range(4))) == [list(zip(timeline.start, timeline.label, strict=True))] * 4


def test_a_stream_waits_for_its_window_and_keeps_few_cases(model, frame):
    stream = model.stream(has_times=False, max_ids=2)
    for count, row in enumerate(frame[["x", "y", "z"]].to_numpy()[:60]):
        stream.push("a", None, row)
        assert stream.is_ready("a") == (count >= 50)
    assert stream.predict("a") == "rest"
    stream.push("b", None, row)
    with pytest.raises(ValueError, match="no full window"):
        stream.predict("b")
    with pytest.warns(UserWarning, match="max_ids"):
        stream.push("c", None, row)
    assert not stream.is_ready("a")


def test_a_dead_sensor_is_marked_and_rejected(model):
    with pytest.warns(UserWarning, match="unlike the training"):
        assert list(model.timeline(WALK / "tuesday.csv").label[-3:]) == ["run", None, "rest"]
    stream = model.stream(reject=0.01)
    for row in range(60):
        stream.push("a", row / 20, [0, 0, 0])
    assert stream.predict("a") is None and stream.familiarity("a") < 0.01
