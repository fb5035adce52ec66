"""What a fitted model hands back besides predictions."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._convert import Array


@dataclass(frozen=True)
class Certificate:
    """With probability `confidence` over the held-out data, the model errs on at most `holdout_bound` of new cases.

    The bound counts so many `units` as independent draws. Where the `unit` is "group" or "recording", it is on the mean
    over new ones of the share of errors in each.
    """

    cases: int
    errors: int
    error_rate: float
    confidence: float
    holdout_bound: float
    unit: str
    units: int


class _Calibrated:
    def __init__(self, conformal: _core.Conformal, model: Any) -> None:
        self._conformal, self._model = conformal, copy(model)


class ConformalSets(_Calibrated):
    """Label sets from a classifier's `conformal`. Fitting the classifier again does not change them."""

    def predict(self, X: Any) -> list[Array]:
        """The labels in each case's set, most probable first."""
        return [self._model._labels[members] for members in self._conformal.sets(self._model._predictions(X))]


class ConformalIntervals(_Calibrated):
    """Intervals from a regressor's `conformal`. Fitting the regressor again does not change them."""

    def predict(self, X: Any) -> Array:
        """The lower and upper end of each case's interval, with a row a case."""
        return np.array(self._conformal.intervals(self._model._predictions(X)))


class UnfamiliarWarning(UserWarning):
    """More cases were unlike the training cases than chance explains."""
