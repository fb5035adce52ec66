"""What classifiers and regressors add to a model."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils import assert_all_finite, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from . import _convert, _core
from ._convert import Array
from ._model import PathModel, _rows
from ._pairing import refuse_missing
from ._results import ConformalIntervals, ConformalSets
from ._several import Column, columns_in, in_order, side_by_side


class Classifier(ClassifierMixin, PathModel):
    """A model of class labels."""

    class_weight: Any
    classes_: Any

    def predict(self, X: Any, *, reject: float | None = None) -> Array:
        """The most probable label of each case. With `reject`, it is None where the familiarity is below that.

        Several labels have a column each.
        """
        predictions = self._predictions(X, reject)
        labels = self._decide(_rows(predictions))
        if reject:
            labels = labels.astype(object)
            labels[predictions.familiarity() < reject] = None
        return labels

    def predict_proba(self, X: Any) -> Any:
        """The calibrated probability of each of `classes_`, with a row a case. Several labels give a list of those."""
        each = [own.take(np.argsort(labels), axis=1) for labels, own in self._by_label(_rows(self._predictions(X)))]
        return each if self.target_names_ else each[0]

    def predict_set(self, X: Any, coverage: float | None = None) -> list[Any]:
        """The labels that hold each case's truth with probability `coverage`, as `conformal().predict` gives them."""
        return self.conformal(coverage=coverage).predict(X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy on these cases. With several labels, a case is right if all that are known of it are."""
        X, y, sample_weight = self._paired(X, y, sample_weight)
        if self.target_names_ is None:
            return float(super().score(X, y, sample_weight))
        predicted = self.predict(X)
        check_consistent_length(predicted, y, sample_weight)
        is_right, is_known = np.ones(len(predicted), bool), np.zeros(len(predicted), bool)
        for (_, cases, labels), own in zip(in_order(columns_in(y), self.target_names_), predicted.T, strict=True):
            is_right[cases] &= (labels.astype(object) == own[cases].astype(object)) | (
                np.array(_convert.spell(labels)) == _convert.spell(own[cases])
            )
            is_known[cases] = True
        return float(np.average(is_right[is_known], weights=_weights_of(sample_weight, is_known)))

    def conformal(
        self, X: Any = None, y: Any = None, *, groups: Any = None, coverage: float | None = None
    ) -> ConformalSets:
        """Label sets that hold the truth with probability `coverage` (0.9 by default).

        They come from the fit's own held-out errors. Give cases that the fit never saw for an exact guarantee.
        """
        return ConformalSets(self._conformal(X, y, groups, coverage), self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = self._takes_several
        return tags

    def _by_label(self, outputs: Array) -> Iterator[tuple[Array, Array]]:
        """The classes of each label, with their columns of the outputs."""
        ends = np.cumsum([len(labels) for labels in self._labels_of_each])
        return zip(self._labels_of_each, np.split(outputs, ends[:-1], axis=1), strict=True)

    def _decide(self, outputs: Array) -> Array:
        each: list[Array] = [labels[own.argmax(axis=1)] for labels, own in self._by_label(outputs)]
        return side_by_side(each) if self.target_names_ else each[0]

    def _prepare(self, y: Array, settings: dict[str, Any]) -> tuple[_core._Truth, str | None]:
        labels = _classes_in(y)
        self._take_classes([labels], settings)
        return _as_truth(labels, y), _label_type(labels)

    def _prepare_several(
        self, columns: list[Column], settings: dict[str, Any]
    ) -> tuple[_core._Several, list[str | None]]:
        each = [_classes_in(column.values) for column in columns]
        # In an indicator matrix every label has both states, even one that is never on.
        if all(labels.dtype.kind in "biuf" and np.isin(labels, [0, 1]).all() for labels in each):
            each = [np.array([0, 1], labels.dtype) for labels in each]
        self._take_classes(each, settings)
        truth = [
            (it.name, it.cases.tolist(), _as_truth(labels, it.values)) for it, labels in zip(columns, each, strict=True)
        ]
        return truth, [_label_type(labels) for labels in each]

    def _take_classes(self, each: list[Array], settings: dict[str, Any]) -> None:
        """Name the classes of each label, and add their weights to the settings."""
        names = list(dict.fromkeys(name for labels in each for name in _convert.spell(labels)))
        if isinstance(self.class_weight, str) and self.class_weight == "balanced":
            settings["balanced"] = True
        elif isinstance(self.class_weight, Mapping):
            weights = dict(zip(_convert.spell(self.class_weight), self.class_weight.values(), strict=True))
            # A fold may lack a class. If some class has no weight, a stray label is more likely a slip.
            covered = weights.keys() >= set(names)
            settings["class_weights"] = [(name, weights[name]) for name in (names if covered else weights)]
        elif self.class_weight is not None:
            raise ValueError(f'class_weight cannot be {self.class_weight!r}; give "balanced", a dict or None')
        self._name_classes(each)

    def _truth(self, y: Any) -> _core._Single:
        refuse_missing(y)
        return _as_truth(np.unique(column_or_1d(y)), column_or_1d(y))

    def _name_classes(self, each: list[Array]) -> None:
        """Take each label's classes in the Rust model's order. scikit-learn's metrics need `classes_` sorted."""
        self._labels_of_each, self._labels = each, each[0]
        self.classes_ = [np.sort(labels) for labels in each] if len(each) > 1 else np.sort(each[0])


class Regressor(RegressorMixin, PathModel):
    """A model of a number."""

    def predict(self, X: Any, *, reject: float | None = None) -> Array:
        """The predicted value of each case. With `reject`, it is NaN where the familiarity is below that.

        Several targets have a column each.
        """
        predictions = self._predictions(X, reject)
        values = self._decide(_rows(predictions))
        if reject:
            values[predictions.familiarity() < reject] = np.nan
        return values

    def predict_interval(self, X: Any, coverage: float | None = None) -> Array:
        """The interval that holds each case's truth with probability `coverage`, as `conformal().predict` gives it."""
        return self.conformal(coverage=coverage).predict(X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R² on these cases. With several targets it is the mean of theirs, each on the cases where it is known."""
        X, y, sample_weight = self._paired(X, y, sample_weight)
        if self.target_names_ is None:
            return float(super().score(X, y, sample_weight))
        predicted = self.predict(X)
        check_consistent_length(predicted, y, sample_weight)
        each = [
            r2_score(values, own[cases], sample_weight=_weights_of(sample_weight, cases))
            for (_, cases, values), own in zip(in_order(columns_in(y), self.target_names_), predicted.T, strict=True)
            if len(cases) > 1
        ]
        return float(np.mean(each))

    def conformal(
        self, X: Any = None, y: Any = None, *, groups: Any = None, coverage: float | None = None
    ) -> ConformalIntervals:
        """Intervals that hold the truth with probability `coverage` (0.9 by default).

        They come from the fit's own held-out errors. Give cases that the fit never saw for an exact guarantee.
        """
        return ConformalIntervals(self._conformal(X, y, groups, coverage), self)

    def _decide(self, outputs: Array) -> Array:
        return outputs if self.target_names_ else outputs[:, 0]


def _classes_in(y: Array) -> Array:
    refuse_missing(y)
    if y.dtype.kind not in "biuU":
        assert_all_finite(y, input_name="y")
        check_classification_targets(y)
    return np.unique(y)


def _as_truth(classes: Array, y: Array) -> _core._Single:
    return _convert.spell(classes), np.searchsorted(classes, y).astype(np.int64)


def _label_type(classes: Array) -> str | None:
    return classes.dtype.name if classes.dtype.kind in "biuf" else None


def _weights_of(sample_weight: Any, cases: Array) -> Any:
    return None if sample_weight is None else np.asarray(sample_weight)[cases]
