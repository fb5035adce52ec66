"""The models. A setting left at None has the command's default, or is chosen from the training cases."""

from __future__ import annotations

import json
import os
from typing import Any

import numpy as np

from . import _convert, _core
from ._convert import Array
from ._explanations import WeightFunctions, weight_functions
from ._model import PathModel
from ._novelty import PathNoveltyDetector
from ._tasks import Classifier, Regressor


class PathClassifier(Classifier):
    """The lifted model: sliding functional neurons and a ridge readout. It is the most accurate in general.

    Parameters
    ----------
    effort
        Trades time for accuracy, from 0.1 to 16 (1 by default).
    max_size
        The most that the exported blob may take, as in "64KB" or in bytes.
    static
        The columns of a frame, a 2-D array or a file that are covariates, by name or position. Of `Paths`, the
        covariates to use; by default, all that they have.
    class_weight
        "balanced", or a dict from labels to weights.
    random_state
        A whole number is the command's `--seed`. None draws a new one for each fit.
    n_jobs
        The number of threads, which never changes a result. None is 1, and -1 is one a core.
    max_memory
        What a fit may use, as in "2GB". By default it suits the machine.
    channels_last
        Whether arrays are (cases, time, channels).

    Attributes
    ----------
    classes_
        The labels, sorted. For a y of several columns it is a list of those.
    target_names_, n_outputs_
        The names of several columns of y, or None for one, and how many there were.
    report_
        How the fit went, such as its leave-one-out accuracy.
    static_
        The levels of each covariate, or None for one that is a number.
    suspects_
        The positions of the training cases most likely to be mislabelled, worst first.
    """

    _kind = "lifted"
    _takes_several = True

    def __init__(
        self,
        *,
        effort: float | None = None,
        max_size: str | int | None = None,
        static: Any = None,
        class_weight: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
        max_memory: str | None = None,
        channels_last: bool = False,
    ) -> None:
        self.effort = effort
        self.max_size = max_size
        self.static = static
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.max_memory = max_memory
        self.channels_last = channels_last


class PathRegressor(Regressor):
    """The lifted model for one numeric target or several. The parameters are those of `PathClassifier`."""

    _kind = "lifted"
    _takes_several = True

    def __init__(
        self,
        *,
        effort: float | None = None,
        max_size: str | int | None = None,
        static: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
        max_memory: str | None = None,
        channels_last: bool = False,
    ) -> None:
        self.effort = effort
        self.max_size = max_size
        self.static = static
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.max_memory = max_memory
        self.channels_last = channels_last


class StochasticRNNClassifier(Classifier):
    """The stochastic linear RNN with a hyperplane readout. It is linear in the path, and comes with guarantees.

    Parameters
    ----------
    readout
        "erm" minimises the risk; "svm" is a support vector machine on the whitened means.
    noise
        The scale of the network's noise (chosen by cross-validation by default).
    units, horizon
        The size of the network, and the length T of its time interval.
    input_bound, bias_bound
        Bounds on the spectral norm of the input map, and on the bias.
    reservoir
        Draw the input map and hold it fixed.
    penalty
        The SVM's weight of margin violations.
    pac_bayes
        Train for a PAC-Bayes bound at this confidence, which `report_` then holds. It needs `spread`.
    elapsed_time
        Keep real elapsed time, in place of stretching each case to one length.
    spread, centre
        What to divide all channels by, or each, and to subtract first, in place of a fitted scaling.

    The other parameters are those of `PathClassifier`.
    """

    _kind = "rnn"

    def __init__(
        self,
        *,
        readout: str = "erm",
        noise: float | None = None,
        units: int | None = None,
        horizon: float | None = None,
        input_bound: float | None = None,
        bias_bound: float | None = None,
        reservoir: bool = False,
        penalty: float | None = None,
        pac_bayes: float | None = None,
        elapsed_time: bool = False,
        spread: Any = None,
        centre: Any = None,
        class_weight: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
        max_memory: str | None = None,
        channels_last: bool = False,
    ) -> None:
        self.readout = readout
        self.noise = noise
        self.units = units
        self.horizon = horizon
        self.input_bound = input_bound
        self.bias_bound = bias_bound
        self.reservoir = reservoir
        self.penalty = penalty
        self.pac_bayes = pac_bayes
        self.elapsed_time = elapsed_time
        self.spread = spread
        self.centre = centre
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.max_memory = max_memory
        self.channels_last = channels_last

    def sample(self, X: Any, *, random_state: Any = None) -> Array:
        """The label that one noisy run of the network gives each case."""
        found = self._fitted().sample(self._cases(X), _convert.seed(random_state), self._threads())
        return self._labels.take(found)

    def _prepare(self, y: Array, settings: dict[str, Any]) -> tuple[_core._Truth, str | None]:
        if settings.pop("readout") not in ("erm", "svm"):
            raise ValueError(f'readout cannot be {self.readout!r}; give "erm" or "svm"')
        settings["kind"] = "svm" if self.readout == "svm" else "rnn"
        return super()._prepare(y, settings)


class _FunctionalMLP(PathModel):
    _kind = "fmlp"

    def weight_functions(self) -> WeightFunctions:
        """The weight function of each hidden unit, along the axis of the training cases."""
        found = json.loads(self._fitted().weight_functions())
        return weight_functions(found, getattr(self, "_columns", slice(None)))


class FunctionalMLPClassifier(Classifier, _FunctionalMLP):
    """The functional MLP: a projection and a small network. It suits smooth curves such as spectra.

    Parameters
    ----------
    basis
        The functions to project on, as in "legendre:16", "fourier:21", "haar:32" or "spline3:32".
    components, units, penalty
        The principal components, hidden units and weight decay (chosen by cross-validation by default).

    The other parameters are those of `StochasticRNNClassifier`.
    """

    def __init__(
        self,
        *,
        basis: str | None = None,
        components: int | None = None,
        units: int | None = None,
        penalty: float | None = None,
        elapsed_time: bool = False,
        spread: Any = None,
        centre: Any = None,
        class_weight: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
        max_memory: str | None = None,
        channels_last: bool = False,
    ) -> None:
        self.basis = basis
        self.components = components
        self.units = units
        self.penalty = penalty
        self.elapsed_time = elapsed_time
        self.spread = spread
        self.centre = centre
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.max_memory = max_memory
        self.channels_last = channels_last


class FunctionalMLPRegressor(Regressor, _FunctionalMLP):
    """The functional MLP for a numeric target. The parameters are those of `FunctionalMLPClassifier`."""

    def __init__(
        self,
        *,
        basis: str | None = None,
        components: int | None = None,
        units: int | None = None,
        penalty: float | None = None,
        elapsed_time: bool = False,
        spread: Any = None,
        centre: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
        max_memory: str | None = None,
        channels_last: bool = False,
    ) -> None:
        self.basis = basis
        self.components = components
        self.units = units
        self.penalty = penalty
        self.elapsed_time = elapsed_time
        self.spread = spread
        self.centre = centre
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.max_memory = max_memory
        self.channels_last = channels_last


_CLASSIFIERS: dict[str, type[PathModel]] = {
    "lifted": PathClassifier,
    "rnn": StochasticRNNClassifier,
    "svm": StochasticRNNClassifier,
    "fmlp": FunctionalMLPClassifier,
}
_REGRESSORS: dict[str, type[PathModel]] = {"lifted": PathRegressor, "fmlp": FunctionalMLPRegressor}


def load(path: str | os.PathLike[str]) -> Any:
    """Read a model file from Python or the command, as a fitted estimator of its kind with its settings."""
    model = _core.Model.load(path)
    facts = json.loads(model.describe())
    settings, names = facts["settings"], facts["classes"]
    estimator: PathModel = (_CLASSIFIERS if names else _REGRESSORS)[settings["kind"]]()
    if facts["novel_above"] is not None:
        estimator = PathNoveltyDetector()
    settings.update(random_state=settings["seed"], readout="svm" if settings["kind"] == "svm" else "erm")
    if isinstance(estimator, Classifier):
        each = [_typed(own, label_type) for own, label_type in zip(names, facts["label_types"], strict=True)]
        estimator._name_classes(each)
        label_of = {
            name: label.item() for own in zip(names, each, strict=True) for name, label in zip(*own, strict=True)
        }
        weights = {label_of[name]: weight for name, weight in settings["class_weights"]}
        settings["class_weight"] = "balanced" if settings["balanced"] else weights or None
    known = {name: settings[name] for name in estimator.get_params() if settings.get(name, []) != []}
    return estimator.set_params(**known)._adopt(model)


def _typed(names: list[str], label_type: str | None) -> Array:
    """Labels as they were before they became text."""
    labels = np.array(names)
    if label_type == "bool":
        return np.asarray(labels == "True")
    return labels if label_type is None else labels.astype(label_type)
