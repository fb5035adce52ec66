"""The curves of scikit-fda, told by their attributes so that it need not be installed."""

from __future__ import annotations

from typing import Any

import numpy as np

from ._paths import Paths


def is_functional(X: Any) -> bool:
    """Whether X is one of scikit-fda's `FData`."""
    return hasattr(X, "dim_domain") and hasattr(X, "dim_codomain")


def as_paths(X: Any) -> Paths:
    """Each curve of an `FDataGrid` or an `FDataIrregular` as a case, at its own points, with a channel a coordinate."""
    if X.dim_domain != 1:
        raise ValueError(f"X holds functions of {X.dim_domain} variables; give curves, which have one")
    names = list(X.coordinate_names)
    channels = names if None not in names and len(set(names)) == len(names) else None
    if hasattr(X, "data_matrix"):
        return Paths.from_arrays(X.data_matrix, X.grid_points[0], channels=channels, channels_last=True)
    if hasattr(X, "start_indices"):
        values, times = (np.split(array, X.start_indices[1:]) for array in (X.values, X.points[:, 0]))
        return Paths.from_arrays(values, times, channels=channels, channels_last=True)
    raise ValueError(f"X is an {type(X).__name__}, which has no observed points; pass X.to_grid()")
