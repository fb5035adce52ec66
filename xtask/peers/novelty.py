"""Detectors on aeon's MiniRocket features, for the arrays that the benchmark wrote. Compilation is not timed."""

import json
import os
import time
from pathlib import Path
from typing import Any

import numpy as np
from aeon.transformations.collection.convolution_based import MiniRocket
from archive import Array, arrays
from sklearn.ensemble import IsolationForest
from sklearn.metrics import euclidean_distances
from sklearn.preprocessing import StandardScaler
from timing import answer, request

THREADS = int(os.environ["NUMBA_NUM_THREADS"])


def forest(normal: Array, test: Array) -> Array:
    """How soon an isolation forest cuts off each test case."""
    return -np.asarray(IsolationForest(random_state=0, n_jobs=THREADS).fit(normal).score_samples(test))


def neighbour(normal: Array, test: Array) -> Array:
    """The distance to the nearest normal case. Raw features, or three neighbours, do worse."""
    scaler = StandardScaler(copy=False)
    normal = scaler.fit_transform(normal)
    return np.asarray(euclidean_distances(scaler.transform(test), normal).min(axis=1))


def detect(normal: Array, test: Array) -> dict[str, Any]:
    """Each detector's scores, and its seconds with those of the features."""
    start = time.perf_counter()
    rocket = MiniRocket(random_state=0, n_jobs=THREADS)
    features = rocket.fit_transform(normal), rocket.transform(test)
    shared, results = time.perf_counter() - start, {}
    for detector in (forest, neighbour):
        start = time.perf_counter()
        scores = detector(*features)
        results[detector.__name__] = {"seconds": shared + time.perf_counter() - start, "scores": scores.tolist()}
    return results


def of_set(job: Any) -> list[dict[str, Any]]:
    """The results with each list of training cases as the normal ones."""
    train, test = arrays(job)
    return [detect(train[normal], test) for normal in job["normal"]]


def main() -> None:
    """Compiles both of MiniRocket's kernels, and then does each job."""
    for channels in (1, 2):
        cases = np.random.default_rng(0).normal(size=(6, channels, 30))
        detect(cases, cases)
    answer(results=[of_set(job) for job in json.loads(Path(request()["jobs"]).read_text())])


if __name__ == "__main__":
    main()
