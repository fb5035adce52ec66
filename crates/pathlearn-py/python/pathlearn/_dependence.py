"""Which cases belong together: their groups, and where windows were cut from."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _convert, _core
from ._pairing import by_id


def group_names(groups: Any, ids: list[str] | None = None) -> _core._Names:
    """Each case's group as text. A Series that is indexed by the `ids` is paired by id."""
    if groups is None:
        return None
    array = np.asarray(by_id(groups, ids, "groups"))
    if array.ndim != 1:
        raise ValueError(f"groups has the shape {array.shape}; give one group a case")
    names = _convert.spell(array)
    for case, name in enumerate(names):
        if name in ("nan", "None", "<NA>", "NaT") and not isinstance(array[case], str):
            raise ValueError(f"case {case} has no group; give every case one")
    return names


def join_groups(parts: Sequence[_core._Names]) -> _core._Names:
    """The groups of several chunks, end to end."""
    known = [groups for groups in parts if groups is not None]
    if known and len(known) < len(parts):
        raise ValueError("some chunks of cases have groups and others have none; give every case one")
    return [name for groups in known for name in groups] if known else None


def join_cuts(parts: Sequence[_core._Cuts]) -> _core._Cuts:
    """The cuts of several chunks, end to end, if all have them.

    Slices of one data set share its numbers for recordings. A chunk that repeats a window's place must come from
    another file, so its recordings get new numbers.
    """
    joined: list[tuple[int, int, int, int]] = []
    places: set[tuple[int, int]] = set()
    first = unused = 0
    for cuts in parts:
        if cuts is None:
            return None
        if not places.isdisjoint(cut[:2] for cut in cuts):
            first, places = unused, set()
        places.update(cut[:2] for cut in cuts)
        joined += [(first + recording, row, rows, stretch) for recording, row, rows, stretch in cuts]
        unused = max([unused, *(first + cut[0] + 1 for cut in cuts)])
    return joined or None
