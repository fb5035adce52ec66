"""Fits and predicts one file through the Python package."""

import importlib
import sys
import time

from timing import answer, fastest, request


def main() -> None:
    asked = request()
    sys.path.insert(0, asked["package"])
    pathlearn = importlib.import_module("pathlearn")
    if asked["kind"] in ("rnn", "svm"):
        readout = "svm" if asked["kind"] == "svm" else "erm"
        model = pathlearn.StochasticRNNClassifier(readout=readout, units=asked["units"], n_jobs=-1)
    else:
        model = (pathlearn.PathClassifier if asked["kind"] == "lifted" else pathlearn.FunctionalMLPClassifier)(
            n_jobs=-1
        )
    cases, labels = pathlearn.read(asked["file"])
    start = time.perf_counter()
    model.fit(cases, labels)
    fitted = time.perf_counter()
    model.predict_proba(cases)
    predicted, one = time.perf_counter(), cases[:1]
    answer(fit=fitted - start, predict=predicted - fitted, one=fastest(lambda: model.predict_proba(one)))


main()
