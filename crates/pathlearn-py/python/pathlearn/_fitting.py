"""The fit of a model, and the cases that it takes then and later."""

from __future__ import annotations

import inspect
import json
import os
import warnings
from functools import cache
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from sklearn.utils import column_or_1d

from . import _convert, _core
from ._convert import Array
from ._dependence import group_names
from ._input import PathEstimator, _Reader
from ._pairing import by_id, ids_of
from ._paths import Paths, _noted, read
from ._several import Column, columns_in
from ._static import chosen, names_in, split

if TYPE_CHECKING:
    from typing_extensions import Self


class PathFitter(PathEstimator):
    """Every parameter that is not handled here is a setting of the Rust model, by its name."""

    _kind: ClassVar[str]
    _own: ClassVar[tuple[str, ...]] = (
        "static",
        "class_weight",
        "random_state",
        "n_jobs",
        "max_memory",
        "channels_last",
    )
    _reads_axes = True
    _takes_several = False
    # A fit that is not told the groups tunes itself on leaked cases, so it asks for them by default.
    __metadata_request__fit: ClassVar[dict[str, bool]] = {"groups": True}
    random_state: Any
    max_memory: str | None

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None, groups: Any = None) -> Self:
        """Fit the model.

        Parameters
        ----------
        X
            An array (cases, time) or (cases, channels, time), a list of cases, a `Paths`, a file, or an iterable of
            chunks, each (X, y) or a file. NaN is a gap.
        y
            A label or number a case. A file or chunks may hold them instead. A Series that is indexed by the ids of the
            cases is paired by id. The lifted model also takes a column for each of several, with NaN or None in gaps.
        sample_weight
            A weight from 0 up for each case.
        groups
            The group of each case, such as its subject, in place of any that X has. The fit's choices, calibration and
            report hold out whole groups.
        """
        self.__dict__.pop("_channels", None)
        return self._adopt(_warned(_core.Model.fit(*self._job(X, y, sample_weight, groups))))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = self._takes_several
        return tags

    def _fitted(self) -> _core.Model:
        self._check_fitted()
        return self._model

    def _threads(self) -> int:
        return _convert.threads(self.n_jobs)

    def _training_cases(self, X: Any) -> tuple[_core._Input, Array | None]:
        columns = names_in(getattr(self, "static", None))
        if not columns:
            return super()._training_cases(X)
        if isinstance(X, str | os.PathLike):
            paths, targets = read(X, max_memory=self.max_memory, n_jobs=self.n_jobs, static=columns)
            return super()._training_cases(paths)[0], targets
        if isinstance(X, Paths):
            return super()._training_cases(Paths(X._data.with_static(chosen(X._data.covariates(), columns))))
        X, static = split(X, columns)
        return _with_static(super()._training_cases(X)[0], static), None

    def _cases(self, X: Any, with_labels: bool = False) -> _core._Input:
        self._check_fitted()
        # A model from a file knows its covariates by name alone.
        in_frame = [name for name in self.static_ if name in getattr(X, "columns", ())]
        columns = names_in(getattr(self, "static", None)) or in_frame
        if not columns or isinstance(X, str | os.PathLike | Paths):
            return super()._cases(X, with_labels)
        X, static = split(X, columns)
        return _with_static(super()._cases(X, with_labels), static)

    def _had_stamps(self) -> bool | None:
        return self._model.has_stamps()

    def _read(
        self, path: Any, with_labels: bool, options: tuple[str, str] = ("{}", "{}")
    ) -> tuple[Paths, Array | None]:
        data = self._fitted().read(path, options, with_labels, _convert.size(self.max_memory), self._threads())
        paths = Paths(_noted(data))
        return paths, paths.targets

    def _reader(self, with_labels: bool) -> _Reader:
        return lambda path: self._read(path, with_labels)

    def _job(self, X: Any, y: Any, sample_weight: Any, groups: Any) -> tuple[_core._Input, SimpleNamespace]:
        """The arguments of a fit, as the Rust code takes them."""
        cases, found = self._training_cases(X)
        ids = ids_of(cases)
        y, sample_weight = found if y is None else by_id(y, ids), by_id(sample_weight, ids, "sample_weight")
        names = cases.target_names() if isinstance(cases, _core.Data) else None
        return cases, self._request(y, sample_weight, group_names(groups, ids), names)

    def _request(self, y: Any, sample_weight: Any, groups: _core._Names, names: _core._Names) -> SimpleNamespace:
        settings = {name: getattr(self, name) for name in _parameters(type(self).__init__) if name not in self._own}
        settings = {"kind": self._kind, **settings, "seed": _convert.seed(self.random_state)}
        for name in ("spread", "centre"):
            settings[name] = None if settings.get(name) is None else np.atleast_1d(settings[name])
        truth: _core._Truth
        columns = columns_in(y, names) if self._takes_several else None
        if columns is None:
            truth, label_type = self._given_truth(y, settings)
            label_types = [label_type]
        else:
            truth, label_types = self._prepare_several(columns, settings)
        weights = None if sample_weight is None else np.array(sample_weight, np.float64)
        if weights is not None and weights.ndim != 1:
            raise ValueError(f"sample_weight has the shape {weights.shape}; give one weight a case")
        as_json = {name: json.dumps(value, default=_plain) for name, value in settings.items() if value is not None}
        return SimpleNamespace(
            truth=truth,
            label_types=label_types,
            weights=weights,
            groups=groups,
            settings=as_json,
            memory=_convert.size(self.max_memory),
            threads=self._threads(),
        )

    def _given_truth(self, y: Any, settings: dict[str, Any]) -> tuple[_core._Truth, str | None]:
        """As `_prepare`, from any y or none."""
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        is_vector = type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind != "c"
        return self._prepare(y if is_vector else column_or_1d(y, warn=True), settings)

    def _prepare(self, y: Array, settings: dict[str, Any]) -> tuple[_core._Truth, str | None]:
        """The truth for a fit, and the type of its labels. It may add to the settings."""
        return self._truth(y), None

    def _prepare_several(
        self, columns: list[Column], settings: dict[str, Any]
    ) -> tuple[_core._Several, list[str | None]]:
        """As `_prepare`, for several columns."""
        return [(name, cases.tolist(), self._truth(values)) for name, cases, values in columns], []

    def _truth(self, y: Any) -> _core._Single:
        return np.ascontiguousarray(column_or_1d(y), np.float64)

    def _adopt(self, model: _core.Model) -> Self:
        facts = json.loads(model.describe())
        self._model, self._channels = model, (facts["channels"]["count"], facts["channels"]["names"])
        self.static_: dict[str, list[str] | None] = {it["name"]: it["levels"] for it in facts["covariates"]}
        self.target_names_: list[str] | None = facts["targets"]
        self.n_outputs_ = len(self.target_names_ or [None])
        self.report_: dict[str, Any] = {"cases": facts["report"]["cases"], **facts["report"]["figures"]}
        if facts["report"]["wild"]:
            self.report_["wild"] = facts["report"]["wild"]
        self.suspects_ = np.array([suspect["case"] for suspect in facts["report"]["suspects"]], int)
        return self


def _with_static(cases: _core._Input, static: _core._Static) -> _core.Data:
    return (cases if isinstance(cases, _core.Data) else Paths.from_arrays(cases)._data).with_static(static)


def _warned(model: _core.Model) -> _core.Model:
    for note in model.notes():
        warnings.warn(note, stacklevel=3)
    return model


@cache
def _parameters(init: Any) -> list[str]:
    return list(inspect.signature(init).parameters)[1:]


def _plain(value: object) -> object:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else repr(value)
