"""New data is matched to what a model was trained on, and targets to their cases."""

import pickle

import numpy as np
import pandas as pd
import pathlearn as pl
import pytest

RNG = np.random.default_rng(0)
Y = np.arange(30) % 2
X = np.cumsum(RNG.normal(size=(30, 40)), axis=1) / 10 + Y[:, None] * np.sin(np.arange(40) / 3)
IDS = [f"c{case}" for case in range(30)]
SECONDS = np.arange(40) / 50


def fit(cases, y=Y):
    return pl.PathClassifier(effort=0.1).fit(cases, y)


def long(column, times):
    return pd.DataFrame({"id": np.repeat(IDS, 40), column: np.tile(times, 30), "x": X.ravel()})


def kept(paths):
    """The same cases, after all that must keep what is known of them."""
    return iter([pickle.loads(pickle.dumps(paths[:10])), paths[10:]])


def test_units_are_converted_or_refused():
    model = fit(pl.Paths.from_long(long("time_s", SECONDS)))
    expected = model.predict_proba(pl.Paths.from_arrays(X, SECONDS))
    ms = np.arange(40) * 20
    for paths in [
        pl.Paths.from_long(long("time_ms", ms)),
        pl.Paths.from_long(long("time", ms), time_scale=1e-3),
        pl.Paths.from_arrays(X, ms, time_scale=1e-3),
        pl.Paths.from_arrays(X, np.datetime64("2024-01-01") + ms.astype("m8[ms]")),
        pl.Paths.from_arrays(X),
    ]:
        np.testing.assert_allclose(model.predict_proba(kept(paths)), expected, atol=1e-4)
    mixed = [pl.Paths.from_long(long("time_ms", ms))[:10], pl.Paths.from_long(long("time_s", SECONDS))[10:]]
    np.testing.assert_allclose(model.predict_proba(mixed), expected, atol=1e-4)
    with pytest.raises(ValueError, match=r"20 apart .* 0\.02 apart .*time_scale=0\.001"):
        model.predict(pl.Paths.from_arrays(X, ms))
    with pytest.raises(ValueError, match="time_scale cannot be 0"):
        pl.Paths.from_arrays(X, ms, time_scale=0)


@pytest.mark.parametrize("axis", [900 + 2 * np.arange(40), 4000 - 4 * np.arange(40)])
def test_numbers_that_name_columns_are_an_axis(axis, tmp_path):
    frame = pd.DataFrame(X, columns=axis)
    frame.rename_axis("id").to_csv(tmp_path / "same.csv")
    model = fit(frame)
    expected = model.predict_proba(frame)
    for same in [tmp_path / "same.csv", X, frame.rename(columns=str), frame.iloc[:, ::-1]]:
        np.testing.assert_allclose(model.predict_proba(same), expected, atol=1e-6)
    np.testing.assert_allclose(fit(X).predict_proba(frame), fit(X).predict_proba(X), atol=1e-6)
    assert list(model.predict(frame.iloc[:, 1:])) == list(Y)
    with pytest.raises(ValueError, match="its axis runs from"):
        model.predict(frame.set_axis(axis + 1000, axis=1))


@pytest.mark.filterwarnings("ignore:there is no time column", "ignore:left out")
def test_a_file_is_cut_as_the_training_recording_was(tmp_path):
    frame = pd.DataFrame({"x": X.ravel(), "label": np.repeat(np.array(["a", "b"])[Y], 40)})
    frame.to_csv(tmp_path / "walk.csv", index=False)
    windows = pl.Paths.from_long(frame, window=20, stride=10)
    model = fit(kept(windows), windows.targets)
    assert model.read(tmp_path / "walk.csv")[0].ids == windows.ids
    assert model.score(tmp_path / "walk.csv", windows.targets) == model.score(windows, windows.targets)
    every = pl.Paths.from_long(frame[["x"]], window=20, stride=10)
    assert list(model.predict(tmp_path / "walk.csv")) == list(model.predict(every))
    with pytest.raises(ValueError, match="it has 1200 rows.*`window=20` and `stride=10`"):
        model.predict([X.ravel()])


def test_a_series_indexed_by_id_is_paired_by_id():
    paths, y = pl.Paths.from_arrays(X, ids=IDS), pd.Series(Y, IDS).sample(frac=1, random_state=0)
    model = fit(paths, y)
    np.testing.assert_array_equal(model.predict_proba(X), fit(X).predict_proba(X))
    assert model.score(paths[:20], y) == 1
    with pytest.raises(ValueError, match="lacks 1 of the cases, first 'c3'"):
        fit(paths, y.drop("c3"))
    # Positions are no ids, whatever is left of a frame's row numbers.
    leftover = pd.Series(Y, RNG.permutation(30))
    np.testing.assert_array_equal(fit(pl.Paths.from_arrays(X)[:], leftover).predict_proba(X), model.predict_proba(X))


def test_the_columns_of_frames_name_channels():
    frames = [pd.DataFrame({"x": x, "noise": RNG.normal(size=40)}) for x in X]
    model = fit(frames)
    swapped = [frame[["noise", "x"]] for frame in frames]
    np.testing.assert_array_equal(model.predict_proba(swapped[:5] + frames[5:]), model.predict_proba(frames))
    alone = [frame[["x"]] for frame in frames]
    with pytest.raises(ValueError, match="allow_missing"):
        model.predict(alone)
    assert len(model.predict(kept(pl.Paths.from_arrays(alone, allow_missing=True)))) == 30


@pytest.mark.parametrize("gap", [np.nan, None, pd.NA])
def test_a_missing_label_is_no_class(gap):
    with pytest.raises(ValueError, match="case 29 has no label"):
        fit(X, ["a", "b"] * 14 + ["a", gap])


def test_a_case_with_no_points_is_refused():
    with pytest.raises(ValueError, match='case "1": it has no values'):
        fit(X).predict([X[0], X[1, :0]])


def test_a_wild_value_is_named():
    wild = X.copy()
    wild[7, 3] = -9999
    with pytest.warns(UserWarning, match='case "c7": the value -9999'):
        model = fit(pl.Paths.from_arrays(wild, ids=IDS))
    assert model.report_["wild"] == [{"case": 7, "id": "c7", "channel": "dim_0", "value": -9999}]


@pytest.mark.parametrize("transformer", [pl.Lift(effort=0.1), pl.PartialSignature()])
def test_fit_transform_takes_a_generator(transformer):
    np.testing.assert_array_equal(transformer.fit_transform(iter([X[:9], X[9:]])), transformer.fit_transform(X))
