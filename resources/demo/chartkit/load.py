"""Reads a CSV file into numeric series."""

import csv
from pathlib import Path

import pandas as pd

MAX_SERIES = 6


def load_table(path: str | Path) -> pd.DataFrame:
    """The numeric columns, labelled by the first column when there are others to plot."""
    with open(path, encoding="utf-8-sig", newline="") as file:
        header = next(filter(str.strip, file), "")
    separator = max(",;\t|", key=lambda candidate: len(next(csv.reader([header], delimiter=candidate), [])))
    decimal = "," if separator == ";" and "," in Path(path).read_text(encoding="utf-8-sig") else "."
    table = pd.read_csv(path, sep=separator, decimal=decimal, skipinitialspace=True).dropna(how="all")
    if len(table.columns) > 1:
        table = table.set_index(table.columns[0])
    series = table.select_dtypes("number").dropna(axis="columns", how="all")
    if series.empty:
        raise ValueError(f"{path} has no column of numbers to plot")
    return series.iloc[:, :MAX_SERIES]
