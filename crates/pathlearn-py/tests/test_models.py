import csv
import os
import pickle
import re
import shutil
import signal
import subprocess
import sys
import threading

import numpy as np
import pathlearn as pl
import pytest

CLASSIFIERS = {
    "lifted": pl.PathClassifier(),
    "rnn": pl.StochasticRNNClassifier(),
    "svm": pl.StochasticRNNClassifier(readout="svm"),
    "fmlp": pl.FunctionalMLPClassifier(),
}


def command(*words):
    return subprocess.check_output([sys.executable, "-m", "pathlearn", *map(str, words)], text=True)


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_python_and_the_command_give_the_same_answers(waves, tmp_path, kind):
    X, y = waves()
    y = np.array(["10", "9", "-1"])[y]
    data, ours, theirs = tmp_path / "data.ts", tmp_path / "ours.safetensors", tmp_path / "theirs.safetensors"
    pl.write(data, X, y)
    model = CLASSIFIERS[kind].fit(X, y)
    model.save(ours)
    rows = list(csv.DictReader(command("predict", ours, data).splitlines()))
    assert [row["prediction"] for row in rows] == list(model.predict(X))
    printed = [[float(row[f"p_{label}"]) for label in model.classes_] for row in rows]
    assert np.allclose(printed, model.predict_proba(X), atol=1e-5)
    command("fit", data, "--model", kind, "-o", theirs)
    loaded = pl.load(theirs)
    assert (type(loaded), loaded.get_params()) == (type(model), model.get_params())
    assert np.array_equal(loaded.predict_proba(X), model.predict_proba(X))


@pytest.mark.parametrize("labels", [[10, 9], np.array([3, 2], np.uint8), [True, False], [2.0, -1.0], ["007", "=7 "]])
def test_labels_keep_their_type_and_spelling(waves, tmp_path, labels):
    X, y = waves()
    y = np.array(labels)[(y == 1).astype(int)]
    model = pl.PathClassifier(effort=0.1, class_weight={labels[0]: 2}).fit(X, y)
    model.save(tmp_path / "model")
    for copy in (model, pickle.loads(pickle.dumps(model)), pl.load(tmp_path / "model")):
        assert copy.predict(X).dtype == y.dtype and np.array_equal(copy.predict(X), y)
        assert copy.class_weight[labels[0]] == 2


def test_guarantees_need_unseen_cases(waves):
    (X, y), held = waves(), waves(60, seed=1)
    model = pl.PathClassifier(effort=0.1).fit(X, y)
    certificate = model.certify(*held, confidence=0.99)
    assert certificate.errors == 0 and certificate.holdout_bound == pytest.approx(1 - 0.01 ** (1 / 60))
    with pytest.raises(ValueError, match="train"):
        model.certify(X, y)
    sets = pickle.loads(pickle.dumps(model.conformal(*held))).predict(X)
    assert all(label in labels for label, labels in zip(y, sets, strict=True))
    intervals = pl.PathRegressor(effort=0.1).fit(X, y).conformal(*held).predict(held[0])
    assert 0.9 <= np.mean((intervals[:, 0] <= held[1]) & (held[1] <= intervals[:, 1])) < 1


def test_an_explanation_finds_a_planted_bump():
    X, y = 0.1 * np.random.default_rng(0).normal(size=(40, 2, 100)), np.arange(40) % 2
    X[y == 1, 1, 60:70] += 1
    found = pl.PathClassifier().fit(X, y).explain(X, 1)
    assert (found.label, found.rival, found.leading[0]) == (1, 0, 1)
    assert 55 <= found.edges[found.contributions[0].argmax()] <= 70


@pytest.mark.parametrize("kind", ["lifted", "rnn"])
def test_a_stream_answers_as_predict_does(waves, kind):
    X, y = waves()
    model = CLASSIFIERS[kind].fit(X, y)
    stream = model.stream()
    for time in range(10):
        stream.push("a", time, X[0, :, time])
    assert np.allclose(stream.predict_proba("a"), model.predict_proba(X[:1, :, :10])[0])
    assert stream.predict("a") == model.predict(X[:1, :, :10])[0]
    with pytest.raises(ValueError, match="order"):
        stream.push("a", 3, [0, 0])


def test_the_signature_of_a_line():
    # x(s) = s gives T^(k+2) / (k+2)!.
    assert np.allclose(pl.PartialSignature(2, horizon=2).fit_transform([[0, 2]]), [[2, 8 / 6, 16 / 24]])


def test_the_network_has_its_closed_form_law():
    network, X, u = pl.Network([[0]], [[1]]), np.ones((4000, 2)), [[1]]
    mean, variance = 1 - np.exp(-1), (1 - np.exp(-2)) / 2
    assert np.allclose(network.mean(X[:1], u, [0.5, 1]), [[[1 - np.exp(-0.5)], [mean]]])
    assert np.allclose([network.mean(X[:1], u), network.covariance()], [[[mean]], [[variance]]])
    runs = network.euler_maruyama(X, u, 50, random_state=0)
    for states in (network.sample(X, u, random_state=0), network.sample(X, u, [1], random_state=0), runs[:, -1]):
        assert np.allclose([states.mean(), states.var()], [mean, variance], atol=0.04)
    assert pl.Network.random(5).sample(X[:2], np.ones((5, 1))).shape == (2, 5)


@pytest.mark.skipif(os.name == "nt", reason="a process cannot send itself Ctrl-C")
@pytest.mark.parametrize("kind", ["lifted", "rnn", "fmlp"])
def test_another_thread_runs_during_a_fit_and_ctrl_c_stops_it(kind):
    X = np.random.default_rng(0).normal(size=(20_000, 4, 100))
    model = type(CLASSIFIERS[kind])()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background starts with it ignored.
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        model.fit(X, np.arange(len(X)) % 50)
    with pytest.raises(ValueError, match="not fitted"):
        model.predict(X)


def test_the_examples_in_the_docs_run(root, tmp_path, monkeypatch):
    shutil.copytree(root / "tests/data", tmp_path / "tests/data")
    monkeypatch.chdir(tmp_path)
    page = (root / "docs/python.md").read_text(encoding="utf-8").partition("## Dask")[0]
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)  # noqa: S102
    assert names["accuracy"] > 0.95
