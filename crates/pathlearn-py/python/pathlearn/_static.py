"""Covariates: what is known of each case as a whole, such as an age or a site."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from . import _convert, _core
from ._pairing import by_id


def names_in(option: Any) -> list[Any]:
    """The columns that an option such as `static` names: a list, one text with commas, or one position."""
    if option is None:
        return []
    return option.split(",") if isinstance(option, str) else [option] if np.isscalar(option) else list(option)


def categories(frame: Any) -> list[str]:
    """The names of the columns that pandas holds as categories, whose numbers are codes."""
    columns = frame.items() if hasattr(frame, "items") else ()
    return [str(name) for name, column in columns if str(getattr(column, "dtype", "")) == "category"]


def read_static(table: Any, ids: list[str] | None = None) -> _core._Static:
    """Covariates from a frame, a dict of columns or an array. A pandas index that holds the `ids` pairs by id."""
    if table is None:
        return []
    if hasattr(table, "to_frame"):
        table = table.to_frame() if table.name not in (None, "") else table.to_frame("static_0")
    if hasattr(table, "get_columns"):
        table = {series.name: series for series in table.get_columns()}
    if not hasattr(table, "items"):
        array = table if isinstance(table, np.ndarray) else np.array(table, object)
        if array.ndim not in (1, 2):
            raise ValueError(f"static has the shape {array.shape}; give a row a case, and a column a covariate")
        table = {f"static_{at}": column for at, column in enumerate(np.atleast_2d(array.T))}
    columns = [(str(name), _convert.column(by_id(column, ids, "static"))) for name, column in table.items()]
    return _core.read_static(columns, categories(table))


def read_row(row: Mapping[str, object] | None) -> _core._Static:
    """The covariates of one case."""
    return [] if row is None else read_static({name: [value] for name, value in row.items()})


def split(X: Any, columns: Sequence[Any]) -> tuple[Any, _core._Static]:
    """A frame or a 2-D array without some of its columns, given by name or position, and those as covariates."""
    names = list(getattr(X, "columns", ()))
    if not names:
        X = X if isinstance(X, np.ndarray) else np.array(X, object)
        if X.ndim != 2:
            raise ValueError(
                "static names columns of a frame, a 2-D array or a file; give the covariates of any other X to "
                "Paths.from_arrays(X, static=...)"
            )
    places = range(X.shape[1])
    is_known = [-len(places) <= int(it) < len(places) if isinstance(it, Integral) else it in names for it in columns]
    if not all(is_known):
        raise ValueError(f"X has no column {columns[is_known.index(False)]!r} for static")
    taken = [places[int(it)] if isinstance(it, Integral) else names.index(it) for it in columns]
    rest = sorted(set(places) - set(taken))
    indexed = getattr(X, "iloc", X)
    return indexed[:, rest], read_static(indexed[:, taken])


def chosen(static: _core._Static, names: Sequence[Any]) -> _core._Static:
    """The covariates with these names."""
    table = dict(static)
    if missing := [name for name in names if name not in table]:
        raise ValueError(f"the cases have no covariate {missing[0]!r}; give it as static where the Paths are made")
    return [(name, table[name]) for name in names]


def join_static(parts: Sequence[_core._Static]) -> _core._Static:
    """The covariates of several chunks, end to end."""
    tables = [dict(part) for part in parts]
    if any(table.keys() != tables[0].keys() for table in tables):
        raise ValueError("the chunks of cases have different covariates; give each the same ones")
    return [(name, [value for table in tables for value in table[name]]) for name in tables[0]] if tables else []
