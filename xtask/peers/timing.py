"""What the peers' scripts share: the request, the clock and the answer."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any


def request() -> Any:
    """The JSON that the benchmark passed."""
    return json.loads(sys.argv[1])


def fastest(work: Callable[[], object]) -> float:
    """The seconds of the fastest run, of at least three and of as many as fit in half a second."""
    runs: list[float] = []
    while len(runs) < 3 or sum(runs) < 0.5:
        start = time.perf_counter()
        work()
        runs.append(time.perf_counter() - start)
    return min(runs)


def answer(**figures: object) -> None:
    """Hands the figures back to the benchmark."""
    print(json.dumps(figures))
