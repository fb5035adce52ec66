"""The training method of section 5 of the RNN paper: basis means, SLSQP, and the best of five starts."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import expm, solve_continuous_lyapunov
from scipy.optimize import minimize
from scipy.special import ndtr
from timing import answer, fastest, request

Array = NDArray[np.float64]


def sample_weights(w0: Array, horizon: float, samples: int) -> Array:
    """Matrices G_l with nu = sum_l G_l u x_l, exact for an equally spaced piecewise-linear path."""
    n, h = len(w0), horizon / (samples - 1)
    block = np.eye(3 * n, k=n)
    block[:n, :n] = w0 * h
    step, phi1, phi2 = np.hsplit(expm(block)[:n], 3)
    ends = h * np.stack([phi1 - phi2, phi2])
    weights = np.zeros((samples, n, n))
    for segment in reversed(range(samples - 1)):
        weights[segment : segment + 2] += ends
        ends = step @ ends
    return weights


def basis_means(w0: Array, horizon: float, paths: list[Array]) -> Array:
    """The means nu_{x, e_ij}, indexed (path, state, i * r + j)."""
    weights = {size: sample_weights(w0, horizon, size) for size in {len(x) for x in paths}}
    return np.stack([np.tensordot(weights[len(x)], x, (0, 0)).reshape(len(w0), -1) for x in paths])


def train(means: Array, v: Array, a: Array) -> float:
    """The least risk of five searches, each with SciPy's default of 100 iterations."""
    m, n, size = means.shape
    flat = means.reshape(m, -1)

    def objective(p: Array) -> tuple[float, Array]:
        u, omega, b = p[:size], p[size:-1], p[-1]
        deviation = np.sqrt(omega @ a @ omega)
        z = (flat @ np.outer(omega, u).ravel() + b) / deviation
        c = -v * np.exp(-z * z / 2) / (np.sqrt(2 * np.pi) * deviation * m)
        g = (c @ flat).reshape(n, size)
        return ndtr(-v * z).mean(), np.r_[omega @ g, g @ u - (c @ z) / deviation * (a @ omega), c.sum()]

    def slack(p: Array) -> float:
        return 1 - float(np.linalg.norm(p[:size].reshape(n, -1), 2))

    def slack_gradient(p: Array) -> Array:
        left, _, right = np.linalg.svd(p[:size].reshape(n, -1), full_matrices=False)
        return np.append(-np.outer(left[:, 0], right[0]), np.zeros(n + 1))

    rng = np.random.default_rng(0)
    constraint = {"type": "ineq", "fun": slack, "jac": slack_gradient}
    found = []
    for _ in range(5):
        u, omega = rng.normal(size=(n, size // n)), rng.normal(size=n)
        start = np.r_[u.ravel() / np.linalg.norm(u, 2), omega / np.linalg.norm(omega), 0]
        result = minimize(objective, start, jac=True, method="SLSQP", constraints=constraint)
        # SLSQP may stop outside the ball. Shrinking u and b together keeps the decision boundary.
        excess = max(1, 1 - slack(result.x))
        found.append(np.r_[result.x[:size] / excess, result.x[size:-1], result.x[-1] / excess])
    return min(objective(p)[0] for p in found)


def main() -> None:
    instance = json.loads(Path(request()).read_text())
    w0, sigma, horizon = np.array(instance["drift"]), np.array(instance["noise"]), instance["horizon"]
    paths = [np.array(path).T.copy() for path in instance["paths"]]
    risks = []

    def fit() -> None:
        q, flow = sigma @ sigma.T, expm(w0 * horizon)
        a = solve_continuous_lyapunov(w0, flow @ q @ flow.T - q)
        risks.append(train(basis_means(w0, horizon, paths), np.where(instance["positive"], 1.0, -1.0), (a + a.T) / 2))

    seconds = fastest(fit)
    answer(risk=min(risks), seconds=seconds)


if __name__ == "__main__":
    main()
