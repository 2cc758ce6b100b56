"""Draws each series on a panel of its own, since their units differ."""

import pandas as pd
from matplotlib.figure import Figure

WIDTH_INCHES = 11
PANEL_INCHES = 2.1
MAX_LABELS = 16


def draw(table: pd.DataFrame, title: str) -> Figure:
    figure = Figure(figsize=(WIDTH_INCHES, 0.8 + PANEL_INCHES * len(table.columns)), layout="constrained")
    figure.suptitle(title, fontsize=15, fontweight="bold", parse_math=False)
    panels = figure.subplots(len(table.columns), sharex=True, squeeze=False)[:, 0]
    rows = range(len(table))
    for index, (panel, (name, values)) in enumerate(zip(panels, table.items(), strict=True)):
        panel.plot(rows, values, color=f"C{index}", linewidth=2, marker="o" if len(table) <= 60 else None)
        panel.set_title(str(name).replace("_", " "), loc="left", fontsize=11, parse_math=False)
        panel.grid(axis="y", alpha=0.3)
        panel.spines[["top", "right"]].set_visible(False)
    ticks = rows[:: 1 + len(table) // MAX_LABELS]
    panels[-1].set_xticks(ticks, [str(table.index[row]) for row in ticks], parse_math=False)
    return figure
