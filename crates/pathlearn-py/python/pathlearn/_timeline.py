"""What happened when in a recording."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _convert, _core
from ._convert import Array
from ._explanations import dates
from ._input import convert
from ._paths import columns_of


class Timeline(np.recarray[Any, Any]):
    """A record array, as `pandas.DataFrame` takes it, with a record for each segment or for each point of a curve.

    A segment has `id`, `start`, `end`, `label` and `confidence`, and the label None if it is unfamiliar. A point has
    `id`, `time`, `prediction` and `familiarity`. Dates are in UTC.

    `figures` has those of the command `timeline` if a file or a frame had labels or targets, and is otherwise None.
    """

    figures: dict[str, Any] | None = None


def recordings(X: Any, channels: int, channels_last: bool, options: Mapping[str, object]) -> _core._Recorded:
    """Any form of recordings, as one that the Rust code takes."""
    if isinstance(X, str | os.PathLike):
        return X
    if isinstance(X, Mapping) or hasattr(X, "columns"):
        return columns_of(X)
    if stray := sorted(options.keys() - {"window", "stride", "background"}):
        raise TypeError(f"`{stray[0]}` is for reading a file or a frame; leave it out")
    is_array = hasattr(X, "ndim") or isinstance(X, list | tuple) and len(X) > 0 and np.isscalar(X[0])
    if is_array and np.ndim(X) in (1, 2) and np.asarray(X).dtype != object:
        values = np.atleast_2d(_convert.floats(X))
        is_time_first = values.shape[1] == channels and (channels_last or values.shape[0] != channels)
        return (values.T if is_time_first else values)[None]
    return convert(X, channels_last, None)[0]


def table(found: _core._Found, labels: Array | None) -> Timeline:
    """The segments of a classifier with these labels, or without any the curve."""

    def times(column: Any) -> Array:
        return dates(column) if found["has_dates"] else np.array(column, float)

    ids = np.array(found["ids"], object)
    if labels is None:
        recording, time, value, familiarity = zip(*found["points"], strict=True)
        columns = {"time": times(time), "prediction": np.array(value), "familiarity": np.array(familiarity)}
    else:
        recording, start, end, classes, confidence = zip(*found["segments"], strict=True)
        known = labels.tolist()
        label = np.array([None if at is None else known[at] for at in classes], object)
        columns = {"start": times(start), "end": times(end), "label": label, "confidence": np.array(confidence)}
    columns = {"id": ids[list(recording)], **columns}
    fields = [(name, column.dtype) for name, column in columns.items()]
    timeline: Timeline = np.rec.fromarrays(list(columns.values()), dtype=fields).view(Timeline)
    timeline.figures = None if found["figures"] is None else json.loads(found["figures"])
    return timeline
