"""Writes the files in this folder with the libraries that users write theirs with. The values are invented.

It needs numpy, scipy, soundfile, openpyxl, pandas, polars and pyarrow.
"""

import datetime as dt
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import scipy.io
import soundfile

# Sound: two channels at 4 Hz.
sound = np.array([[0.5, -1], [0.25, 0], [-0.5, 0.75]])
for subtype in ["PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE"]:
    soundfile.write(f"{subtype.lower()}.wav", sound, 4, subtype)
soundfile.write("extensible.wav", sound, 4, "PCM_24", format="WAVEX")

# Arrays: two cases of two channels and three points.
X = np.arange(1.0, 13).reshape(2, 2, 3)
labels = np.array(["up", "down"])
np.savez_compressed("named.npz", X=X.astype("f2"), y=labels, ids=[2**60, 2**60 + 1], time_ms=[0, 5, 20], who=[7, 8])
np.savez("split.npz", X_train=X, y_train=labels, X_test=-X, y_test=labels[::-1])
np.savez("vectors.npz", time=np.array([0, 500, 2000], "M8[ms]"), x=[1.0, 2, 3], fs=100, bins=[1, 2])
np.savez("axes.npz", x=X[:, 0], y=X[:, 1])
np.savez("pickled.npz", X=X, y=labels.astype(object))
np.savez_compressed("bomb.npz", X=np.zeros((4, 500_000)))
scipy.io.savemat("cases.mat", {"X": X.astype("i4"), "y": labels.astype(object), "fs": 100}, do_compression=True)
scipy.io.savemat("columns.mat", {"spectra": X[:, 0].T, "labels": labels})
scipy.io.savemat(
    "struct.mat", {"run": {"a": [1.0, np.nan, 3], "b": [[4], [np.nan], [6]], "rpm": 1797}, "label": "worn"}
)
scipy.io.savemat("cells.mat", {"X": np.array([X[0, :1], X[1, :1, :2], None], object)[:2], "y": [1.5, 2.5]})
scipy.io.savemat("complex.mat", {"z": X * 1j})
scipy.io.savemat("bomb.mat", {"X": np.zeros((4, 500_000))}, do_compression=True)
scipy.io.savemat("version4.mat", {"x": X[0]}, format="4")
deep = {"x": 1}
for _ in range(20):
    deep = {"inner": deep}
scipy.io.savemat("deep.mat", deep, do_compression=True)

# Workbooks.
book = openpyxl.Workbook()
sheets = {
    "Dates": [
        [None, "Bench 3, second run"],
        [],
        [None, "id", "time", "x", "label"],
        [None, "007", dt.datetime(2024, 2, 29), 1.234, 'a, "b"'],
        [None, "007", dt.datetime(2024, 2, 29, 0, 0, 1, 500_000), "#N/A"],
        [None, "007", dt.datetime(2024, 3, 1), 2],
    ],
    "Durations": [["id", "time", "x"], [1, dt.timedelta(hours=23), 1.234], [1, dt.timedelta(hours=25), 5]],
    "Commas": [["id", "time", "x"], [1, 0, 1.234], [1, 1, "12,5"]],
    "Read me": [["Forces are in newtons."], ["Ask Ada."]],
    "Formula": [["id", "time", "x"], [1, 0, 1], [1, 1, "=1+1"]],
}
for name, rows in sheets.items():
    sheet = book.create_sheet(name)
    for row in rows:
        sheet.append(row)
book.save("sheets.xlsx")

# Parquet.
small = {"write_statistics": False}
pl.DataFrame(
    {
        "id": pl.Series(["a", "a"], dtype=pl.Categorical),
        "time": pl.Series([0, 1500], dtype=pl.Duration("ms")),
        "x": pl.Series([Decimal("1.25"), Decimal(-100)], dtype=pl.Decimal(38, 18)),
        "imu": [{"z": 1.5}, None],
    }
).write_parquet("polars.parquet")
pl.DataFrame(
    {
        "subject": [1, 1],
        "time": [[0, 2, 3], [0, 5]],
        "x": [[1.0, None, 3.0], [4.0, 5.0]],
        "y": [[6.0, 7.0, 8.0], None],
        "label": ["u", "v"],
    }
).write_parquet("lists.parquet")
nested = {"x": [[1, 2]], "tags": [[1, 2, 3]], "grid": [[[1], [2]]]}
pq.write_table(pa.table(nested), "nested.parquet", **small)
far = pa.array([dt.datetime(9999, 1, 1), dt.datetime(9999, 1, 1, 0, 0, 2)] * 2)
ids = pa.array([2**64 - 1] * 2 + [2**64 - 2] * 2, pa.uint64())
spark = {"use_deprecated_int96_timestamps": True, "store_schema": False}
pq.write_table(pa.table({"id": ids, "time": far, "x": [1, 2, 3, -(2**63)]}), "spark.parquet", **spark, **small)
pd.DataFrame(X[:, 0], index=["p", "q"], columns=["0", "1", "2"]).to_parquet("index.parquet", **small)
pd.DataFrame({"x": [1, np.nan, 3]}).to_parquet("gaps.parquet", **small)
pd.DataFrame(X[:, 0], index=pd.RangeIndex(20, 0, -10), columns=["0", "1", "2"]).to_parquet("range.parquet", **small)
