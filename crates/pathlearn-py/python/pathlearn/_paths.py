"""Cases with their stamps and names, and where they come from."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from . import _convert, _core
from ._convert import Array
from ._dependence import group_names
from ._pairing import ids_of
from ._static import categories, names_in, read_static


class Paths:
    """Cases with the same channels, each with its own length, stamps and gaps. It never changes.

    Use it wherever an estimator takes X. It has `len`, and is indexed like a 1-D array, so cross-validation splits the
    stamps with the values. Get one from `read`, `Paths.from_long` or `Paths.from_arrays`.
    """

    def __init__(self, data: _core.Data) -> None:
        if not isinstance(data, _core.Data):
            raise TypeError("make Paths with Paths.from_arrays, Paths.from_long or pathlearn.read")
        self._data = data

    @classmethod
    def from_arrays(
        cls,
        values: Iterable[Any],
        times: Any = None,
        *,
        ids: Iterable[object] | None = None,
        channels: Iterable[str] | None = None,
        groups: Any = None,
        static: Any = None,
        channels_last: bool = False,
        time_scale: float | None = None,
        allow_missing: bool = False,
    ) -> Paths:
        """Copy cases from an array or a list. NaN is a gap.

        Parameters
        ----------
        values
            A case is (time,) or (channels, time), or a list of channels of different lengths. A frame whose columns
            have names is (time, channels), and those are the names of its channels.
        times
            Numbers or dates: one grid for all cases, or one for each. By default 0, 1, 2, ...
        ids, channels
            The name of each case, and of each channel.
        groups
            The group of each case, such as its subject.
        static
            Covariates, as for `with_static`.
        channels_last
            Whether a case is (time, channels).
        time_scale, allow_missing
            As for `read`.
        """
        values = list(values)
        if values and (columns := _convert.column_names(values[0])) is not None:
            values, channels_last = [_with_columns(frame, columns, case) for case, frame in enumerate(values)], True
            channels = columns if channels is None else channels
        cases = [_channels_of(case, channels_last) for case in values]
        facts: dict[str, object] = {"has_stamps": times is not None}
        if times is not None:
            times = list(times) if hasattr(times, "iloc") and times.dtype == object else times
            shared = len(times) > 0 and np.ndim(next(iter(times))) == 0
            grids = [_convert.time_array(grid) for grid in ([times] if shared else times)]
            times = [(_convert.stamps(grid), _convert.first_date(grid)) for grid in grids] * (
                len(cases) if shared else 1
            )
            if all(grid.dtype.kind in "mM" for grid in grids):
                facts.update(time_unit=1.0, has_dates=all(grid.dtype.kind == "M" for grid in grids))
            elif shared:
                facts["descending"] = len(grids[0]) > 1 and bool(np.all(grids[0][1:] < grids[0][:-1]))
            if len(times) != len(cases):
                raise ValueError(f"there are times for {len(times)} cases, and {len(cases)} cases")
        flat = np.concatenate([[], *(channel for case in cases for channel in case)], dtype=np.float64)
        lengths = [[len(channel) for channel in case] for case in cases]
        names = [None if given is None else _convert.spell(given) for given in (ids, channels)]
        origin = _convert.origin(time_scale, allow_missing, **facts)
        data = _core.Data.from_series(flat, lengths, times, (names[0], names[1], group_names(groups), None), origin)
        return cls(data) if static is None else cls(data).with_static(static)

    @classmethod
    def from_long(
        cls, frame: Any, *, time_scale: float | None = None, allow_missing: bool = False, **options: object
    ) -> Paths:
        """Read a pandas or Polars frame, or a dict of columns, as `read` reads a CSV file with the same header.

        Usual column names are recognised, and the keywords of `read` name others, as in `id="patient", time="day"`.
        A pandas index with names counts as columns. A label or target column becomes `targets`, never a channel.
        `static=["age", "sex"]` names covariates.
        """
        codes = [name for name in categories(frame) if name in names_in(options.get("static"))]
        options["categorical"] = [*names_in(options.get("categorical")), *codes]
        keywords, matching = _convert.keywords(options), _convert.origin(time_scale, allow_missing)
        return cls(_noted(_core.Data.from_columns(columns_of(frame), keywords, matching, _convert.threads(None))))

    def with_static(self, static: Any) -> Paths:
        """A copy with these covariates in place of any that the cases have, or with none for None.

        They are a frame, a dict of columns or an array, with a row a case. A pandas frame that is indexed by the ids of
        the cases is paired by id. Text and pandas' categories are levels, and NaN or None is a gap.
        """
        return Paths(self._data.with_static(read_static(static, ids_of(self._data))))

    @property
    def static(self) -> dict[str, list[float | str | None]]:
        """The values of each covariate, as `pandas.DataFrame` takes them. None is a gap."""
        return dict(self._data.covariates())

    @property
    def ids(self) -> list[str]:
        """The name of each case, or its position among the cases that it came with."""
        return self._data.ids() or [str(case) for case in range(len(self))]

    @property
    def channels(self) -> list[str]:
        """The name of each channel, or "dim_0", "dim_1", ..."""
        count, names = self._data.channels()
        return names or [f"dim_{channel}" for channel in range(count)]

    @property
    def targets(self) -> Array | None:
        """The labels or numbers that were read with the cases, in their order. Several have a column each."""
        targets: Any = self._data.targets()
        if self.target_names is None:
            return None if targets is None else np.array(targets)
        table = np.array([column for _, column in targets]).T
        has_gaps = table.dtype.kind == "U" and np.any(table == "")
        return np.where(table == "", np.array(None), table.astype(object)) if has_gaps else table

    @property
    def target_names(self) -> list[str] | None:
        """The names of the columns of `targets`, if there are several."""
        return self._data.target_names()

    @property
    def groups(self) -> list[str] | None:
        """The group of each case, or for windows of several recordings, the recording. A fit keeps each group whole."""
        groups, cuts = self._data.groups(), self._data.cuts() or []
        if groups is None and len({cut[0] for cut in cuts}) > 1:
            return [name.rpartition("/")[0] or str(cut[0]) for name, cut in zip(self.ids, cuts, strict=True)]
        return groups

    @property
    def layout(self) -> str:
        """The format that was read, and what each column was taken for."""
        return self._data.reading()[0]

    @property
    def shape(self) -> tuple[int]:
        """The number of cases."""
        return (len(self),)

    def observations(self, case: int) -> list[tuple[Array, Array]]:
        """The times and values of each channel of a case. Times count from its start, and gaps are left out."""
        return self._data.observations(range(len(self))[case])

    def __len__(self) -> int:
        return len(self._data)

    def __getitem__(self, key: Any) -> Paths:
        """Copy the cases that a position, a slice, positions or a mask select."""
        if isinstance(key, int | np.integer):
            return Paths(self._data.select([range(len(self))[key]]))
        cases = np.atleast_1d(np.arange(len(self))[key])
        if cases.ndim != 1:
            raise IndexError("Paths have one axis, their cases")
        return Paths(self._data.select(cases.tolist()))

    def __iter__(self) -> Iterator[Paths]:
        return (self[case] for case in range(len(self)))

    def __repr__(self) -> str:
        layout = f"; {self.layout}" if self.layout else ""
        return f"<Paths: {len(self)} cases, {len(self.channels)} channels{layout}>"

    def __sizeof__(self) -> int:
        return self._data.nbytes()

    def __reduce__(self) -> tuple[Any, ...]:
        count, names = self._data.channels()
        naming = (self._data.ids(), names, self._data.groups(), self._data.cuts())
        data = self._data
        return _unpickle, (data.pack(), count, naming, data.targets(), data.origin(), data.covariates())


def columns_of(frame: Any) -> list[tuple[str, _core._Column]]:
    """The named columns of a pandas or Polars frame, or of a dict."""
    if hasattr(frame, "collect"):
        frame = frame.collect()
    if hasattr(frame, "reset_index"):
        frame = frame.reset_index([name for name in frame.index.names if name is not None and name not in frame])
    columns = frame.items() if hasattr(frame, "items") else ((series.name, series) for series in frame)
    return [(str(name), _convert.column(series)) for name, series in columns]


def _unpickle(
    floats: Array,
    channels: int,
    naming: _core._Naming,
    targets: Any,
    origin: str = "{}",
    static: _core._Static | None = None,
) -> Paths:
    data = _core.Data(np.require(floats, requirements=["C", "A"]), channels, naming, targets, origin)
    return Paths(data.with_static(static) if static else data)


def _with_columns(frame: Any, columns: list[str], case: int) -> Any:
    """A case's frame, with its columns in this order."""
    own = _convert.column_names(frame)
    if own is None or sorted(own) != sorted(columns):
        raise ValueError(f"case {case} has the columns {own}, and case 0 has {columns}; give each the same channels")
    return frame if own == columns else frame[columns]


def _channels_of(case: Any, channels_last: bool) -> Sequence[Array]:
    if isinstance(case, list | tuple) and case and np.ndim(case[0]) == 1 and not channels_last:
        return [_convert.floats(channel) for channel in case]
    array = _convert.floats(case)
    if array.ndim not in (1, 2):
        raise ValueError(f"a case has the shape {array.shape}; give (time,) or (channels, time)")
    return [array] if array.ndim == 1 else list(array.T if channels_last else array)


def _noted(data: _core.Data) -> _core.Data:
    for note in data.reading()[1]:
        warnings.warn(note, stacklevel=3)
    return data


def read(
    path: str | os.PathLike[str],
    *,
    max_memory: str | None = None,
    n_jobs: int | None = -1,
    time_scale: float | None = None,
    allow_missing: bool = False,
    **options: object,
) -> tuple[Paths, Array | None]:
    """Read any file or folder that the command reads. Notes on what was left out or averaged come as warnings.

    Parameters
    ----------
    max_memory
        A size such as "2GB", of which the cases take an eighth at most; the rest wait in a temporary file.
        By default it suits the machine.
    n_jobs
        The number of threads.
    time_scale
        The factor that brings these times to the unit of a model's. With 1 it takes them as they are.
    allow_missing
        Whether a channel or a covariate that a model knows and these cases lack counts as never observed.
    **options
        How to read it: `id`, `time`, `label`, `target`, `group`, `static`, `channels`, `drop`, `labels`,
        `no_labels`, `window`, `stride`, `background`, `layout`, `date_order`, and the others in docs/files.md.

    Returns
    -------
    X
        The cases.
    y
        Their labels as text, their numeric targets, or None.
    """
    keywords, matching = _convert.keywords(options), _convert.origin(time_scale, allow_missing)
    paths = Paths(
        _noted(_core.Data.read(path, keywords, matching, _convert.size(max_memory), _convert.threads(n_jobs)))
    )
    return paths, paths.targets


def write(path: str | os.PathLike[str], X: Any, y: Any = None) -> None:
    """Write cases as .ts or long .csv, with .gz or without. Floats in `y` are targets, and anything else is labels."""
    data = (X if isinstance(X, Paths) else Paths.from_arrays(X))._data
    if y is not None and np.ndim(y) > 1 and np.shape(y)[1] > 1:
        raise ValueError("y has several columns, and `write` takes one; save the others in a file for `labels`")
    if y is not None and np.asarray(y).dtype.kind == "f":
        data.write(path, None, np.asarray_chkfinite(y).tolist())
    else:
        data.write(path, None if y is None else _convert.spell(y), None)
