"""Every form of X, as one of the two that the Rust code takes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags, check_array

from . import _convert, _core, _functional
from ._convert import Array
from ._dependence import join_cuts, join_groups
from ._pairing import by_id, ids_of
from ._paths import Paths, read
from ._static import join_static

_Reader = Callable[[Any], tuple[Paths, Array | None]]


class PathEstimator(BaseEstimator):
    """What the models and the transformers share: their input."""

    channels_last: bool
    n_jobs: int | None
    n_features_in_: int
    _channels: _core._Channels
    _reads_axes: ClassVar[bool] = False

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = tags.input_tags.allow_nan = True
        return tags

    def _training_cases(self, X: Any) -> tuple[_core._Input, Array | None]:
        """The cases, and any targets that came with them. The shape of a 2-D X is noted, as scikit-learn expects."""
        cases, targets, is_table = convert(X, self.channels_last, getattr(self, "max_memory", None), self.n_jobs)
        for name in ("n_features_in_", "feature_names_in_"):
            self.__dict__.pop(name, None)
        if is_table and isinstance(cases, np.ndarray):
            self.n_features_in_ = cases.shape[2]
            if (names := _convert.column_names(X)) is not None:
                self.feature_names_in_ = np.array(names, object)
            if self._reads_axes and (axis := _axis(X)) is not None:
                return _on_axis(cases, axis), targets
        return cases, targets

    def _cases(self, X: Any, with_labels: bool = False) -> _core._Input:
        self._check_fitted()
        memory = getattr(self, "max_memory", None)
        cases, _, is_table = convert(X, self.channels_last, memory, self.n_jobs, self._reader(with_labels))
        if is_table and isinstance(cases, np.ndarray):
            had_stamps, axis = self._had_stamps(), _axis(X)
            if had_stamps and axis is not None:
                return _on_axis(cases, axis)
            expected = getattr(self, "n_features_in_", cases.shape[2])
            if cases.shape[2] != expected:
                raise ValueError(
                    f"X has {cases.shape[2]} features, but {type(self).__name__} is expecting {expected} features as "
                    "input. If the series are meant to differ in length, pass them as (cases, 1, time) or as a list."
                )
            names = _convert.column_names(X)
            if names is not None and names != list(getattr(self, "feature_names_in_", names)):
                raise ValueError("The feature names should match those that were passed during fit, in the same order.")
        return cases

    def _had_stamps(self) -> bool | None:
        """Whether the training cases had stamps, if the estimator knows."""
        return None

    def _reader(self, with_labels: bool) -> _Reader | None:
        """What reads a file for this fitted estimator, if that is not `read`."""
        return None

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_channels")

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet; call fit first.")


def convert(
    X: Any, channels_last: bool, max_memory: str | None, n_jobs: int | None = None, reader: _Reader | None = None
) -> tuple[_core._Input, Array | None, bool]:
    """The cases, any targets that came with them, and whether X was a 2-D table. Arrays stay where they are."""
    if isinstance(X, str | os.PathLike):
        paths, targets = reader(X) if reader else read(X, max_memory=max_memory, n_jobs=n_jobs)
        return paths._data, targets, False
    if _functional.is_functional(X):
        X = _functional.as_paths(X)
    if isinstance(X, Paths):
        return X._data, None, False
    is_objects = getattr(X, "ndim", None) == 1 and getattr(X, "dtype", None) == np.dtype(object)
    if is_objects or isinstance(X, list | tuple):
        first = next(iter(X), None)
        if _is_chunk(first):
            return *gather(X, channels_last, max_memory, reader), False
        is_rows = isinstance(first, list | tuple) and np.ndim(first[:1]) == 1 and len({len(row) for row in X}) == 1
        if hasattr(first, "__len__") and not is_rows:
            return Paths.from_arrays(X, channels_last=channels_last)._data, None, False
    elif isinstance(X, Iterable) and not (hasattr(X, "shape") or hasattr(X, "__array__") or isinstance(X, Mapping)):
        return *gather(X, channels_last, max_memory, reader), False
    array = _array(X)
    if array.ndim == 2:
        return array[:, None, :], None, True
    return array.transpose(0, 2, 1) if channels_last else array, None, False


def _array(X: Any) -> Array:
    if isinstance(X, np.ndarray) and type(X) is not np.matrix and X.dtype.kind == "f" and X.ndim in (2, 3) and X.size:
        return _convert.floats(X)
    keys = {"id", "time", "timestamp", "label", "target"} & {name.lower() for name in _convert.column_names(X) or ()}
    if keys or getattr(getattr(X, "index", None), "nlevels", 1) > 1:
        raise ValueError("X is a frame with ids, times or labels in it; pass it through Paths.from_long first")
    array = check_array(X, dtype=[np.float64, np.float32], ensure_all_finite=False, allow_nd=True, input_name="X")
    if array.ndim > 3:
        raise ValueError(f"X has the shape {array.shape}; give (cases, time) or (cases, channels, time)")
    return _convert.floats(array)


def _axis(X: Any) -> Array | None:
    """The numbers that name a frame's columns, unless they only count them, from 0 or from 1."""
    try:
        axis = np.array([float(name) for name in getattr(X, "columns", ())])
    except (TypeError, ValueError):
        return None
    if len(axis) < 2 or not np.isfinite(axis).all() or axis[0] in (0, 1) and np.all(np.diff(axis) == 1):
        return None
    return axis


def _on_axis(array: Array, axis: Array) -> _core.Data:
    return Paths.from_arrays(array, axis)._data


def _is_chunk(item: Any) -> bool:
    """Whether an item of a list holds cases, or cases and their targets, rather than being a case."""
    if isinstance(item, tuple) and len(item) == 2:
        X = item[0]
        return isinstance(X, Paths) or getattr(X, "ndim", 0) > 1 or isinstance(X, list) and not all(map(np.isscalar, X))
    return isinstance(item, Paths | str | os.PathLike) or getattr(item, "ndim", 0) == 3


def gather(
    chunks: Iterable[Any], channels_last: bool, max_memory: str | None, reader: _Reader | None = None
) -> tuple[_core.Data, Array | None]:
    """Go once through chunks, each X or (X, y). What does not fit in memory waits in a temporary file."""
    gatherer = _core.Gatherer(_convert.size(max_memory))
    ids: list[str] = []
    named = False
    groups: list[_core._Names] = []
    cuts: list[_core._Cuts] = []
    static: list[_core._Static] = []
    targets: list[Array | None] = []
    for chunk in chunks:
        X, y = chunk if isinstance(chunk, tuple) else (chunk, None)
        cases, found, _ = convert(X, channels_last, max_memory, reader=reader)
        y = found if y is None else np.asarray(by_id(y, ids_of(cases)))
        if y is not None and len(y) != len(cases):
            raise ValueError(f"chunk {len(targets)} has {len(cases)} cases and {len(y)} targets")
        gatherer.push(cases)
        own = cases.ids() if isinstance(cases, _core.Data) else None
        ids += own or [str(len(ids) + case) for case in range(len(cases))]
        named |= own is not None
        targets.append(y)
        if len(cases):
            groups.append(cases.groups() if isinstance(cases, _core.Data) else None)
            cuts.append(cases.cuts() if isinstance(cases, _core.Data) else None)
            static.append(cases.covariates() if isinstance(cases, _core.Data) else [])
    known = [y for y in targets if y is not None]
    data = gatherer.finish(ids if named else None, join_groups(groups), join_cuts(cuts), join_static(static))
    return data, np.concatenate(known) if known and len(known) == len(targets) else None
