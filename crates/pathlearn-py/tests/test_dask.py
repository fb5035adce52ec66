import os

import dask.array
import numpy as np
import pathlearn as pl
import pathlearn.dask
import pytest
from distributed import Client, LocalCluster, WorkerPlugin

# Enough cases for the fit to sum over them in a pass.
CASES = 2400
MODEL = pl.PathClassifier(effort=0.1)


@pytest.fixture(scope="module")
def client():
    settings = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def job(waves):
    X, y = waves(CASES, 12)
    X = X + np.random.default_rng(1).normal(size=X.shape)
    order = np.argsort(y, kind="stable")
    X, y = X[order], y[order]
    return X, y, pl.PathClassifier(effort=0.1).fit(X, y).predict_proba(X)


def test_partitions_of_every_kind_give_the_model_of_one_machine(client, job, tmp_path):
    X, y, expected = job
    text = y.astype(str)
    pl.write(tmp_path / "part.csv", pl.Paths.from_arrays(X[9:500, ::-1], channels=["dim_1", "dim_0"]), text[9:500])
    parts = [(X[:9], text[:9]), tmp_path / "part.csv", (X[:0], text[:0]), dask.delayed(lambda: (X[500:], text[500:]))()]
    model = pathlearn.dask.fit(MODEL, parts)
    assert np.allclose(pathlearn.dask.predict_proba(model, parts), expected, atol=1e-9)
    blocks = dask.array.from_array(X, chunks=(700, 1, 12))
    assert np.array_equal(pathlearn.dask.predict(pathlearn.dask.fit(MODEL, blocks, y), blocks), expected.argmax(axis=1))


def test_groups_give_the_model_of_one_machine(client, job):
    X, y, _ = job
    groups = np.arange(CASES) % 12
    model = pathlearn.dask.fit(MODEL, [X[:700], X[700:]], y, groups=groups)
    assert model.report_["held_out_units"] == 12
    expected = pl.PathClassifier(effort=0.1).fit(X, y, groups=groups).predict_proba(X[:9])
    assert np.allclose(model.predict_proba(X[:9]), expected, atol=1e-9)


def test_a_wild_value_is_left_out_and_an_array_is_one_partition(client, job):
    X, y, _ = job
    wild = X.copy()
    wild[2000, 0, 3] = 1e6
    with pytest.warns(UserWarning, match='case "2000"'):
        model = pathlearn.dask.fit(MODEL, [wild[:700], wild[700:]], y)
    wild[2000, 0, 3] = np.nan
    expected = pl.PathClassifier(effort=0.1).fit(wild, y).predict_proba(X[:9])
    assert np.allclose(pathlearn.dask.predict_proba(model, X[:9]), expected, atol=1e-9)


def test_a_worker_may_die_during_the_pass(client, job, tmp_path):
    X, y, expected = job
    marker = tmp_path / "died"

    class DieOnce(WorkerPlugin):
        def transition(self, key, start, finish, **_):
            if str(key).lstrip("_").startswith("run-") and finish == "memory" and not marker.exists():
                marker.touch()
                os._exit(1)

    client.register_plugin(DieOnce())
    model = pathlearn.dask.fit(MODEL, [(X[at : at + 400], y[at : at + 400]) for at in range(0, CASES, 400)])
    assert marker.exists() and np.allclose(model.predict_proba(X), expected, atol=1e-9)


def test_a_worker_s_error_arrives_as_it_is(client):
    with pytest.raises(FileNotFoundError, match=r"absent\.ts"):
        pathlearn.dask.fit(MODEL, ["absent.ts"])


def test_covariates_give_the_model_of_one_machine(client, job):
    X, y, _ = job
    cases = pl.Paths.from_arrays(X, static={"site": [f"s{label}" for label in y], "age": np.arange(CASES) % 50})
    parts = [(cases[:900], y[:900]), (cases[900:], y[900:])]
    found = pathlearn.dask.predict_proba(pathlearn.dask.fit(MODEL, parts), parts)
    assert np.array_equal(found, pl.PathClassifier(effort=0.1).fit(cases, y).predict_proba(cases))


def test_several_labels_with_gaps_give_the_model_of_one_machine(client, job):
    X, y, _ = job
    labels = np.stack([y == 0, np.where(np.arange(CASES) % 4, y, np.nan)], axis=1)
    parts = [(X[:900], labels[:900]), (X[900:], labels[900:])]
    found = pathlearn.dask.predict_proba(pathlearn.dask.fit(MODEL, parts), parts)
    expected = pl.PathClassifier(effort=0.1).fit(X, labels).predict_proba(X)
    assert np.allclose(np.hstack(found), np.hstack(expected), atol=1e-4)
