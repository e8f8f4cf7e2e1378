"""Whether a recomputed snapshot agrees with the stored one."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from benchstitch.analysis.answer import Answer
from benchstitch.snapshot import ARRAYS, TABLES, SnapshotData

# Numbers agree within this, or within this share of their size.
TOLERANCE, RELATIVE_TOLERANCE = 0.01, 1e-4
# Rounding on another processor can tip one sample past another.
RANK_BOUND_TOLERANCE = 1
# A sampler on another processor or library takes another path to the same posterior.
SAMPLING_TOLERANCE = 0.15  # of a model's interval, which is about half a posterior standard deviation


@dataclass(frozen=True, eq=False, kw_only=True)
class Verification(Answer):
    """`table` has a row for each part that was compared."""

    TABLE_KEY: ClassVar[str] = "checks"

    ok: bool
    files: int
    tolerance: str


def _apart(stored: np.ndarray, recomputed: np.ndarray, tolerance: float | np.ndarray) -> tuple[float, bool]:
    if stored.shape != recomputed.shape:
        return np.nan, False
    stored, recomputed = stored.astype(float), recomputed.astype(float)
    close = np.isclose(stored, recomputed, RELATIVE_TOLERANCE, tolerance, equal_nan=True)
    return float(np.nanmax(np.abs(stored - recomputed), initial=0.0)), bool(close.all())


def _compare_tables(stored: pd.DataFrame, recomputed: pd.DataFrame) -> tuple[float, list[str]]:
    """The largest difference, and the columns that differ."""
    if stored.shape != recomputed.shape or not stored.columns.equals(recomputed.columns):
        return np.nan, ["its rows or columns"]
    largest, differing = 0.0, []
    for name in stored.columns:
        if stored[name].dtype.kind in "fi":
            tolerance = RANK_BOUND_TOLERANCE if name in ("rank_low", "rank_high") else TOLERANCE
            before, after = (side[name].astype(float).to_numpy() for side in (stored, recomputed))
            difference, same = _apart(before, after, tolerance)
            largest = max(largest, difference)
        else:
            same = stored[name].astype("str").equals(recomputed[name].astype("str"))
        if not same:
            differing.append(name)
    return largest, differing


def verification(stored: SnapshotData, recomputed: SnapshotData, *, files: int, same_environment: bool) -> Verification:
    checks = []
    if stored.summary.settings.method == "bayes" and not same_environment:
        tolerance = f"sampling noise: {SAMPLING_TOLERANCE:.0%} of each pooled model's interval"
        columns = ["version", "benchmark", "raw", "score", "model_use", "variant_use"]
        checks.append(("results", *_compare_tables(stored.results[columns], recomputed.results[columns])))
        allowed = SAMPLING_TOLERANCE * (stored.models["eci_high"] - stored.models["eci_low"]).fillna(0).to_numpy()
        difference, same = _apart(stored.fitted.capability, recomputed.fitted.capability, allowed + TOLERANCE)
        checks.append(("models", difference, [] if same else ["eci"]))
    else:
        tolerance = f"{TOLERANCE} on every number, or {RELATIVE_TOLERANCE:.2%} of it; text and counts exactly"
        checks += [(name, *_compare_tables(getattr(stored, name), getattr(recomputed, name))) for name in TABLES]
        for name in ARRAYS:
            difference, same = _apart(getattr(stored, name), getattr(recomputed, name), TOLERANCE)
            checks.append((name, difference, [] if same else ["its values"]))
    table = pd.DataFrame(
        {"part": name, "ok": not differing, "largest_difference": difference, "differs_in": ", ".join(differing)}
        for name, difference, differing in checks
    )
    return Verification(table=table, ok=bool(table["ok"].all()), files=files, tolerance=tolerance)
