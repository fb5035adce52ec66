"""Python's values as the Rust code takes them."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core

Array = NDArray[Any]


def threads(n_jobs: int | None) -> int:
    """The threads that `n_jobs` stands for: None is 1, and -1 is one a core."""
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs cannot be {n_jobs!r}; give None, a number of threads, or -1 for one a core")
    if n_jobs > 0:
        return min(int(n_jobs), 1024)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, cores + 1 + int(n_jobs))


def seed(random_state: Any) -> int:
    """A whole number is the seed itself, as in the command. Anything else gives one as scikit-learn would."""
    if isinstance(random_state, Integral) and 0 <= int(random_state) < 2**64:
        return int(random_state)
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**31))
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int((random_state or np.random).randint(2**31 - 1))
    raise ValueError(f"random_state cannot be {random_state!r}; give None, a whole number from 0 up, or a generator")


def size(max_memory: object) -> str | None:
    """A size such as "2GB", or a number of bytes, as text."""
    return None if max_memory is None else str(max_memory)


def keywords(options: Mapping[str, object]) -> str:
    """Reading options as JSON. None and False are the defaults, and numbers and paths go as their text."""

    def plain(value: object) -> object:
        if isinstance(value, bool | np.bool_):
            return bool(value)
        if isinstance(value, Iterable) and not isinstance(value, str):
            return [str(item) for item in value]
        return str(value)

    given = {name: plain(value) for name, value in options.items() if value is not None}
    return json.dumps({name: value for name, value in given.items() if value is not False})


def origin(time_scale: float | None, allow_missing: bool, **facts: object) -> str:
    """How cases are to be matched to a model, and any `facts` of how they were made, as JSON."""
    if time_scale is not None and not (isinstance(time_scale, Real) and 0 < float(time_scale) < np.inf):
        raise ValueError(f"time_scale cannot be {time_scale!r}; give a finite number above 0")
    scale = None if time_scale is None else float(time_scale)
    return json.dumps({"time_scale": scale, "allow_missing": bool(allow_missing), **facts})


def spell(labels: Iterable[object]) -> list[str]:
    """Labels or ids as a file would hold them: 1.0 is "1"."""
    return [str(int(x)) if isinstance(x, float | np.floating) and x.is_integer() else str(x) for x in labels]


def column_names(X: Any) -> list[str] | None:
    """The names of a frame's columns, if all are text."""
    names = list(getattr(X, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def floats(values: Any) -> Array:
    """An array of float32 or float64, copied only if it is neither. Masked values are gaps."""
    if type(values) is not np.ndarray:
        masked = isinstance(values, np.ma.MaskedArray)
        values = values.astype(float).filled(np.nan) if masked else np.asarray(values)
    array: Array = values
    if array.dtype.kind == "c":
        raise ValueError("Complex data not supported; give the real and imaginary parts as two channels")
    return array if array.dtype in (np.float64, np.float32) and array.flags.aligned else array.astype(np.float64)


def time_array(times: Any) -> Array:
    """Times as an array of numbers, dates or durations."""
    array = np.asarray(times)
    if array.dtype != object:
        return array
    first = array.flat[0] if array.size else None
    kind = "datetime64[ns]" if hasattr(first, "year") else "timedelta64[ns]" if hasattr(first, "days") else "float64"
    return np.asarray(times, dtype=kind)


def stamps(array: Array) -> Array:
    """Times as floats. Dates become seconds. They and huge integers count from the first, so as to lose nothing."""
    if array.ndim != 1:
        raise ValueError(f"a case's times have the shape {array.shape}; give one stamp a time point")
    if array.size and (array.dtype.kind == "M" or array.dtype.kind in "iu" and array.max() > 2**53):
        array = array - array.min()
    return np.ascontiguousarray(array / np.timedelta64(1, "s") if array.dtype.kind == "m" else array, np.float64)


def first_date(array: Array) -> float | None:
    """The earliest of some dates, in seconds since 1970. Other times have none."""
    if array.dtype.kind != "M" or not array.size:
        return None
    return float((array.min() - np.datetime64(0, "s")) / np.timedelta64(1, "s"))


def column(series: Any) -> _core._Column:
    """A pandas or Polars series, or a sequence, as one of the four types of column that the reader takes."""
    library = type(series).__module__.partition(".")[0]
    if library == "pandas":
        if getattr(series.dtype, "tz", None) is not None:
            series = series.dt.tz_convert(None)
        if not isinstance(series.dtype, np.dtype) or series.dtype == object:
            codes, distinct = series.factorize()
            return codes.astype(np.int64), spell(distinct)
    if library == "polars" and not (series.dtype.is_numeric() or series.dtype.is_temporal()):
        series = series.cast(str)
        codes = series.rank("dense").cast(int).fill_null(0).to_numpy() - 1
        return codes, series.drop_nulls().unique().sort().to_list()
    array = np.asarray(series)
    if array.dtype.kind == "f":
        return np.ascontiguousarray(array, np.float64)
    if array.dtype.kind in "iu" and array.dtype != np.uint64:
        return np.ascontiguousarray(array, np.int64)
    if array.dtype.kind in "mM":
        per_second = {"ms": 10**3, "us": 10**6, "ns": 10**9}.get(np.datetime_data(array.dtype)[0])
        ticks = array if per_second else array.astype(f"{array.dtype.kind}8[s]")
        return np.ascontiguousarray(ticks.view(np.int64)), per_second or 1
    places: dict[object, int] = {}
    codes = [
        -1 if x is None or isinstance(x, float) and np.isnan(x) else places.setdefault(x, len(places))
        for x in array.tolist()
    ]
    return np.array(codes, np.int64), spell(places)
