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
from numpy.typing import NDArray
from sklearn.preprocessing import StandardScaler
from timing import answer, request

Array = NDArray[Any]
THREADS = int(os.environ["NUMBA_NUM_THREADS"])


def arrays(job: Any) -> tuple[Array, Array]:
    """The training and the test cases."""
    train, test = (np.fromfile(job[part]).reshape(-1, job["channels"], job["points"]) for part in ("train", "test"))
    return train, test


def classify(train: Array, labels: list[int], test: Array, seed: int) -> list[int]:
    """The default classifier's predictions."""
    model = MiniRocketClassifier(random_state=seed, n_jobs=THREADS).fit(train, np.array(labels))
    return list(map(int, model.predict(test)))


def timed(job: Any) -> dict[str, object]:
    """Each seed's predictions and seconds, for that seed's labels."""
    (train, test), predictions, seconds = arrays(job), [], []
    for seed, labels in enumerate(job["labels"]):
        start = time.perf_counter()
        predictions.append(classify(train, labels, test, seed))
        seconds.append(time.perf_counter() - start)
    return {"predictions": predictions, "seconds": seconds}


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
