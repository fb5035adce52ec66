import pickle
import re

import numpy as np
import pandas as pd
import pathlearn as pl
import polars
import pytest
from sklearn.model_selection import cross_val_score

RNG = np.random.default_rng(0)
X = RNG.normal(size=(90, 10))
STATIC = pd.DataFrame({"age": RNG.uniform(20, 80, 90), "sex": ["F", "M", None] * 30})
Y = STATIC["age"].to_numpy() / 10 + 3 * (STATIC["sex"] == "M").to_numpy()
WIDE = pd.concat([STATIC, pd.DataFrame(X).add_prefix("x")], axis=1)
PATHS = pl.Paths.from_arrays(X, static=STATIC)


@pytest.fixture(scope="module")
def model():
    return pl.PathRegressor(effort=0.1).fit(PATHS, Y)


@pytest.mark.parametrize("cases, static", [(PATHS, None), (WIDE, ["age", "sex"]), (WIDE.to_numpy(), [0, 1])])
def test_covariates_follow_their_cases_through_cross_validation(cases, static):
    assert cross_val_score(pl.PathRegressor(effort=0.1, static=static), cases, Y, cv=2).min() > 0.98


def test_every_form_gives_the_same_covariates(model):
    columns = STATIC.astype(object).where(STATIC.notna(), None).to_dict("list")
    long = {
        "id": np.repeat(np.arange(90), 10),
        "x": X.ravel(),
        **{name: np.repeat(it, 10).tolist() for name, it in columns.items()},
    }
    ids = [f"c{case}" for case in range(90)]
    with pytest.warns(match="no time column"):
        frames = [pl.Paths.from_long(make(long), static="age,sex") for make in (pd.DataFrame, polars.DataFrame)]
    for cases in [
        *frames,
        pl.Paths.from_arrays(X, static=columns),
        pl.Paths.from_arrays(X, static=polars.DataFrame(columns)),
        pl.Paths.from_arrays(X, ids=ids, static=STATIC.set_axis(ids)[::-1]),
        pickle.loads(pickle.dumps(PATHS)),
    ]:
        assert cases.static == columns
    expected = model.predict(PATHS)
    for cases in [[PATHS[:7], PATHS[7:]], WIDE, polars.DataFrame({**columns, **WIDE.iloc[:, 2:].to_dict("list")})]:
        assert np.array_equal(model.predict(cases), expected)


def test_a_saved_model_reads_its_covariates_from_a_file_and_a_stream(model, tmp_path):
    model.save(tmp_path / "model")
    pl.write(tmp_path / "cases.csv", PATHS[:3])
    loaded, expected = pl.load(tmp_path / "model"), model.predict(PATHS[:3])
    assert loaded.static_ == {"age": None, "sex": ["F", "M"]}
    assert np.allclose(loaded.predict(tmp_path / "cases.csv"), expected)
    stream = loaded.stream()
    for time, value in enumerate(X[1]):
        stream.push("a", time, value, STATIC.iloc[1].to_dict() if time == 0 else None)
    assert np.isclose(stream.predict("a"), expected[1])


def test_categories_are_levels_even_if_they_are_numbers():
    frame = pd.DataFrame({"id": [1, 1, 2], "time": [0, 1, 0], "x": [1.0, 3, 2], "site": pd.Categorical([7, 7, 9])})
    assert pl.Paths.from_long(frame, static="site").static == {"site": ["7", "9"]}
    assert PATHS[:3].with_static(frame[["site", "time"]]).static == {"site": ["7", "7", "9"], "time": [0, 1, 0]}


def test_what_is_lacking_or_new_is_named(model):
    with pytest.warns(pl.UnfamiliarWarning, match='"X"'):
        model.predict(PATHS[:1].with_static({"age": [30], "sex": ["X"]}))
    assert list(pl.PathRegressor(effort=0.1, static="sex").fit(PATHS, Y).static_) == ["sex"]
    for work, words in [
        (lambda: pl.PathRegressor(static="height").fit(PATHS, Y), "no covariate 'height'"),
        (lambda: model.predict(X), 'lack the model\'s covariates "age", "sex"'),
        (lambda: PATHS.with_static(STATIC[:5]), "expected 90 values of a covariate, found 5"),
        (lambda: pl.PathRegressor(static="height").fit(WIDE, Y), "no column 'height'"),
        (lambda: pl.PathRegressor(static=[0]).fit(X[:, None], Y), "Paths.from_arrays"),
        (lambda: pl.FunctionalMLPRegressor().fit(PATHS, Y), "does not offer covariates"),
        (lambda: model.predict([PATHS, PATHS.with_static(None)]), "different covariates"),
    ]:
        with pytest.raises(ValueError, match=words):
            work()


def test_the_example_in_the_docs_runs(root):
    names = {}
    exec(re.search(r"```python\n(.*?)```", (root / "docs/covariates.md").read_text("utf-8"), re.DOTALL)[1], names)  # noqa: S102
    assert names["X"].static.keys() == {"age", "sex"}
