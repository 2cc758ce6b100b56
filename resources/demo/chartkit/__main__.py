"""The command: python3 -m chartkit data.csv chart.png"""

import argparse
from pathlib import Path

from chartkit.export import save_png
from chartkit.load import load_table
from chartkit.plot import draw

parser = argparse.ArgumentParser(prog="chartkit", description="Turn a CSV file into a chart.")
parser.add_argument("csv", type=Path)
parser.add_argument("png", type=Path)
arguments = parser.parse_args()

table = load_table(arguments.csv)
save_png(draw(table, arguments.csv.name), arguments.png)
print(f"Drew {len(table.columns)} series of {len(table)} rows to {arguments.png}")
