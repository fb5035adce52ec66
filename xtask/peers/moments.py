"""Exact Legendre moments on [0, 1]: one matrix product on a shared grid, or a compiled loop on irregular stamps."""

from functools import partial

import numba
import numpy as np
from curves import Array, load
from timing import answer, fastest, request

BLOCK = 128


@numba.njit(fastmath=True, error_model="numpy", cache=True)
def segment_means(stamps: Array, terms: int) -> Array:
    """The mean on each segment of each polynomial's antiderivative, from differences of its second antiderivative."""
    points = len(stamps)
    u = 2 * stamps - 1
    legendre = np.empty((terms + 2, points))
    legendre[0] = 1
    for i in range(points):
        legendre[1, i] = u[i]
    for k in range(1, terms + 1):
        a, b = (2 * k + 1) / (k + 1), k / (k + 1)
        for i in range(points):
            legendre[k + 1, i] = a * u[i] * legendre[k, i] - b * legendre[k - 1, i]
    inverse_steps = 1 / (u[1:] - u[:-1])
    means, second = np.empty((terms, points - 1)), np.empty(points)
    for k in range(terms):
        above, below, scale = 1 / (2 * k + 3), 1 / (2 * k - 1), 0.5 / np.sqrt(2 * k + 1)
        # Below degree 2 the antiderivatives take P(-1) = -P(0) and P(-2) = -P(1), so that they start from 0.
        low, sign = (k - 2, 1.0) if k >= 2 else (1 - k, -1.0)
        for i in range(points):
            second[i] = above * legendre[k + 2, i] - (above + below) * legendre[k, i] + sign * below * legendre[low, i]
        for i in range(points - 1):
            means[k, i] = scale * (second[i + 1] - second[i]) * inverse_steps[i]
    return means


@numba.njit(fastmath=True, parallel=True, cache=True)
def irregular(values: Array, stamps: Array, terms: int) -> Array:
    """Integrates by parts, in blocks that stay in the cache, with each case's means shared by its channels."""
    cases, channels, points = values.shape
    out = np.zeros((cases, channels, terms))
    for case in numba.prange(cases):
        for start in range(0, points - 1, BLOCK):
            means = segment_means(stamps[case, start : start + BLOCK + 1], terms)
            for channel in range(channels):
                block = values[case, channel, start : start + BLOCK + 1]
                for k in range(terms):
                    total = 0.0
                    for i in range(len(block) - 1):
                        total += means[k, i] * (block[i + 1] - block[i])
                    out[case, channel, k] -= total
        for channel in range(channels):
            out[case, channel, 0] += values[case, channel, -1]
    return out


def main() -> None:
    asked = request()
    (values, stamps), terms = load(asked["curves"]), asked["terms"]
    if stamps is None:
        rows, means = values.reshape(-1, values.shape[2]), segment_means(np.linspace(0, 1, values.shape[2]), terms)
        weights = np.diff(means, prepend=0, append=np.eye(terms, 1)).T
        layouts = [weights, np.ascontiguousarray(weights)]
        seconds = min(fastest(partial(np.matmul, rows, layout)) for layout in layouts)
        answer(seconds=seconds, norm=np.linalg.norm(rows @ weights))
    else:
        norm = np.linalg.norm(irregular(values, stamps, terms))
        answer(seconds=fastest(lambda: irregular(values, stamps, terms)), norm=norm)


main()
