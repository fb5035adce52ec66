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
    """`coverage` is the level. `is_exact` says whether it is proved, and `guarantee` says in a sentence what holds."""

    def __init__(self, of_each_target: list[_core.Conformal], model: Any) -> None:
        self._of_each_target, self._model = of_each_target, copy(model)
        self.coverage, self.is_exact, _ = of_each_target[0].guarantee()
        self.guarantee = "; ".join(dict.fromkeys(conformal.guarantee()[2] for conformal in of_each_target))


class ConformalSets(_Calibrated):
    """Label sets from a classifier's `conformal`. Fitting the classifier again does not change them."""

    def predict(self, X: Any) -> list[Any]:
        """The labels in each case's set, most probable first. Several labels give a list of those, one for each."""
        predictions = self._model._predictions(X)
        each = [
            [labels[members] for members in conformal.sets(predictions)]
            for labels, conformal in zip(self._model._labels_of_each, self._of_each_target, strict=True)
        ]
        return each if self._model.target_names_ else each[0]


class ConformalIntervals(_Calibrated):
    """Intervals from a regressor's `conformal`. Fitting the regressor again does not change them."""

    def predict(self, X: Any) -> Array:
        """The lower and upper end of each case's interval: (cases, 2), or (cases, targets, 2) for several."""
        predictions = self._model._predictions(X)
        each = np.stack([conformal.intervals(predictions) for conformal in self._of_each_target], axis=1)
        return each if self._model.target_names_ else each[:, 0]


class UnfamiliarWarning(UserWarning):
    """More cases were unlike the training cases than chance explains."""
