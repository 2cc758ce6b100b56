"""Saves a figure as a PNG."""

from pathlib import Path

from matplotlib.figure import Figure

DOTS_PER_INCH = 300


def save_png(figure: Figure, path: str | Path) -> None:
    figure.savefig(path, format="png", dpi=DOTS_PER_INCH)
