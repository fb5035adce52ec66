"""Values that come with cases, such as their labels, put in the order of the cases."""

from __future__ import annotations

import json
from typing import Any

import numpy as np

from . import _convert, _core
from ._convert import Array


def ids_of(cases: _core._Input) -> list[str] | None:
    """The ids of the cases, if they were given any."""
    return cases.ids() if isinstance(cases, _core.Data) and not json.loads(cases.origin())["is_numbered"] else None


def by_id(values: Any, ids: list[str] | None, name: str = "y") -> Any:
    """Take each case's entry from a pandas object that is indexed by case id. Anything else goes by position."""
    if ids is None or not hasattr(values, "iloc"):
        return values
    index = values.index
    is_named = any(level is not None for level in index.names)
    if type(index).__name__ == "RangeIndex" and not is_named:
        return values
    keys = ["/".join(_convert.spell(key)) for key in index] if index.nlevels > 1 else _convert.spell(index)
    places = {key: place for place, key in enumerate(keys)}
    absent = [id for id in ids if id not in places]
    # Numbers without a name may be what is left of some frame's row numbers.
    if keys == ids or len(absent) == len(ids) or absent and not is_named and index.dtype.kind in "iu":
        return values
    if absent:
        raise ValueError(
            f"{name} is indexed by case id, but lacks {len(absent)} of the cases, first {absent[0]!r}; add them, or "
            f"pass {name}.to_numpy() to pair by position"
        )
    if len(places) < len(keys):
        repeated = next(key for place, key in enumerate(keys) if places[key] != place)
        raise ValueError(f"the index of {name} has the id {repeated!r} twice; give one entry a case")
    return values.iloc[[places[id] for id in ids]]


def missing(labels: Any) -> Array:
    """Whether each label is missing, even as one that NumPy has turned into the text "nan"."""
    array = np.asarray(labels).ravel()
    if array.dtype.kind == "O":
        return np.array([label is None or str(label) in ("nan", "<NA>", "NaT") for label in array], bool)
    if array.dtype.kind == "U":
        return np.asarray(array == "nan")
    return np.isnan(array) if array.dtype.kind == "f" else np.zeros(len(array), bool)


def refuse_missing(labels: Any) -> None:
    """Refuse a missing label."""
    is_missing = missing(labels)
    if np.any(is_missing):
        raise ValueError(
            f"Input y contains NaN: case {np.argmax(is_missing)} has no label; give it one, or leave it out"
        )
