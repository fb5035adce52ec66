"""scikit-fda's splines and principal components, then scikit-learn's MLP over the candidates that we tried.

The folds, iteration limits and committee are ours too. A candidate whose penalties we set by the evidence, which
scikit-learn lacks, is cross-validated at several penalties.
"""

import time
import warnings
from typing import Any

import numpy as np
from curves import Array
from joblib import Parallel, delayed
from skfda import FDataGrid
from skfda.preprocessing.dim_reduction import FPCA
from skfda.representation.basis import BSplineBasis
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.neural_network import MLPClassifier, MLPRegressor
from timing import answer, request

PENALTIES = [1e-4, 1e-3, 1e-2, 1e-1, 1.0]


def train(candidate: Any, seen: Array, targets: Array, unseen: Array, iterations: int, seed: int) -> Any:
    """One network's values or probabilities on the unseen scores."""
    warnings.simplefilter("ignore")
    seen, unseen = seen[:, : candidate["components"]], unseen[:, : candidate["components"]]
    spread = seen.std(axis=0) if candidate["whitened"] else seen[:, 0].std()
    classify = targets.dtype.kind == "i"
    network = (MLPClassifier if classify else MLPRegressor)(
        hidden_layer_sizes=(candidate["units"],),
        activation="tanh",
        solver="lbfgs",
        alpha=candidate["penalty"],
        max_iter=iterations,
        random_state=seed,
    ).fit(seen / spread, targets)
    return network.predict_proba(unseen / spread) if classify else network.predict(unseen / spread)


def fit_and_predict(search: Any, curves: list[Array], targets: Array, seed: int, parallel: Parallel) -> Any:
    """The mean output on the test curves of the committee that the search picks."""
    candidates = [
        {**candidate, "penalty": penalty}
        for candidate in search["candidates"]
        for penalty in ([candidate["penalty"]] if candidate["penalty"] else PENALTIES)
    ]
    classify = targets.dtype.kind == "i"
    basis = BSplineBasis(domain_range=(0, 1), n_basis=search["dimension"])
    splines = [FDataGrid(part, np.linspace(0, 1, part.shape[1])).to_basis(basis) for part in curves]
    components = FPCA(n_components=max(candidate["components"] for candidate in candidates)).fit(splines[0])
    seen, unseen = map(components.transform, splines)
    splitter = (StratifiedKFold if classify else KFold)(search["folds"], shuffle=True, random_state=seed)
    folds = list(splitter.split(seen, targets))
    jobs = (delayed(train)(one, seen[a], targets[a], seen[b], 100, seed) for one in candidates for a, b in folds)
    parts = parallel(jobs)
    held_out = [np.concatenate(parts[at : at + len(folds)]) for at in range(0, len(parts), len(folds))]
    truth = targets[np.concatenate([tested for _, tested in folds])]

    def loss(chosen: Any) -> Any:
        return (log_loss if classify else mean_squared_error)(truth, np.mean([held_out[at] for at in chosen], axis=0))

    order = sorted(range(len(candidates)), key=lambda at: loss([at]))
    chosen = min((order[:count] for count in range(1, 5)), key=loss)
    members = [candidates[chosen[at % len(chosen)]] for at in range(search["networks"])]
    jobs = (delayed(train)(one, seen, targets, unseen, 200, 100 * seed + at) for at, one in enumerate(members))
    return np.mean(parallel(jobs), axis=0)


def main() -> None:
    asked = request()
    targets, truth = np.fromfile(asked["targets"]), np.fromfile(asked["truth"])
    curves = [np.fromfile(asked["train"]).reshape(len(targets), -1), np.fromfile(asked["test"]).reshape(len(truth), -1)]
    goal = targets.astype(int) if asked["classify"] else (targets - targets.mean()) / targets.std()

    def error(seed: int, parallel: Parallel) -> Any:
        outputs = fit_and_predict(asked["searches"][seed], curves, goal, seed, parallel)
        if asked["classify"]:
            return np.mean(outputs.argmax(axis=1) != truth)
        return np.sqrt(np.mean((outputs * targets.std() + targets.mean() - truth) ** 2))

    with Parallel(asked["threads"]) as parallel:
        error(0, parallel)  # Starts the workers.
        start = time.perf_counter()
        errors = [error(seed, parallel) for seed in range(len(asked["searches"]))]
        answer(seconds=time.perf_counter() - start, error=np.median(errors))


main()
