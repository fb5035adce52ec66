"""Fit and predict over the partitions of a data set on a Dask cluster.

A partition is a file that the workers can open, X, a pair (X, y), or a future or delayed value of one of these. A Dask
array is a partition for each block of its first axis. The lifted model sums over each partition where it lies, and
gives the model of a single machine. The other models gather the cases.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
from sklearn.base import clone

from . import _core
from ._convert import Array
from ._dependence import group_names, join_cuts, join_groups
from ._fitting import _warned
from ._input import gather
from ._model import PathModel
from ._pairing import by_id, ids_of
from ._paths import Paths, read
from ._static import join_static, names_in

try:
    import distributed
except ImportError as error:
    raise ImportError("pathlearn.dask needs Dask: pip install 'pathlearn[dask]'") from error

__all__ = ["fit", "predict", "predict_proba"]

M = TypeVar("M", bound=PathModel)


def fit(
    estimator: M,
    partitions: Any,
    y: Any = None,
    *,
    sample_weight: Any = None,
    groups: Any = None,
    client: Any = None,
    **options: object,
) -> M:
    """Fit a clone of `estimator`, and return it.

    Parameters
    ----------
    partitions
        A list of partitions, each of which fits in a worker's memory, or a Dask array.
    y, sample_weight, groups
        One for each case of all partitions, in order. `y` and `groups` are needed only if the partitions lack them.
    client
        The `distributed.Client`; by default, the current one.
    **options
        How to read files, as for `pathlearn.read`.
    """
    model: M = clone(estimator)
    if names_in(getattr(model, "static", None)):
        raise ValueError("give `static` to this function for files, or in Paths, and not to the estimator")
    cluster = _Cluster(client or distributed.get_client(), partitions, model.channels_last, options)
    ids = cluster.given_ids
    y = cluster.targets if y is None else by_id(y, ids)
    y = y if y is None or hasattr(y, "iloc") else np.asarray(y)
    request = model._request(
        y, by_id(sample_weight, ids, "sample_weight"), group_names(groups, ids), cluster.target_names
    )
    return model._adopt(_warned(_core.fit_remote(cluster, request)))


def predict(model: PathModel, partitions: Any, *, client: Any = None, **options: object) -> Array:
    """The prediction for each case of all partitions, in order. The arguments are those of `fit`."""
    return np.asarray(_apply("predict", model, partitions, client or distributed.get_client(), options))


def predict_proba(model: PathModel, partitions: Any, *, client: Any = None, **options: object) -> Any:
    """As `predict`, for a classifier's probabilities."""
    return _apply("predict_proba", model, partitions, client or distributed.get_client(), options)


def _apply(method: str, model: PathModel, partitions: Any, client: Any, options: dict[str, object]) -> Any:
    model._check_fitted()
    # A task can be run again when its worker dies, which scattered data cannot.
    shared = client.submit(_same, model, pure=False)
    codes = [name for name, levels in model.static_.items() if levels is not None]
    options = {"static": list(model.static_), "categorical": codes, **options}
    parts = _open_all(client, partitions, model.channels_last, options)
    results = client.gather([client.submit(_call, shared, method, part, pure=False) for part in parts])
    results = [result for result in results if result is not None]
    if results and isinstance(results[0], list):
        return [np.concatenate(of_label) for of_label in zip(*results, strict=True)]
    return np.concatenate(results)


class _Cluster:
    """The partitions, as the Rust fit asks for them."""

    def __init__(self, client: Any, partitions: Any, channels_last: bool, options: dict[str, object]) -> None:
        parts = _open_all(client, partitions, channels_last, options)
        shapes = client.gather(client.map(_shape, parts, pure=False))
        filled = [(part, form) for part, (cases, form) in zip(parts, shapes, strict=True) if cases]
        if not filled:
            raise ValueError("the partitions have no cases")
        first = filled[0][1]
        self.client, (self.channels, self.origin) = client, first
        self.parts = [part if own == first else client.submit(_align, part, first, pure=False) for part, own in filled]
        surveys = client.gather(client.map(_survey, self.parts, pure=False))
        sizes, ids, groups, cuts, static, targets = zip(*surveys, strict=True)
        self.target_names = client.submit(_target_names, filled[0][0], pure=False).result()
        self.covariates = join_static(static)
        self.edges = np.cumsum([0, *map(len, sizes)]).tolist()
        self.sizes, self.groups, self.cuts = np.concatenate(sizes).tolist(), join_groups(groups), join_cuts(cuts)
        self.ids = [
            name
            for own, start, end in zip(ids, self.edges, self.edges[1:], strict=False)
            for name in own or map(str, range(start, end))
        ]
        self.given_ids = self.ids if any(ids) and not json.loads(self.origin)["is_numbered"] else None
        self.targets = None if any(y is None for y in targets) else np.concatenate(targets)

    def load(self, cases: list[int]) -> _core.Data:
        """The given cases, in the given order."""
        homes = np.searchsorted(self.edges, cases, side="right") - 1
        pieces = [
            self.client.submit(_pick, self.parts[home], np.array(cases)[homes == home] - self.edges[home], pure=False)
            for home in np.unique(homes)
        ]
        data, _ = gather(self._wait(pieces), False, None)
        return data.select(np.argsort(np.argsort(homes, kind="stable")).tolist())

    def run(self, jobs: list[bytes]) -> tuple[Array, list[bytes]]:
        """Run a job on each partition, and add the results in a fixed tree."""
        level = [self.client.submit(_run, job, part, pure=False) for job, part in zip(jobs, self.parts, strict=True)]
        while len(level) > 1:
            level = [self.client.submit(_merge, *level[at : at + 2], pure=False) for at in range(0, len(level), 2)]
        sums, replies = self._wait(level)[0]
        return np.require(sums, requirements=["C", "A"]), replies

    def _wait(self, futures: list[Any]) -> Any:
        """Gather results on one of the fit's threads, which Ctrl-C does not reach by itself."""
        while not _core.interrupted():
            try:
                distributed.wait(futures, timeout=0.2)
            except distributed.TimeoutError:
                continue
            return self.client.gather(futures)
        raise KeyboardInterrupt


_Part = tuple[Paths, Array | None]
_Form = tuple[tuple[int, list[str] | None], str]  # the channels and the origin


def _open_all(client: Any, partitions: Any, channels_last: bool, options: dict[str, object]) -> list[Any]:
    if hasattr(partitions, "rechunk"):
        partitions = partitions.rechunk(dict.fromkeys(range(1, partitions.ndim), -1)).to_delayed().ravel()
    is_table = getattr(partitions, "ndim", 0) > 1 or hasattr(partitions, "columns")
    if isinstance(partitions, str | os.PathLike | Paths) or is_table or not isinstance(partitions, Iterable):
        partitions = [partitions]
    sources = [client.compute(list(part) if isinstance(part, tuple) else [part], traverse=False) for part in partitions]
    if not sources:
        raise ValueError("there are no partitions")
    return [client.submit(_open, channels_last, options, *source, pure=False) for source in sources]


def _open(channels_last: bool, options: dict[str, object], X: Any, y: Any = None) -> _Part:
    if isinstance(X, tuple):
        X, y = X
    if isinstance(X, str | os.PathLike):
        keywords: dict[str, Any] = {"n_jobs": 1, **options}
        X, found = read(X, **keywords)
        y = found if y is None else y
    if isinstance(X, Paths):
        y = by_id(y, ids_of(X._data))
    if y is not None and len(y) != len(X):
        raise ValueError(f"a partition has {len(X)} cases and {len(y)} targets")
    if not isinstance(X, Paths):
        X = Paths(gather([(X, None)], channels_last, None)[0]) if len(X) else Paths.from_arrays([])
    return X, y


def _same(model: PathModel) -> PathModel:
    return model


def _call(model: PathModel, method: str, part: _Part) -> Any:
    return getattr(model, method)(part[0]) if len(part[0]) else None


def _shape(part: _Part) -> tuple[int, _Form]:
    return len(part[0]), (part[0]._data.channels(), part[0]._data.origin())


def _align(part: _Part, form: _Form) -> _Part:
    return Paths(part[0]._data.aligned(*form[0], form[1])), part[1]


def _survey(part: _Part) -> tuple[Array, _core._Names, _core._Names, _core._Cuts, _core._Static, Array | None]:
    data = part[0]._data
    return np.array(data.sizes()), data.ids(), data.groups(), data.cuts(), data.covariates(), part[1]


def _target_names(part: _Part) -> _core._Names:
    return (
        list(map(str, part[1].columns)) if part[1] is not None and hasattr(part[1], "columns") else part[0].target_names
    )


def _pick(part: _Part, cases: Array) -> Paths:
    return part[0][cases]


def _run(job: bytes, part: _Part) -> tuple[Array, list[bytes]]:
    return _core.run_job(job, part[0]._data)


def _merge(*results: tuple[Array, list[bytes]]) -> tuple[Array, list[bytes]]:
    sums, replies = zip(*results, strict=True)
    return sum(sums[1:], sums[0]), [reply for own in replies for reply in own]
