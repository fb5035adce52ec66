"""Cross-validation as the command does it."""

from __future__ import annotations

import json
import os
from typing import Any

import numpy as np
from sklearn.base import clone

from . import _core
from ._model import PathModel, _reporting


def cross_validate(
    model: PathModel,
    X: Any,
    y: Any = None,
    *,
    groups: Any = None,
    folds: int = 5,
    report: str | os.PathLike[str] | None = None,
) -> dict[str, Any]:
    """Predict each case by a fit of the `model`'s settings that saw neither it nor its group, recording or copies.

    X, y and `groups` are as for `fit`, and `report` names an HTML page to write. The result has the figures of
    `evaluate`, those of each of the `folds`, each case's `fold` from 0, and its `outputs`: a column for each value or
    novelty, or for each class in sorted order.
    """
    if not isinstance(model, PathModel):
        raise TypeError(f"model is a {type(model).__name__}; give one of pathlearn's, or use scikit-learn's function")
    if folds < 2:
        raise ValueError(f"folds cannot be {folds!r}; use 2 or more")
    cases, request = clone(model)._job(X, y, None, groups)
    figures, outputs, fold = _core.cross_validate(cases, request, folds, _reporting(report, X))
    return {**json.loads(figures), "fold": np.array(fold), "outputs": np.reshape(outputs, (len(fold), -1))}
