"""Features of paths, for other models."""

from __future__ import annotations

from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags

from . import _convert, _core
from ._convert import Array
from ._input import PathEstimator, gather
from ._paths import Paths


def _channels_of(cases: _core._Input) -> _core._Channels:
    return cases.channels() if isinstance(cases, _core.Data) else (cases.shape[1], None)


class _Transformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, PathEstimator):
    def fit_transform(self, X: Any, y: Any = None) -> Array:
        """Fit to the cases, and give their features. Chunks from a generator are gathered first, as they come once."""
        if isinstance(X, Iterator):
            X = Paths(gather(X, self.channels_last, None)[0])
        features: Array = super().fit_transform(X, y)
        return features


class PartialSignature(_Transformer):
    """The exact integrals of (T - s)^k / k! x(s) over [0, T], for k up to `order`, a channel after a channel.

    Parameters
    ----------
    order
        The highest k.
    horizon
        T.
    duration
        The real time that fills [0, T], with every case ending at T. By default each case is stretched to fit.
    legendre
        Give the path's Legendre moments, which hold the same information in an orthonormal basis.

    The other parameters are those of `PathClassifier`.
    """

    def __init__(
        self,
        order: int = 8,
        *,
        horizon: float = 1.0,
        duration: float | None = None,
        legendre: bool = False,
        n_jobs: int | None = None,
        channels_last: bool = False,
    ) -> None:
        self.order = order
        self.horizon = horizon
        self.duration = duration
        self.legendre = legendre
        self.n_jobs = n_jobs
        self.channels_last = channels_last

    def fit(self, X: Any, y: Any = None) -> PartialSignature:
        """Check the parameters, and note the channels."""
        if not isinstance(self.order, Integral) or self.order < 0:
            raise ValueError(f"order cannot be {self.order!r}; give a whole number from 0 up")
        channels = _channels_of(self._training_cases(X)[0])
        self._n_features_out = self._signature(np.zeros((1, channels[0], 1)), (channels[0], None)).size
        self._channels = channels
        return self

    def transform(self, X: Any) -> Array:
        """A row a case, of `order` + 1 numbers a channel."""
        return self._signature(self._cases(X), self._channels)

    def _signature(self, cases: _core._Input, channels: _core._Channels) -> Array:
        clock, threads = (self.horizon, self.duration), _convert.threads(self.n_jobs)
        return _core.signature(cases, channels, self.order + 1, clock, self.legendre, threads).reshape(len(cases), -1)


class Lift(_Transformer):
    """The features of the lifted model, as float32. Standardise them before a linear model.

    The parameters are those of `PathClassifier`.
    """

    def __init__(
        self, *, effort: float = 1.0, random_state: Any = 0, n_jobs: int | None = None, channels_last: bool = False
    ) -> None:
        self.effort = effort
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.channels_last = channels_last

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def fit(self, X: Any, y: Any = None) -> Lift:
        """Draw neurons to suit the cases."""
        cases = self._training_cases(X)[0]
        self._lift = _core.Lift.fit(cases, self.effort, _convert.seed(self.random_state), _convert.threads(self.n_jobs))
        self._n_features_out, self._channels = self._lift.width(), _channels_of(cases)
        return self

    def transform(self, X: Any) -> Array:
        """A row of features a case."""
        cases = self._cases(X)
        return self._lift.transform(cases, self._channels, _convert.threads(self.n_jobs)).reshape(len(cases), -1)
