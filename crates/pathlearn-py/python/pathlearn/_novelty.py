"""The model that learns from normal cases alone."""

from __future__ import annotations

import json
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import OutlierMixin

from . import _convert, _core
from ._convert import Array
from ._model import PathModel

if TYPE_CHECKING:
    from typing_extensions import Self


class PathNoveltyDetector(OutlierMixin, PathModel):
    """Tells new cases that are unlike the normal ones it was fitted on. It is a scikit-learn outlier detector.

    Parameters
    ----------
    reject
        The familiarity below which a case is novel: about the share of false alarms (0.01 by default).
    normal
        The labels of the cases to learn from. By default it learns from all.
    effort
        Multiplies the number of neurons, from 0.1 to 16 (0.25 by default).

    The other parameters are those of `PathClassifier`.

    Attributes
    ----------
    offset_
        The score at a familiarity of `reject`.
    """

    _kind = "lifted"
    _own = (*PathModel._own, "normal")
    _labels = np.array([1, -1])

    def __init__(
        self,
        *,
        reject: float | None = None,
        normal: Any = None,
        effort: float | None = None,
        max_size: str | int | None = None,
        static: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
        max_memory: str | None = None,
        channels_last: bool = False,
    ) -> None:
        self.reject = reject
        self.normal = normal
        self.effort = effort
        self.max_size = max_size
        self.static = static
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.max_memory = max_memory
        self.channels_last = channels_last

    def fit(self, X: Any, y: Any = None, *, groups: Any = None) -> Self:  # type: ignore[override]
        """Learn what is normal. X and `groups` are as for `PathClassifier`.

        `y` is ignored unless `normal` is set. A file or chunks that hold several labels need `normal`.
        """
        return super().fit(X, None if self.normal is None else y, groups=groups)

    def predict(self, X: Any) -> Array:
        """1 for each normal case, and -1 for each novel one."""
        return np.where(self.decision_function(X) < 0, -1, 1)

    def score_samples(self, X: Any) -> Array:
        """Minus each case's novelty: the lower, the odder. It tells cases apart where the familiarity is 0 or 1."""
        return -self._predictions(X, warn=False).outputs()

    def decision_function(self, X: Any) -> Array:
        """`score_samples` less `offset_`, which is negative for a novel case."""
        return self.score_samples(X) - self.offset_

    def _streamed(self, outputs: list[float], is_rejected: bool) -> Any:
        return -1 if is_rejected else 1

    def _truth(self, y: Any) -> _core._Single:
        labels, indices = np.unique(_convert.spell(y), return_inverse=True)
        return labels.tolist(), indices.astype(np.int64)

    def _given_truth(self, y: Any, settings: dict[str, Any]) -> tuple[_core._Truth, str | None]:
        normal = [] if self.normal is None else _convert.spell(np.atleast_1d(self.normal))
        is_labelled = y is not None and (bool(normal) or np.asarray(y).dtype.kind != "f")
        return SimpleNamespace(labels=_convert.spell(y) if is_labelled else None, normal=normal), None

    def _adopt(self, model: _core.Model) -> Self:
        self.offset_: float = -json.loads(model.describe())["novel_above"]
        return super()._adopt(model)
