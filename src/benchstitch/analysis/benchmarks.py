"""Each benchmark's curve, and how much it still tells about the frontier."""

import numpy as np
import pandas as pd

from benchstitch.intervals import interval
from benchstitch.snapshot import SnapshotData

COLUMNS = ["benchmark", "difficulty", "slope", "models", "score_column", "unit", "raw_min", "raw_max"]


def unit_of(scale: float, percentage: bool) -> str:
    if percentage and scale in (1.0, 0.01):
        return "fraction" if scale == 1 else "percent"
    return f"out of {1 / scale:g}"


def benchmark_table(data: SnapshotData) -> pd.DataFrame:
    """`saturation` is the rescaled score expected of the best pooled model, and `frontier_error`
    the standard error of a capability from one result there.
    """
    curves, table = data.curves, data.benchmarks.copy()
    for name, draws in (("difficulty", data.difficulty_draws), ("slope", data.slope_draws)):
        table[f"{name}_low"], table[f"{name}_high"] = interval(table[name].to_numpy(), draws.T)
    information = data.noise.information(data.saturation, curves.slope, np.arange(len(table))) + 1e-300
    table = table.assign(
        unit=list(map(unit_of, table["scale"], table["percentage"])),
        saturation=data.saturation,
        frontier_error=information**-0.5,
        frontier_share=information / information.sum(),
    )
    ordered = table[[*COLUMNS, *table.columns.difference(COLUMNS, sort=False)]]
    return ordered.sort_values("difficulty", ascending=False, ignore_index=True)
