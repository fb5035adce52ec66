"""What every fitted model offers."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np

from . import _convert, _core, _explanations
from ._convert import Array
from ._dependence import group_names
from ._explanations import Explanation, Importance
from ._fitting import PathFitter
from ._pairing import by_id, ids_of
from ._paths import Paths
from ._results import Certificate, UnfamiliarWarning
from ._several import columns_in, in_order
from ._stream import Stream
from ._timeline import Timeline, recordings, table


def _rows(predictions: _core.Predictions) -> Array:
    """A row a case, with the columns in the Rust model's order."""
    return predictions.outputs().reshape(len(predictions), -1)


class PathModel(PathFitter):
    """A model of any kind."""

    def read(
        self,
        path: str | os.PathLike[str],
        *,
        time_scale: float | None = None,
        allow_missing: bool = False,
        **options: object,
    ) -> tuple[Paths, Array | None]:
        """As `pathlearn.read`, with recordings cut into windows as the training cases were."""
        return self._read(path, True, (_convert.keywords(options), _convert.origin(time_scale, allow_missing)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file, which `pathlearn.load` and the command read."""
        self._check_fitted()
        self._model.save(path)

    def to_blob(self) -> bytes:
        """The model as the runtime reads it on a device."""
        self._check_fitted()
        return self._model.to_blob()

    def export(self, path: str | os.PathLike[str], to: str = "blob") -> None:
        """Write the model for a device, as `pathlearn export` does: to a file as "blob", or to a folder as "c" or "js"."""
        self._check_fitted()
        self._model.export(path, to)

    def familiarity(self, X: Any) -> Array:
        """For each case, the share of ordinary cases that are as unlike the training cases. Below 0.01 is unfamiliar."""
        return self._predictions(X, warn=False).familiarity()

    def why_unfamiliar(self, X: Any) -> list[str | None]:
        """For each unfamiliar case, what is odd about it, such as a channel out of range. None for the others."""
        return self._predictions(X, warn=False).reasons()

    def evaluate(
        self,
        X: Any,
        y: Any = None,
        *,
        groups: Any = None,
        normal: Any = None,
        report: str | os.PathLike[str] | None = None,
    ) -> dict[str, Any]:
        """The figures of the command `evaluate`, by name. A file or a `Paths` may hold y.

        `report` names an HTML page to write, whose intervals count whole `groups`. `normal` names the labels that are
        normal to a detector, in place of those of its training cases.
        """
        cases = self._cases(X, with_labels=True)
        y = Paths(cases).targets if y is None and isinstance(cases, _core.Data) else by_id(y, ids_of(cases))
        if y is None:
            raise ValueError("the cases have no labels or targets; give them as y")
        truth: _core._Truth
        if normal is not None:
            truth = SimpleNamespace(labels=_convert.spell(y), normal=_convert.spell(np.atleast_1d(normal)))
        elif self.target_names_ is None:
            truth = self._truth(y)
        else:
            columns = zip(self.target_names_, in_order(columns_in(y), self.target_names_), strict=True)
            truth = [(name, known.tolist(), self._truth(values)) for name, (_, known, values) in columns]
        names = group_names(groups, ids_of(cases))
        return dict(json.loads(self._model.evaluate(cases, truth, names, _reporting(report, X), self._threads())))

    def certify(
        self, X: Any, y: Any, *, groups: Any = None, confidence: float = 0.95, tolerance: float | None = None
    ) -> Certificate:
        """Bound the error rate on new cases, from cases that played no part in fitting or choosing the model.

        A regressor errs where it misses by more than `tolerance`. Training cases and groups are refused. With groups,
        the bound is on the mean over new groups of the share of errors in each.
        """
        found = self._fitted().certify(*self._labelled(X, y, groups), confidence, tolerance, self._threads())
        return Certificate(**json.loads(found))

    def explain(
        self, X: Any, case: int = 0, *, label: object = None, target: object = None, reference: Any = None
    ) -> Explanation:
        """Find which channels, stretches and covariates drove the prediction for one case, or its standing in `label`.

        It is compared with some of the `reference` cases, which by default are the others of X. `target` names one of
        several targets.
        """
        cases = self._cases(X)
        label, target = (None if name is None else _convert.spell([name])[0] for name in (label, target))
        others = None if reference is None else self._cases(reference)
        position, threads = range(len(cases))[case], self._threads()
        keywords = SimpleNamespace(case=position, label=label, target=target, reference=others, threads=threads)
        found = json.loads(self._model.explain(cases, keywords))
        if found["caution"] is not None:
            warnings.warn(found["caution"], stacklevel=2)
        at = self.target_names_.index(target) if self.target_names_ and target else 0
        return _explanations.explanation(found, None if found["classes"] is None else self._labels_of_each[at])

    def importance(self, X: Any) -> Importance:
        """Find which channels, stretches of the axis and covariates the predictions for these cases depend on."""
        cases = self._cases(X)
        return _explanations.importance(json.loads(self._model.importance(cases, self._threads())))

    def timeline(
        self,
        X: Any,
        *,
        change_cost: float | None = None,
        reject: float | None = None,
        time_scale: float | None = None,
        allow_missing: bool = False,
        **options: object,
    ) -> Timeline:
        """Find what happened when: a classifier's segments, or a regressor's curve.

        Parameters
        ----------
        X
            A file, a folder or a long frame. Or one recording as an array (time,), (channels, time) or
            (time, channels). Or several, in any form that `predict` takes.
        change_cost, reject, time_scale, allow_missing
            As the flags of the command `timeline`.
        **options
            `window`, `stride` and `background` in place of the model's, and for a file or a frame those of `read`.
        """
        model = self._fitted()
        recorded = recordings(X, self._channels[0], self.channels_last, options)
        keywords = SimpleNamespace(
            reading=_convert.keywords(options),
            change_cost=change_cost,
            reject=reject,
            time_scale=time_scale,
            allow_missing=allow_missing,
            memory=_convert.size(self.max_memory),
            threads=self._threads(),
        )
        found = model.timeline(recorded, keywords)
        for warning in found["warnings"]:
            warnings.warn(warning, stacklevel=2)
        return table(found, getattr(self, "_labels", None))

    def stream(
        self,
        *,
        channels: Sequence[str] | None = None,
        window: int | str | None = None,
        changes: bool = False,
        change_cost: float | None = None,
        reject: float | None = None,
        has_times: bool = True,
        time_scale: float | None = None,
        max_ids: int | None = None,
    ) -> Stream:
        """Start predicting cases whose rows are still arriving, from a case's latest `window` or all its rows.

        The keywords are the flags of the command `stream`. With `has_times=False`, push None for each time.
        """
        keywords = SimpleNamespace(
            channels=None if channels is None else list(channels),
            window=None if window is None else str(window),
            changes=changes,
            change_cost=change_cost,
            reject=reject,
            has_times=has_times,
            time_scale=time_scale,
            max_ids=max_ids,
        )
        return Stream(self._fitted().stream(keywords), self)

    def _conformal(self, X: Any, y: Any, groups: Any, coverage: float | None) -> list[_core.Conformal]:
        """Those of each target: from the fit's own held-out errors, or calibrated on X and y."""
        if X is None and y is None and groups is None:
            return self._fitted().own_conformal(coverage)
        if X is None or y is None:
            raise ValueError("give both X and y to calibrate on other cases, or neither to use the fit's own errors")
        return [self._fitted().conformal(*self._labelled(X, y, groups), coverage, self._threads())]

    def _labelled(self, X: Any, y: Any, groups: Any) -> tuple[_core._Input, _core._Truth, _core._Names]:
        self._fitted().refuse_several()
        cases = self._cases(X, with_labels=True)
        return cases, self._truth(by_id(y, ids_of(cases))), group_names(groups, ids_of(cases))

    def _paired(self, X: Any, y: Any, sample_weight: Any) -> tuple[Any, Any, Any]:
        """The arguments of `score`, in one order."""
        cases = self._cases(X, with_labels=True)
        if not isinstance(cases, _core.Data):
            return X, y, sample_weight
        return Paths(cases), by_id(y, ids_of(cases)), by_id(sample_weight, ids_of(cases), "sample_weight")

    def _predictions(self, X: Any, reject: float | None = None, *, warn: bool = True) -> _core.Predictions:
        cases = self._cases(X)
        predictions, warning = self._model.predict(cases, reject, self._threads())
        if warn and self.static_ and isinstance(cases, _core.Data):
            for note in self._model.unknown_levels(cases):
                warnings.warn(note, UnfamiliarWarning, stacklevel=3)
        if warn and warning is not None and reject is None:
            warnings.warn(warning, UnfamiliarWarning, stacklevel=3)
        return predictions

    def _streamed(self, outputs: list[float], is_rejected: bool) -> Any:
        """What a stream predicts from these outputs."""
        return None if is_rejected else self._decide(np.array([outputs]))[0]


def _reporting(report: str | os.PathLike[str] | None, X: Any) -> _core._Reporting:
    """The page to write, and the file that X is, if it is one."""
    file = X if isinstance(X, str | os.PathLike) else None
    if report is not None and file is not None and os.path.realpath(report) == os.path.realpath(file):
        raise ValueError("the report would replace the data; choose another name")
    return report, file
