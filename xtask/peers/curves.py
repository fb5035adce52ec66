"""The curves that a benchmark shared."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def load(shared: Any) -> tuple[Array, Array | None]:
    """The values as (case, channel, point), and the stamps as (case, point) unless they are equally spaced."""
    values = np.fromfile(shared["values"]).reshape(-1, shared["channels"], shared["points"])
    return values, np.fromfile(shared["stamps"]).reshape(-1, shared["points"]) if shared["stamps"] else None
