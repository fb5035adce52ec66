"""The stochastic RNN as a simulator."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import _convert, _core
from ._convert import Array
from ._input import convert

_ACTIVATIONS = ("identity", "tanh", "relu")


class Network:
    """dy = (-y + W φ(y) + u x) dt + Σ dB on [0, T], from y = 0. All but `euler_maruyama` are exact, with φ the identity.

    Each method takes cases X, in any form that the estimators take, and the input map u as (units, channels).

    Parameters
    ----------
    connectivity, noise
        W as (units, units), and Σ as (units, any number).
    horizon, duration
        T, and the real time that fills [0, T]. By default each case is stretched to fit.
    """

    def __init__(self, connectivity: Any, noise: Any, *, horizon: float = 1.0, duration: float | None = None) -> None:
        self.connectivity, self.noise = _matrix(connectivity), _matrix(noise)
        self.horizon, self.duration = horizon, duration
        self._checked()

    @classmethod
    def random(
        cls, units: int = 50, noise_scale: float = 1.0, *, horizon: float = 1.0, random_state: Any = 0
    ) -> Network:
        """Draw the network of "Path classification by stochastic linear recurrent neural networks"."""
        connectivity, noise = _core.Network.draw(units, noise_scale, _convert.seed(random_state))
        return cls(connectivity.reshape(units, -1), noise.reshape(units, -1), horizon=horizon)

    def covariance(self) -> Array:
        """The covariance of y(T), which does not depend on the input."""
        return self._checked().covariance().reshape(self.connectivity.shape)

    def mean(self, X: Any, input_map: Any, times: Any = None) -> Array:
        """The mean of y(T) as (cases, units), or of y at rising `times` as (cases, times, units)."""
        return self._states(X, input_map, times, None)

    def sample(self, X: Any, input_map: Any, times: Any = None, *, random_state: Any = None) -> Array:
        """One draw for each case, in the shape of `mean`."""
        return self._states(X, input_map, times, _convert.seed(random_state))

    def euler_maruyama(
        self, X: Any, input_map: Any, steps: int, *, activation: str = "identity", random_state: Any = None
    ) -> Array:
        """One run for each case, as (cases, steps + 1, units). The activation φ is "identity", "tanh" or "relu"."""
        if activation not in _ACTIVATIONS or steps < 1:
            raise ValueError(f"give at least 1 step, and one of {_ACTIVATIONS}, not {steps} and {activation!r}")
        cases, phi, seed = convert(X, False, None)[0], _ACTIVATIONS.index(activation), _convert.seed(random_state)
        states = self._checked().euler_maruyama(cases, _matrix(input_map), steps, phi, seed)
        return states.reshape(len(cases), steps + 1, len(self.connectivity))

    def _states(self, X: Any, input_map: Any, times: Any, seed: int | None) -> Array:
        cases, units = convert(X, False, None)[0], len(self.connectivity)
        if times is None:
            return self._checked().final_states(cases, _matrix(input_map), seed).reshape(len(cases), units)
        states = self._checked().trajectories(cases, _matrix(input_map), list(times), seed)
        return states.reshape(len(cases), len(times), units)

    def _checked(self) -> _core.Network:
        return _core.Network(self.connectivity, self.noise, self.horizon, self.duration)


def _matrix(values: Any) -> Array:
    matrix = np.array(values, np.float64)
    if matrix.ndim != 2:
        raise ValueError(f"expected a matrix, and found the shape {matrix.shape}")
    return matrix
