"""Reads a CSV file into numeric series."""

import csv
import io
import sys
from pathlib import Path

import pandas as pd

MAX_SERIES = 6
SAMPLE_LINES = 50


def load_table(path: str | Path) -> pd.DataFrame:
    """The numeric columns, labelled by another column when there are several."""
    table = read_table(Path(path))
    if len(table.columns) > 1:
        table = table.set_index(label_column(table))
    for name in table.select_dtypes(exclude="number"):
        refuse_stray_text(table[name])
    series = table.select_dtypes("number").dropna(axis="columns", how="all").iloc[:, :MAX_SERIES]
    if series.empty:
        raise ValueError(f"{path} has no column of numbers to plot")
    if left_out := [str(name) for name in table if name not in series]:
        print("Not plotted:", ", ".join(left_out), file=sys.stderr)
    return series


def read_table(path: Path) -> pd.DataFrame:
    """The rows from the header on, past a title or a spreadsheet's `sep=` line."""
    text = path.read_text(encoding="utf-8-sig")
    lines = text.split("\n")
    sample = lines[:SAMPLE_LINES]
    widths = {mark: [len(row) for row in csv.reader(sample, delimiter=mark) if row] for mark in ";\t|,"}
    # The true separator splits the most lines; decimal commas leave the header whole.
    separator = max(widths, key=lambda mark: (sum(width > 1 for width in widths[mark]), sum(widths[mark])))
    rows = (next(csv.reader([line], delimiter=separator), []) for line in sample)
    header = next((at for at, row in enumerate(rows) if "".join(row[1:]).strip()), 0)
    decimal = "," if separator == ";" and "," in text else "."
    body = io.StringIO("\n".join(lines[header:]))
    return pd.read_csv(body, sep=separator, decimal=decimal, skipinitialspace=True).dropna(how="all")


def label_column(table: pd.DataFrame) -> str:
    """The first column, unless it holds measurements and another names each row."""
    first = table.iloc[:, 0]
    names = [name for name in table.select_dtypes(exclude="number") if table[name].is_unique]
    is_measured = pd.api.types.is_numeric_dtype(first) and not first.is_monotonic_increasing
    return str(names[0] if is_measured and names else first.name)


def refuse_stray_text(column: pd.Series) -> None:
    """One word would turn a column of numbers into text, and so drop it from the chart."""
    cells = column.dropna().astype(str)
    stray = cells[pd.to_numeric(cells.str.replace(",", "."), errors="coerce").isna()]
    if 0 < len(stray) < len(cells) / 2:
        row = "a row with no label" if pd.isna(stray.index[0]) else f"row '{stray.index[0]}'"
        where = f"column {column.name!r}, {row}"
        raise ValueError(f"{stray.iloc[0]!r} is not a number ({where}); correct or empty that cell")
