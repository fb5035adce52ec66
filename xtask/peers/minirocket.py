"""aeon's MiniRocket on the arrays that the benchmark wrote. Import and compilation are not timed."""

import json
import os
import time
from pathlib import Path
from typing import Any

import numpy as np
from aeon.classification.convolution_based import MiniRocketClassifier
from aeon.classification.sklearn import PrevalidatedRidgeClassifier
from aeon.transformations.collection.convolution_based import MiniRocket
from archive import Array, arrays
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits
from timing import answer, request

THREADS = int(os.environ["NUMBA_NUM_THREADS"])


def classify(train: Array, labels: list[int], test: Array, seed: int, jobs: int = THREADS) -> dict[str, Any]:
    """The default classifier's predictions, the seconds that they took with the fit, and those without it."""
    start = time.perf_counter()
    model = MiniRocketClassifier(random_state=seed, n_jobs=jobs).fit(train, np.array(labels))
    fitted = time.perf_counter()
    predictions = model.predict(test)
    end = time.perf_counter()
    return {"predictions": predictions.tolist(), "seconds": end - start, "predicting": end - fitted}


def timed(job: Any) -> list[dict[str, Any]]:
    """A run for each seed's labels, under the thread settings that suit this set best.

    Numba and BLAS each keep their own threads spinning, so to give all threads to both can be slower than to use one.
    """
    train, test = arrays(job)

    def run(seed: int, setting: tuple[int, int]) -> dict[str, Any]:
        jobs, blas = setting
        with threadpool_limits(blas, user_api="blas"):
            return classify(train, job["labels"][seed], test, seed, jobs)

    trials = {setting: run(0, setting) for setting in sorted({(1, THREADS), (THREADS, 1), (THREADS, THREADS)})}
    best = min(trials, key=lambda setting: trials[setting]["seconds"])
    return [trials[best]] + [run(seed, best) for seed in range(1, len(job["labels"]))]


def calibrated(job: Any) -> dict[str, object]:
    """Each seed's class probabilities from the prevalidated ridge, as a row a case."""
    (train, test), probabilities = arrays(job), []
    for seed, labels in enumerate(job["labels"]):
        rocket, scaler = MiniRocket(random_state=seed, n_jobs=THREADS), StandardScaler()
        model = PrevalidatedRidgeClassifier().fit(scaler.fit_transform(rocket.fit_transform(train)), np.array(labels))
        probabilities.append(model.predict_proba(scaler.transform(rocket.transform(test))).tolist())
    return {"probabilities": probabilities}


def predicting(job: Any) -> dict[str, object]:
    """The seconds that a fitted classifier takes to predict one of the test cases."""
    train, test = arrays(job)
    model = MiniRocketClassifier(random_state=0, n_jobs=THREADS).fit(train, np.array(job["labels"][0]))
    start = time.perf_counter()
    model.predict(test)
    return {"seconds_a_case": (time.perf_counter() - start) / len(test)}


def memory(job: Any) -> dict[str, object]:
    """The bytes resident before a fit and prediction, and the most during them. Linux only."""

    def resident(name: str) -> int:
        lines = Path("/proc/self/status").read_text().splitlines()
        return next(1024 * int(line.split()[1]) for line in lines if line.startswith(name))

    before = resident("VmRSS")
    Path("/proc/self/clear_refs").write_text("5")
    train, test = arrays(job)
    classify(train, job["labels"][0], test, 0)
    return {"before": before, "peak": resident("VmHWM")}


def main() -> None:
    """Compiles both of MiniRocket's kernels, and then does each job."""
    asked = request()
    for channels in (1, 2):
        cases = np.random.default_rng(0).normal(size=(6, channels, 30))
        classify(cases, [0, 1] * 3, cases, 0)
    measure = {"timed": timed, "calibrated": calibrated, "predicting": predicting, "memory": memory}[asked["measure"]]
    answer(results=[measure(job) for job in json.loads(Path(asked["jobs"]).read_text())])


if __name__ == "__main__":
    main()
