import pickle

import numpy as np
import pandas as pd
import pathlearn as pl
import pytest
from sklearn.metrics import accuracy_score, r2_score
from sklearn.model_selection import cross_val_predict, cross_val_score


def curves(cases, seed=0):
    """Each has a slope and a bump of its own."""
    rng, time = np.random.default_rng(seed), np.linspace(-1, 1, 40)
    slope, bump = rng.normal(size=(2, cases))
    X = np.outer(slope, time) + np.outer(bump, np.exp(-20 * time**2)) + 0.05 * rng.normal(size=(cases, 40))
    return X, slope, bump


def test_several_numbers_keep_their_names_and_may_have_gaps(tmp_path):
    X, slope, bump = curves(120)
    y = pd.DataFrame({"slope": 1e6 * slope, "bump": np.where(np.arange(120) % 3, 1e-3 * bump, np.nan)})
    pl.PathRegressor(effort=0.25).fit(X[:80], y[:80]).save(tmp_path / "model")
    model = pl.load(tmp_path / "model")
    predicted, known = model.predict(X[80:]), y[80:].bump.notna().to_numpy()
    each = [r2_score(y[80:].slope, predicted[:, 0]), r2_score(y[80:].bump[known], predicted[known, 1])]
    assert (model.target_names_, model.n_outputs_, predicted.shape) == (["slope", "bump"], 2, (40, 2))
    assert min(each) > 0.9
    assert model.score(X[80:], y[80:][["bump", "slope"]]) == pytest.approx(np.mean(each))
    assert model.predict_interval(X[80:]).mean(axis=2) == pytest.approx(predicted)
    with pytest.raises(ValueError, match="several targets does not offer certificates"):
        model.certify(X[80:], y[80:], tolerance=1)


def test_an_indicator_matrix_has_both_states_of_every_label():
    X, slope, bump = curves(120)
    y = np.stack([slope > 0, bump > 0, slope > 99], axis=1).astype(np.int8)
    model = pl.PathClassifier(effort=0.25).fit(X[:80], y[:80])
    predicted, probabilities = model.predict(X[80:]), model.predict_proba(X[80:])
    assert [classes.tolist() for classes in model.classes_] == [[0, 1]] * 3
    assert predicted.dtype == np.int8
    assert [own.shape for own in probabilities] == [(40, 2)] * 3
    assert not probabilities[2][:, 1].any()
    assert model.score(X[80:], y[80:]) == accuracy_score(y[80:], predicted) > 0.8
    assert cross_val_score(model, X, y[:, :2], cv=2, scoring="roc_auc").min() > 0.95
    assert cross_val_predict(model, X, y, cv=2).shape == (120, 3)


def test_columns_of_classes_keep_their_types(tmp_path):
    X, slope, bump = curves(90)
    y = pd.DataFrame({"way": np.where(slope > 0, "up", "down"), "size": np.digitize(bump, [-0.5, 0.5]) * 5})
    y.loc[::7, "way"] = None
    pl.PathClassifier(effort=0.25, class_weight="balanced").fit(X, y).save(tmp_path / "model")
    model = pl.load(tmp_path / "model")
    assert [classes.tolist() for classes in model.classes_] == [["down", "up"], [0, 5, 10]]
    assert [own.shape for own in model.predict_proba(X)] == [(90, 2), (90, 3)]
    assert model.predict(X)[1].tolist() == y.iloc[1].tolist()
    assert model.score(X, y) > 0.9
    assert [len(sets) for sets in model.predict_set(X[:4])] == [4, 4]


def test_a_file_gives_several_columns(tmp_path):
    X, slope, bump = curves(40)
    pd.DataFrame(X).assign(slope=slope, bump=bump).to_csv(tmp_path / "curves.csv", index=False)
    paths, y = pl.read(tmp_path / "curves.csv", target=["slope", "bump"])
    assert y == pytest.approx(np.stack([slope, bump], axis=1))
    model = pl.PathRegressor(effort=0.25).fit(pickle.loads(pickle.dumps(paths[:30])), y[:30])
    assert model.target_names_ == ["slope", "bump"]
    assert model.score(*model.read(tmp_path / "curves.csv")) > 0.9


def test_intervals_need_no_calibration_cases_and_say_so():
    (X, slope, _), (X_new, slope_new, _) = curves(200), curves(600, seed=1)
    model = pickle.loads(pickle.dumps(pl.PathRegressor(effort=0.25).fit(X, slope)))
    for level in (0.5, 0.9):
        lower, upper = model.predict_interval(X_new, level).T
        assert np.mean((lower <= slope_new) & (slope_new <= upper)) == pytest.approx(level, abs=0.1)
    own, exact = model.conformal(), model.conformal(X_new, slope_new)
    assert (own.coverage, own.is_exact, exact.is_exact) == (0.9, False, True)
    assert "200 held-out cases" in own.guarantee
    with pytest.raises(ValueError, match=r"at most 0\.995"):
        model.conformal(coverage=0.999)
