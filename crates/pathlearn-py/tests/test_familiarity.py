import numpy as np
import pathlearn as pl
import pytest


@pytest.fixture(scope="module")
def cases(waves):
    """Five ordinary cases, and then five with a dead channel."""
    X, _ = waves(10, seed=1)
    X[5:, 1] = 0
    return X


@pytest.mark.parametrize("model", [pl.PathClassifier(effort=0.1), pl.StochasticRNNClassifier(units=4)])
def test_a_classifier_warns_explains_and_rejects(model, waves, cases):
    model.fit(*waves(60))
    assert list(model.familiarity(cases) < 0.01) == [False] * 5 + [True] * 5
    assert model.why_unfamiliar(cases)[4] is None
    assert "dim_1 is all but constant" in model.why_unfamiliar(cases)[5]
    with pytest.warns(pl.UnfamiliarWarning, match="5 of 10 cases"):
        assert model.predict_proba(cases)[5:].max() < 0.6
    assert list(model.predict(cases, reject=0.01)) == [*model.predict(cases[:5]), *[None] * 5]
    with pytest.raises(ValueError, match="from 0 to 1"):
        model.predict(cases, reject=2)


def test_a_regressor_rejects_and_widens_its_intervals(waves, cases):
    model = pl.PathRegressor(effort=0.1).fit(*waves(60))
    assert list(np.isnan(model.predict(cases, reject=0.01))) == [False] * 5 + [True] * 5
    with pytest.warns(pl.UnfamiliarWarning):
        widths = np.diff(model.conformal(*waves(30, seed=2)).predict(cases))
    assert widths[5:].min() > 10 * widths[:5].max()


def test_a_model_of_format_1_has_no_familiarity(root):
    model = pl.load(next((root / "tests/fixtures").glob("v1*lifted-classification.safetensors")))
    with pytest.raises(ValueError, match="format 1"):
        model.predict(np.zeros((1, 2, 30)), reject=0.01)
