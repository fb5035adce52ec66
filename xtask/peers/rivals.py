"""aeon's strongest fast classifiers beside its MiniRocket, in processor time on one thread, without compilation."""

import json
import time
from pathlib import Path
from typing import Any

import numpy as np
from aeon.classification.convolution_based import KGMTPClassifier, MiniRocketClassifier, MultiRocketHydraClassifier
from aeon.classification.interval_based import QUANTClassifier
from archive import Array, arrays
from timing import answer, request

RIVALS = {
    "MiniRocket": MiniRocketClassifier,
    "QUANT": QUANTClassifier,
    "MultiRocket-Hydra": MultiRocketHydraClassifier,
    "KG-MTP": KGMTPClassifier,
}


def race(train: Array, labels: list[int], test: Array) -> dict[str, Any]:
    """Each classifier's predictions with its defaults, and the seconds that they took with the fit."""
    runs = {}
    for name, classifier in RIVALS.items():
        start = time.process_time()
        predictions = classifier(random_state=0).fit(train, np.array(labels)).predict(test)
        runs[name] = {"predictions": predictions.tolist(), "seconds": time.process_time() - start}
    return runs


def main() -> None:
    """Compiles every kernel, and then does each job."""
    for channels in (1, 2):
        cases = np.random.default_rng(0).normal(size=(6, channels, 30))
        race(cases, [0, 1] * 3, cases)
    results = []
    for job in json.loads(Path(request()["jobs"]).read_text()):
        train, test = arrays(job)
        results.append(race(train, job["labels"][0], test))
    answer(results=results)


if __name__ == "__main__":
    main()
