"""Classification and regression of paths: series and curves of any length, sampled at any times, with gaps.

>>> from pathlearn import PathClassifier, read
>>> X, y = read("train.ts")
>>> PathClassifier().fit(X, y).predict_proba(X)
"""

from importlib import import_module

from ._core import VERSION as __version__

# The command starts through this package, and must not wait for scikit-learn, or even for `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._estimators import (
        FunctionalMLPClassifier,
        FunctionalMLPRegressor,
        PathClassifier,
        PathRegressor,
        StochasticRNNClassifier,
        load,
    )
    from ._explanations import Explanation, Importance, WeightFunctions
    from ._network import Network
    from ._novelty import PathNoveltyDetector
    from ._paths import Paths, read, write
    from ._results import Certificate, ConformalIntervals, ConformalSets, UnfamiliarWarning
    from ._stream import Change, Stream
    from ._timeline import Timeline
    from ._transformers import Lift, PartialSignature
    from ._validation import cross_validate

__all__ = [
    "Certificate",
    "Change",
    "ConformalIntervals",
    "ConformalSets",
    "Explanation",
    "FunctionalMLPClassifier",
    "FunctionalMLPRegressor",
    "Importance",
    "Lift",
    "Network",
    "PartialSignature",
    "PathClassifier",
    "PathNoveltyDetector",
    "PathRegressor",
    "Paths",
    "StochasticRNNClassifier",
    "Stream",
    "Timeline",
    "UnfamiliarWarning",
    "WeightFunctions",
    "__version__",
    "cross_validate",
    "load",
    "read",
    "write",
]


def __getattr__(name: str) -> object:
    if name in __all__:
        for home in (
            "._paths",
            "._results",
            "._explanations",
            "._stream",
            "._timeline",
            "._estimators",
            "._transformers",
            "._network",
            "._validation",
        ):
            if hasattr(module := import_module(home, __name__), name):
                return globals().setdefault(name, getattr(module, name))
    raise AttributeError(f"module 'pathlearn' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
