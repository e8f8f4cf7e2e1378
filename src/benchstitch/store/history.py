"""What a store's snapshots say when read in a row."""

import pandas as pd
from msgspec import json

from benchstitch.analysis.method_changes import method_changes
from benchstitch.store.codec import SCORE_COLUMNS, SnapshotFolder


def _breaks(folders: list[SnapshotFolder]) -> list[str]:
    """For each snapshot, how its method differs from the one before."""
    summaries = [folder.manifest.summary for folder in folders]
    return ["; ".join(method_changes(*pair)) for pair in zip(summaries[:1] + summaries, summaries, strict=False)]


def snapshot_table(folders: list[SnapshotFolder]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "snapshot": folder.id,
            "date": pd.Timestamp(folder.manifest.summary.date),
            "method": folder.manifest.summary.settings.method,
            **folder.manifest.counts,
            "source": folder.manifest.origin.inputs["source"].name,
            "created": folder.manifest.origin.created.isoformat(),
            "method_break": changes,
        }
        for folder, changes in zip(folders, _breaks(folders), strict=True)
    )


def score_history(folders: list[SnapshotFolder], unit: str, names: list[str]) -> pd.DataFrame:
    """The scores of these variants or models in each snapshot that has them."""
    rows = []
    for folder, changes in zip(folders, _breaks(folders), strict=True):
        scores, date = folder.scores()[unit], folder.manifest.summary.date
        rows += [
            (name, folder.id, date, changes, "add" in folder.manifest.origin.inputs, *json.decode(scores[name]))
            for name in names
            if name in scores
        ]
    table = pd.DataFrame(rows, columns=[unit, "snapshot", "date", "method_break", "with_own", *SCORE_COLUMNS])
    numbers = dict.fromkeys(SCORE_COLUMNS, "float64") | {"benchmarks": "Int64", "rank": "Int64"}
    return table.astype(numbers | {"date": "datetime64[s]", "with_own": "bool"})
