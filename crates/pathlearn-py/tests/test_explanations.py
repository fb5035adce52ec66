import numpy as np
import pandas as pd
import pathlearn as pl
import pytest

WAVELENGTHS = np.arange(900.0, 1701.0, 8.0)


def spectra(seed, cases=40):
    """The target is the height of a peak at 1,400 nm, beside a larger one that means nothing."""
    rng = np.random.default_rng(seed)
    y, other = rng.uniform(0, 1, cases), rng.uniform(0, 3, cases)
    peaks = np.exp(-0.5 * ((WAVELENGTHS - np.array([[1400], [1100]])) / 16) ** 2)
    values = np.column_stack([y, other]) @ peaks + 0.01 * rng.normal(size=(cases, len(WAVELENGTHS)))
    return pd.DataFrame(values, columns=WAVELENGTHS), y


@pytest.fixture(scope="module")
def network():
    return pl.FunctionalMLPRegressor(basis="spline3:48", components=4, units=2, penalty=1e-4).fit(*spectra(0))


def test_importance_names_a_peak_in_the_units_of_the_axis(network):
    found = network.importance(spectra(1)[0])
    assert (found.axis, found.edges[0], found.edges[-1]) == ("stamps", 900, 1700)
    assert found.by_stretch.shape == (1, len(found.edges) - 1) and found.by_stretch.sum() == pytest.approx(1)
    channel, start, end, share = found.regions[0]
    assert channel == "dim_0" and 1340 < start < 1400 < end < 1460 and share > 0.7


def test_an_explanation_keeps_the_axis_and_adds_up(network):
    X, _ = spectra(1)
    found = network.explain(X, 3)
    assert (found.edges[0], found.edges[-1]) == (900, 1700)
    assert found.output == pytest.approx(network.predict(X)[3])
    assert found.baseline == pytest.approx(network.predict(X.iloc[list(map(int, found.references))]).mean())
    assert found.contributions.sum() == pytest.approx(found.output - found.baseline)


def test_a_lone_case_takes_references_from_elsewhere(network):
    X, _ = spectra(1)
    with pytest.warns(UserWarning, match="mean curve"):
        assert network.explain(X.iloc[3:4]).references is None
    alone, among = network.explain(X.iloc[3:4], reference=X), network.explain(X, 3)
    np.testing.assert_array_equal(alone.contributions, among.contributions)


def test_weight_functions_give_back_the_predictions(network):
    (X, _), found = spectra(1), network.weight_functions()
    assert (found.positions[0], found.positions[-1]) == (900, 1700)
    values = np.array([np.interp(found.positions, WAVELENGTHS, row) for row in X.to_numpy()])
    products = values[:, None, :] * found.weights[:, 0, :]
    means = (products[..., 1:] + products[..., :-1]).mean(axis=2) / 2
    outputs = found.offsets + 1 / (1 + np.exp(-found.biases - means)) @ found.effects
    np.testing.assert_allclose(outputs[:, 0], network.predict(X), atol=0.01)


@pytest.mark.parametrize("is_frame", [False, True])
def test_dates_stay_dates(is_frame):
    days = pd.date_range("2024-03-01", periods=13).to_numpy()
    values, y = np.random.default_rng(0).normal(size=(20, 13)), np.arange(20) % 2
    values[:, 6:] += 4 * y[:, None]
    frame = {"id": np.repeat(np.arange(20), 13), "time": np.tile(days, 20), "x": values.ravel()}
    X = pl.Paths.from_long(frame) if is_frame else pl.Paths.from_arrays(values, days)
    model = pl.PathClassifier(effort=0.1).fit(X, y)
    np.testing.assert_array_equal(model.explain(X[2:], 1).edges, days[::3])
    np.testing.assert_array_equal(model.importance(X).edges, days)
