import pickle
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pathlearn as pl
import polars
import pytest


def probabilities(X, y, test=None, **settings):
    return pl.PathClassifier(effort=0.1, **settings).fit(X, y).predict_proba(X if test is None else test)


def points(paths):
    cases = (paths.observations(case) for case in range(len(paths)))
    return [[(times.tolist(), values.tolist()) for times, values in case] for case in cases]


@pytest.mark.parametrize("gaps", [False, True])
def test_every_form_of_the_same_cases_gives_the_same_bits(waves, tmp_path, gaps):
    X, y = waves()
    X = X.astype(np.float32).astype(float)
    if gaps:
        X[::4, 1, 3:9] = np.nan
    X.flags.writeable = False
    expected = probabilities(X, y)
    pl.write(tmp_path / "cases.csv", X, y)
    forms = [
        X.astype(np.float32),
        X.astype(">f8"),
        np.asfortranarray(X),
        X[:, :, ::-1].copy()[:, :, ::-1],
        np.ma.masked_invalid(X),
        list(X),
        X.tolist(),
        pl.Paths.from_arrays(X, np.arange(24)),
        pickle.loads(pickle.dumps(pl.Paths.from_arrays(X))),
        list(pl.Paths.from_arrays(X)),
        tmp_path / "cases.csv",
    ]
    for form in forms:
        assert np.array_equal(probabilities(form, y), expected)
    assert np.array_equal(probabilities(X.transpose(0, 2, 1), y, channels_last=True), expected)
    assert np.array_equal(probabilities(tmp_path / "cases.csv", None, n_jobs=2), expected)
    chunks = [(X[:7], y[:7]), (X[7:], y[7:])]
    assert np.array_equal(probabilities(chunks, None), expected)
    assert np.array_equal(probabilities(iter(chunks), None, X), expected)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_an_array_is_not_copied_in_python(waves, dtype):
    X, y = waves(30, 4000)
    X = X.astype(dtype)
    model = pl.PathClassifier(effort=0.1).fit(X[:6], y[:6])
    tracemalloc.start()
    model.fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 4


def test_stamps_and_names_travel_with_their_cases():
    dates = np.array(["2024-03-01T00:00:30", "2024-03-01T00:00:00"], "datetime64[ns]")
    X = pl.Paths.from_arrays([[1, 2], [3, np.nan, 5]], [dates, [0.5, 1, 4]], ids=["a", "b"], channels=["x"])
    assert points(X) == [[([0, 30], [2, 1])], [([0, 3.5], [3, 5])]]
    for key in (1, -1, [1], slice(1, None), np.array([False, True]), (np.array([1]), ...)):
        picked = pickle.loads(pickle.dumps(X[key]))
        assert (picked.ids, picked.channels, points(picked)) == (["b"], ["x"], points(X)[1:])
    with pytest.raises(IndexError):
        X[2]


def test_frames_read_as_the_file_does(root):
    file = root / "tests/forms/interleaved.csv"
    with pytest.warns(UserWarning, match="averaged"):
        X, y = pl.read(file)
    frame = pd.read_csv(file, dtype={"id": str})
    dated = frame.assign(time=pd.to_datetime(frame.time, unit="s", utc=True), label=frame.label.astype("category"))
    other = polars.read_csv(file, schema_overrides={"id": polars.String}, null_values="NA")
    frames = [frame, frame.convert_dtypes(), dated.set_index(["id", "time"]), frame.to_dict("list"), other]
    frames.append(other.with_columns(polars.from_epoch("time"), polars.col("label").cast(polars.Categorical)).lazy())
    for frame in frames:
        with pytest.warns(UserWarning, match="averaged"):
            found = pl.Paths.from_long(frame)
        assert (found.ids, found.channels, points(found)) == (["007", "7"], ["pulse", "temp"], points(X))
        assert list(found.targets) == list(y) == ["ill", "well"]


def test_channels_match_by_name(waves):
    X, y = waves()
    model = pl.PathClassifier(effort=0.1).fit(pl.Paths.from_arrays(X, channels="ab"), y)
    assert np.array_equal(model.predict_proba(pl.Paths.from_arrays(X[:, ::-1], channels="ba")), model.predict_proba(X))
    with pytest.raises(ValueError, match='"b"'):
        model.predict(pl.Paths.from_arrays(X, channels="ac"))


def test_errors_carry_the_rust_message(root, waves):
    with pytest.raises(FileNotFoundError, match=r"absent\.ts"):
        pl.read("absent.ts")
    with pytest.raises(ValueError, match=r"infinite\.ts:4"):
        pl.read(root / "tests/forms/infinite.ts")
    with pytest.raises(ValueError, match="day-first"):
        pl.read(root / "tests/forms/ambiguous_dates.csv", date_order="any")
    with pytest.raises(ValueError, match="from_long"):
        pl.PathClassifier().fit(pd.DataFrame({"id": [1, 2], "time": [0, 0], "x": [1, 2]}), [0, 1])
    X, y = waves()
    with pytest.raises(ValueError, match="needs about"):
        pl.PathClassifier(max_memory="1MB").fit(X, y)
    X[17, 1, 2] = np.inf
    with pytest.raises(ValueError, match="case 17, channel 1, point 2"):
        pl.PathClassifier().fit(X.astype(np.float32), y)


def test_the_curves_of_scikit_fda_keep_their_points(waves):
    X, y = waves()
    cases, channels, length = X.shape
    values, times = X.transpose(0, 2, 1), np.arange(length) ** 1.5
    common = {"dim_domain": 1, "dim_codomain": channels, "coordinate_names": (None,) * channels}
    grid = SimpleNamespace(**common, data_matrix=values, grid_points=(times,))
    irregular = SimpleNamespace(
        **common,
        start_indices=np.arange(cases) * length,
        points=np.tile(times, cases)[:, None],
        values=values.reshape(-1, channels),
    )
    expected = probabilities(pl.Paths.from_arrays(X, times), y)
    for curves in (grid, irregular):
        np.testing.assert_array_equal(probabilities(curves, y), expected)
    with pytest.raises(ValueError, match="to_grid"):
        probabilities(SimpleNamespace(**common), y)
