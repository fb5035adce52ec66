"""Exact Legendre moments on [0, 1]: one matrix product on a shared grid, or a compiled loop on irregular stamps."""

from functools import partial

import numba
import numpy as np
from curves import Array, load
from timing import answer, fastest, request


@numba.njit(fastmath=True, error_model="numpy", cache=True)
def point_weights(stamps: Array, terms: int) -> Array:
    """The (term, point) matrix that takes values to moments, from differences of each second antiderivative."""
    points = len(stamps)
    u = 2 * stamps - 1
    legendre = np.ones((terms + 2, points))
    legendre[1] = u
    for k in range(1, terms + 1):
        a, b = (2 * k + 1) / (k + 1), k / (k + 1)
        for i in range(points):
            legendre[k + 1, i] = a * u[i] * legendre[k, i] - b * legendre[k - 1, i]
    inverse_steps = 1 / (u[1:] - u[:-1])
    weights, second, means = np.empty((terms, points)), np.empty(points), np.zeros(points + 1)
    for k in range(terms):
        above, below = 1 / (2 * k + 3), 1 / (2 * k - 1)
        # Below degree 2 the antiderivatives take P(-1) = -P(0) and P(-2) = -P(1), so that they start from 0.
        low, sign = (k - 2, 1.0) if k >= 2 else (1 - k, -1.0)
        for i in range(points):
            second[i] = above * legendre[k + 2, i] - (above + below) * legendre[k, i] + sign * below * legendre[low, i]
        for i in range(points - 1):
            means[i + 1] = (second[i + 1] - second[i]) * inverse_steps[i]
        means[points] = 2.0 if k == 0 else 0.0
        scale = 0.5 / np.sqrt(2 * k + 1)
        for i in range(points):
            weights[k, i] = scale * (means[i + 1] - means[i])
    return weights


@numba.njit(fastmath=True, parallel=True, cache=True)
def irregular(values: Array, stamps: Array, terms: int) -> Array:
    """Builds each case's weights once, for all its channels."""
    cases, channels, points = values.shape
    out = np.empty((cases, channels, terms))
    for case in numba.prange(cases):
        weights = point_weights(stamps[case], terms)
        for channel in range(channels):
            for k in range(terms):
                total = 0.0
                for i in range(points):
                    total += weights[k, i] * values[case, channel, i]
                out[case, channel, k] = total
    return out


def main() -> None:
    asked = request()
    (values, stamps), terms = load(asked["curves"]), asked["terms"]
    rows = values.reshape(-1, values.shape[2])
    weights = point_weights(np.linspace(0, 1, values.shape[2]), terms).T
    if stamps is None:
        layouts = [weights, np.ascontiguousarray(weights)]
        seconds = min(fastest(partial(np.matmul, rows, layout)) for layout in layouts)
        answer(seconds=seconds, norm=np.linalg.norm(rows @ weights))
    else:
        norm = np.linalg.norm(irregular(values, stamps, terms))
        answer(seconds=fastest(lambda: irregular(values, stamps, terms)), norm=norm)


main()
