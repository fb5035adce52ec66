import numpy as np
import pathlearn as pl
import pytest
from pathlearn import _core


def levels(seed, cases=24):
    y = np.arange(cases) % 2
    return np.random.default_rng(seed).normal(size=(cases, 2, 6)) + 4 * y[:, None, None] * [[1], [0]], y


def test_python_writes_the_commands_page(tmp_path):
    X, y = levels(0)
    data, ours, theirs = (str(tmp_path / name) for name in ("levels.csv", "ours.html", "theirs.html"))
    pl.write(data, X, np.array(["low", "high"])[y])
    found = pl.cross_validate(pl.PathClassifier(effort=0.1), data, folds=2, report=ours)
    assert _core.command(["pathlearn", "cv", data, "--effort", "0.1", "--folds", "2", "--report", theirs, "-q"]) == 0
    assert (tmp_path / "ours.html").read_text() == (tmp_path / "theirs.html").read_text()
    assert found["accuracy"] == np.mean(found["outputs"].argmax(axis=1) == 1 - y) and len(found["folds"]) == 2


def test_no_fold_divides_a_group():
    X, y = levels(0)
    model = pl.PathRegressor(effort=0.1)
    found = pl.cross_validate(model, X, y, groups=np.arange(24) // 4, folds=3)
    assert found["held_out_unit"] == "group" and np.all(np.ptp(found["fold"].reshape(6, 4), axis=1) == 0)
    assert not hasattr(model, "report_")


def test_several_targets_are_evaluated_and_reported(tmp_path):
    (X, y), (test, truth) = levels(0), levels(1)
    model = pl.PathRegressor(effort=0.1).fit(X, np.column_stack([y, X[:, 1].mean(axis=1)]))
    Y = np.column_stack([truth, test[:, 1].mean(axis=1)])
    Y[:5, 1] = np.nan
    found = model.evaluate(test, Y, groups=np.arange(24) // 3, report=tmp_path / "page.html")
    assert found["mean_r2"] == pytest.approx(model.score(test, Y))
    page = (tmp_path / "page.html").read_text()
    assert "24 cases in 8 groups" in page and "target_1" in page


def test_a_detector_is_evaluated_by_the_labels_that_are_normal(tmp_path):
    (X, y), (test, truth) = levels(0, 60), levels(1)
    model = pl.PathNoveltyDetector().fit(X[y == 0])
    assert model.evaluate(test, truth, normal=0, report=tmp_path / "page.html")["auc"] > 0.95
    assert "12 normal, 12 novel" in (tmp_path / "page.html").read_text()
    assert pl.cross_validate(pl.PathNoveltyDetector(normal=0), X, y, folds=2)["auc"] > 0.95
