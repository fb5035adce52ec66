"""Times aeon on a .ts file, or pandas on a CSV file."""

import pandas as pd
from aeon.datasets import load_from_ts_file
from timing import answer, fastest, request

path = request()
read = load_from_ts_file if path.endswith(".ts") else pd.read_csv
answer(seconds=fastest(lambda: read(path)))
