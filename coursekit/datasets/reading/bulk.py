"""Speed for long files: the layout is found at both ends, and pandas parses the rows between."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd

from coursekit.datasets.reading import cells
from coursekit.datasets.reading.layout import SUBTOTALS
from coursekit.datasets.reading.table import Table

MIN_LINES = 10_000
END_LETTERS = 30_000


def with_middle(ends: Table, middle: str, first_line: int) -> Table | None:
    """Insert the lines of `middle`, unless one of them is irregular and needs a closer look."""
    count, width = middle.count("\n"), len(ends.names)
    cut = int(np.searchsorted(ends.lines, first_line))
    ends = replace(ends, decimal_mark=cells.find_decimal_mark(ends))
    # Whole numbers may be codes, and a few values may be classes: those stay text for now.
    measured = {}
    for index, column in enumerate(ends.columns):
        values = cells.plain_numbers(column, ends)
        if values is not None and len(np.unique(values[np.floor(values) < values])) > 30:
            measured[index] = values
    regular = middle.count(ends.separator) == count * (width - 1)
    if not (measured and regular and 0 < cut < len(ends.lines)):
        return None
    rows = pd.read_csv(
        io.BytesIO(middle.encode()),
        sep=ends.separator,
        decimal=ends.decimal_mark,
        header=None,
        dtype={index: float if index in measured else object for index in range(width)},
        na_values={index: ["", "?", "NA"] for index in measured},
        keep_default_na=False,
        skipinitialspace=True,
    )
    if rows.shape != (count, width) or rows[list(measured)].isna().all(axis=1).any():
        return None
    columns = []
    for index, column in enumerate(ends.columns):
        inner = rows[index].to_numpy()
        if index not in measured:
            inner = np.fromiter(map(str.strip, inner.tolist()), object, count)
        columns.append(np.insert(measured.get(index, column), cut, inner))
    if 0 not in measured and not SUBTOTALS.isdisjoint(columns[0].tolist()):
        return None
    lines = np.insert(ends.lines, cut, first_line + np.arange(count))
    return replace(ends, columns=columns, lines=lines)
