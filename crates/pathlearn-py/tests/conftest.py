from pathlib import Path

import numpy as np
import pathlearn
import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def vowels():
    return [pathlearn.read(ROOT / f"tests/data/JapaneseVowels_{part}.ts.gz") for part in ("TRAIN", "TEST")]


@pytest.fixture(scope="session")
def waves():
    """Makes cases of two channels, whose class sets the level of one and the frequency of the other."""

    def make(cases=30, points=24, seed=0):
        rng, y = np.random.default_rng(seed), np.arange(cases) % 3
        X = 0.2 * rng.normal(size=(cases, 2, points))
        X[:, 0] += np.sin((1 + y[:, None]) * np.linspace(0, 6, points))
        X[:, 1] += y[:, None] == 1
        return X, y

    return make
