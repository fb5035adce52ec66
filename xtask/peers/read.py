"""Times one reader on one file."""

import os

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.csv
from timing import answer, fastest, request


def with_aeon(path: str) -> object:
    from aeon.datasets import load_from_ts_file  # It takes seconds to import.

    return load_from_ts_file(path)


def with_pyarrow(path: str) -> object:
    threads = int(os.environ["OMP_NUM_THREADS"])
    pa.set_cpu_count(threads)
    return pyarrow.csv.read_csv(path, read_options=pyarrow.csv.ReadOptions(use_threads=threads > 1))


asked = request()
read = {"aeon": with_aeon, "pandas": pd.read_csv, "Polars": pl.read_csv, "pyarrow": with_pyarrow}[asked["reader"]]
answer(seconds=fastest(lambda: read(asked["file"])))
