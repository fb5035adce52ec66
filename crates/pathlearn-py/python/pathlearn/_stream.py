"""Predictions for cases whose rows are still arriving."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._convert import Array
from ._results import UnfamiliarWarning
from ._static import read_row


@dataclass(frozen=True)
class Change:
    """By `time` it was known that case `id` has had this `label` since `start`. Unfamiliar rows have the label None."""

    id: object
    time: float
    start: float
    label: Any


class Stream:
    """Predictions for interleaved cases, from a model's `stream`. Threads may share it."""

    def __init__(self, stream: _core.Stream, model: Any) -> None:
        self._stream, self._model = stream, copy(model)

    @property
    def lag(self) -> float | None:
        """How long after its start a change is reported: in rows, or in seconds if the window is a duration."""
        return self._stream.lag()

    def push(
        self, id: object, time: float | None, values: Any, static: Mapping[str, object] | None = None
    ) -> list[Change]:
        """Add a row, with a value a channel, to a case. NaN is a gap. With `changes`, return those that it settles.

        `static` has the case's covariates by name. They hold until a later row gives others.
        A row out of time order raises a ValueError, and the stream can go on.
        """
        row = np.atleast_1d(np.asarray(values, float)).tolist()
        changes, began_forgetting, notes = self._stream.push(str(id), time, row, read_row(static))
        for note in notes:
            warnings.warn(note, UnfamiliarWarning, stacklevel=2)
        if began_forgetting:
            message = "there are more cases than `max_ids`, so those that have been silent for longest are forgotten"
            warnings.warn(message, stacklevel=2)
        return self._named(id, changes)

    def is_ready(self, id: object) -> bool:
        """Whether the case has the rows for a prediction: a full window, if the model was fitted on windows."""
        return self._stream.is_ready(str(id))

    def predict(self, id: object) -> Any:
        """The label or value of the case's latest window, or of its rows so far. It is None if it was rejected."""
        outputs, _, is_rejected = self._stream.answer(str(id))
        return self._model._streamed(outputs, is_rejected)

    def predict_proba(self, id: object) -> Array:
        """A classifier's probability of each of its `classes_`."""
        return np.array(self._stream.answer(str(id))[0])[np.argsort(self._model._labels)]

    def familiarity(self, id: object) -> float | None:
        """The familiarity of the same rows, or None if the model has none."""
        return self._stream.answer(str(id))[1]

    def forget(self, id: object) -> list[Change]:
        """Free a case that has ended. With `changes`, return those that were waiting for later rows."""
        return self._named(id, self._stream.forget(str(id)))

    def _named(self, id: object, changes: list[_core._Change]) -> list[Change]:
        return [Change(id, time, start, None if at is None else self._model._labels[at]) for time, start, at in changes]
