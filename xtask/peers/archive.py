"""The archive sets that the benchmark wrote for a peer."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def arrays(job: Any) -> tuple[Array, Array]:
    """The training and the test cases."""
    train, test = (np.fromfile(job[part]).reshape(-1, job["channels"], job["points"]) for part in ("train", "test"))
    return train, test
