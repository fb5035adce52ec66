"""The jobs of `features.rs`, through the Python package."""

import importlib
import sys
import timeit
import warnings
from collections.abc import Callable
from typing import Any

import polars
from timing import answer, request

asked = request()
sys.path.insert(0, asked["package"])
pathlearn = importlib.import_module("pathlearn")
data, output = asked["data"], asked["output"]
warnings.simplefilter("ignore")


def read(**options: object) -> Any:
    return pathlearn.read(
        data, **{"window": 128, "group": "subject", "channels": ["x", "y", "z"], **options}, n_jobs=-1
    )


def fit(max_size: str | None = None, **options: object) -> Any:
    return pathlearn.PathClassifier(max_size=max_size, n_jobs=-1).fit(*read(**options))


def stream() -> None:
    live = model.stream(changes=True)
    for subject, time, *values in polars.read_csv(data, columns=["subject", "time_s", "x", "y", "z"]).iter_rows():
        live.push(subject, time, values)


model = fit()
jobs: dict[str, Callable[[], object]] = {
    "fit": fit,
    "covariates": lambda: fit(static=["age"]),
    "two targets": lambda: pathlearn.PathRegressor(n_jobs=-1).fit(*read(target=["x", "y"], channels=["z"])),
    "sound": lambda: fit(window=1024),
    "32 KB": lambda: fit(max_size="32KB"),
    "novelty": lambda: pathlearn.PathNoveltyDetector(n_jobs=-1).fit(read(no_labels=True)[0]),
    "cv": lambda: pathlearn.cross_validate(model, *read()),
    "sets": lambda: model.predict_set(data, 0.9),
    "report": lambda: model.evaluate(data, report=output),
    "explain": lambda: model.explain(data, 0),
    "importance": lambda: model.importance(data),
    "timeline": lambda: model.timeline(data),
    "stream": stream,
    "export": lambda: model.export(output),
}
answer(**{name: min(timeit.repeat(job, number=1, repeat=2)) for name, job in jobs.items()})
