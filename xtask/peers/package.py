"""Times the Python package: a whole job, or else its import and one prediction beside MiniRocket's."""

import subprocess
import sys

import numpy as np
from timing import answer, fastest, request

IMPORT = (
    "import sklearn, time; start = time.perf_counter(); from pathlearn import *; print(time.perf_counter() - start)"
)

asked = request()
sys.path.insert(0, asked["package"])
from pathlearn import PathClassifier

if "job" in asked:
    file, shape, threads = asked["job"]
    X, y = np.fromfile(file).reshape(shape), np.arange(shape[0]) * 2 // shape[0]
    answer(seconds=fastest(lambda: PathClassifier(n_jobs=threads).fit(X, y).predict(X)))
else:
    from aeon.classification.convolution_based import MiniRocketClassifier

    X, y = np.random.default_rng(0).normal(size=(50, 1, 150)).cumsum(axis=2), np.arange(50) % 2
    ours, theirs = PathClassifier().fit(X, y), MiniRocketClassifier(random_state=0).fit(X, y)
    answer(
        ours=fastest(lambda: ours.predict(X[:1])),
        minirocket=fastest(lambda: theirs.predict(X[:1])),
        imports=min(
            float(subprocess.check_output([sys.executable, "-c", IMPORT], cwd=asked["package"])) for _ in range(3)
        ),
    )
