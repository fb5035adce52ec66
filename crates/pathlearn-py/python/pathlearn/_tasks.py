"""What classifiers and regressors add to a model."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import assert_all_finite, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from . import _convert, _core
from ._convert import Array
from ._model import PathModel, _rows
from ._pairing import refuse_missing
from ._results import ConformalIntervals, ConformalSets


class Classifier(ClassifierMixin, PathModel):
    """A model of class labels."""

    class_weight: Any

    def predict(self, X: Any, *, reject: float | None = None) -> Array:
        """The most probable label of each case. With `reject`, it is None where the familiarity is below that."""
        predictions = self._predictions(X, reject)
        labels = self._decide(_rows(predictions))
        return np.where(predictions.familiarity() < reject, np.array(None), labels.astype(object)) if reject else labels

    def predict_proba(self, X: Any) -> Array:
        """The calibrated probability of each of `classes_`, with a row a case."""
        return _rows(self._predictions(X)).take(self._columns, axis=1)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy on these cases."""
        return float(super().score(*self._paired(X, y, sample_weight)))

    def conformal(self, X: Any, y: Any, *, groups: Any = None, coverage: float = 0.9) -> ConformalSets:
        """Calibrate label sets that hold the truth with probability `coverage`, on cases that the fit never saw."""
        return ConformalSets(self._fitted().conformal(*self._labelled(X, y, groups), coverage, self._threads()), self)

    def _decide(self, outputs: Array) -> Array:
        labels: Array = self._labels[outputs.argmax(axis=1)]
        return labels

    def _prepare(self, y: Array, settings: dict[str, Any]) -> tuple[_core._Truth, str | None]:
        refuse_missing(y)
        if y.dtype.kind not in "biuU":
            assert_all_finite(y, input_name="y")
            check_classification_targets(y)
        labels, indices = np.unique(y, return_inverse=True)
        names = _convert.spell(labels)
        if isinstance(self.class_weight, str) and self.class_weight == "balanced":
            settings["balanced"] = True
        elif isinstance(self.class_weight, Mapping):
            weights = dict(zip(_convert.spell(self.class_weight), self.class_weight.values(), strict=True))
            # A fold may lack a class. If some class has no weight, a stray label is more likely a slip.
            covered = weights.keys() >= set(names)
            settings["class_weights"] = [(name, weights[name]) for name in (names if covered else weights)]
        elif self.class_weight is not None:
            raise ValueError(f'class_weight cannot be {self.class_weight!r}; give "balanced", a dict or None')
        self._name_classes(labels)
        return (names, indices.astype(np.int64)), labels.dtype.name if labels.dtype.kind in "biuf" else None

    def _truth(self, y: Any) -> _core._Truth:
        refuse_missing(y)
        labels, indices = np.unique(column_or_1d(y), return_inverse=True)
        return _convert.spell(labels), indices.astype(np.int64)

    def _name_classes(self, labels: Array) -> None:
        """Take the labels in the Rust model's order. scikit-learn's metrics need `classes_` sorted."""
        self._labels, self._columns = labels, np.argsort(labels)
        self.classes_ = labels[self._columns]


class Regressor(RegressorMixin, PathModel):
    """A model of a number."""

    def predict(self, X: Any, *, reject: float | None = None) -> Array:
        """The predicted value of each case. With `reject`, it is NaN where the familiarity is below that."""
        predictions = self._predictions(X, reject)
        values = self._decide(_rows(predictions))
        return np.where(predictions.familiarity() < reject, np.nan, values) if reject else values

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R² on these cases."""
        return float(super().score(*self._paired(X, y, sample_weight)))

    def conformal(self, X: Any, y: Any, *, groups: Any = None, coverage: float = 0.9) -> ConformalIntervals:
        """Calibrate intervals that hold the truth with probability `coverage`, on cases that the fit never saw."""
        found = self._fitted().conformal(*self._labelled(X, y, groups), coverage, self._threads())
        return ConformalIntervals(found, self)

    def _decide(self, outputs: Array) -> Array:
        return outputs[:, 0]
