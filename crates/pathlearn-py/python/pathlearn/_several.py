"""A `y` with several columns: labels or numbers, each with gaps of its own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ._convert import Array
from ._pairing import missing


class Column(NamedTuple):
    """One of several targets: the positions of the cases for which it is known, and their labels or numbers."""

    name: str
    cases: Array
    values: Array


def columns_in(y: Any, names: Sequence[str] | None = None) -> list[Column] | None:
    """The columns of y, if it has more than one. A frame names them, or else `names`, or else their positions."""
    y = y.toarray() if hasattr(y, "toarray") else y
    if hasattr(y, "columns"):
        columns = [y.iloc[:, at] if hasattr(y, "iloc") else y[name] for at, name in enumerate(y.columns)]
        names = list(y.columns) if all(isinstance(name, str) for name in y.columns) else names
    else:
        table = np.asarray(y)
        columns = list(table.T) if table.ndim == 2 else []
    if len(columns) < 2:
        return None
    if names is None or len(names) != len(columns):
        names = [f"target_{at}" for at in range(len(columns))]
    return [_without_gaps(name, np.asarray(column)) for name, column in zip(names, columns, strict=True)]


def _without_gaps(name: str, values: Array) -> Column:
    cases = np.flatnonzero(~missing(values))
    # Numbers that were objects only for the sake of their gaps are numbers again.
    return Column(name, cases, np.array(values[cases].tolist()) if values.dtype == object else values[cases])


def in_order(columns: list[Column] | None, names: list[str]) -> list[Column]:
    """The columns for a model with targets of these names: by name if they have them all, and else by position."""
    by_name = {column.name: column for column in columns or []}
    if by_name.keys() >= set(names):
        return [by_name[name] for name in names]
    if columns is None or len(columns) != len(names):
        raise ValueError(f"the model has {len(names)} targets, and y has {len(columns or [None])}; give a column each")
    return columns


def side_by_side(columns: list[Array]) -> Array:
    """A column each. Text beside numbers makes objects, so that no number turns into text."""
    kinds = {column.dtype.kind in "biuf" for column in columns}
    return np.stack([column.astype(object) for column in columns] if len(kinds) > 1 else columns, axis=1)
