"""Whether a new input has collapsed against the previous snapshot."""

from collections.abc import Iterator

import pandas as pd

from benchstitch.ranking.coverage import required_areas
from benchstitch.snapshot import SnapshotData
from benchstitch.tables import Tables, fractions, out_of_range
from benchstitch.wording import listing

# The share that must remain of the whole, and of one benchmark or one column.
WHOLE_KEPT, PART_KEPT = 0.8, 0.5
# A part smaller than this may come and go.
SMALLEST_PART = 5
# How many times larger or smaller a benchmark's typical result may become.
UNIT_SLIP = 3.0
_COLUMNS = {
    "date": "release date",
    "lab": "lab (organization)",
    "country": "country",
    "weights": "weights (accessibility)",
    "display_name": "display name",
    "compute": "training compute",
}


def _counts(old: pd.DataFrame, new: pd.DataFrame, in_index: pd.Series) -> Iterator[str]:
    if len(new) < WHOLE_KEPT * len(old):
        yield f"the results fell from {len(old):,} to {len(new):,}"
    before = old["benchmark"].value_counts()
    after = new["benchmark"].value_counts().reindex(before.index, fill_value=0)
    # A benchmark may leave the index, but one that stays in it keeps its results.
    thinned = before[(before >= SMALLEST_PART) & (after < PART_KEPT * before) & before.index.isin(in_index)]
    if (after > 0).mean() < WHOLE_KEPT:
        yield f"only {(after > 0).sum()} of its {len(before)} benchmarks remain"
    elif len(thinned):
        yield "results fell on " + listing((f"{name} ({before[name]} to {after[name]})" for name in thinned.index), 4)


def _blank_columns(old: pd.DataFrame, new: pd.DataFrame) -> Iterator[str]:
    old, new = old[old["version"].isin(new["version"])], new[new["version"].isin(old["version"])]
    for column, spelled in _COLUMNS.items():
        before, after = (
            (side[column].notna() & ~side[column].astype("str").isin(["", "unknown"])).sum() for side in (old, new)
        )
        if before >= SMALLEST_PART and after < PART_KEPT * before:
            yield f"the {spelled} column went blank ({before:,} values to {after:,})"


def _best_shares(rows: pd.DataFrame, benchmarks: pd.DataFrame) -> pd.Series:
    """Each version's best result on each benchmark, as a share of its ceiling, whose unit can slip too."""
    ceiling = rows["benchmark"].map(benchmarks.set_index("benchmark")["ceiling"]).astype(float)
    return (fractions(rows, benchmarks) / ceiling).groupby([rows["benchmark"], rows["version"]]).max()


def _unit_slips(
    old: pd.DataFrame, old_benchmarks: pd.DataFrame, new: pd.DataFrame, new_benchmarks: pd.DataFrame
) -> Iterator[str]:
    before, after = _best_shares(old, old_benchmarks), _best_shares(new, new_benchmarks)
    ratio = (after / before[before > 0]).dropna().groupby("benchmark").median()
    slipped = set(ratio.index[(ratio > UNIT_SLIP) | (ratio < 1 / UNIT_SLIP)])
    was, now = (
        out_of_range(*side)["benchmark"].value_counts() for side in ((old, old_benchmarks), (new, new_benchmarks))
    )
    slipped |= set(now.index[now > was.reindex(now.index, fill_value=0)])
    if slipped:
        yield f"the unit seems to have slipped on {listing(sorted(slipped), 4)}"


def _lost_tags(old: pd.DataFrame, new: pd.DataFrame) -> Iterator[str]:
    old, new = old[old["benchmark"].isin(new["benchmark"])], new[new["benchmark"].isin(old["benchmark"])]
    before, after = ((side["tags"] != "").sum() for side in (old, new))
    if after < PART_KEPT * before:
        yield f"the tagged benchmarks fell from {before} to {after}"
    elif lost := set(required_areas(old, from_epoch=False)) - set(required_areas(new, from_epoch=False)):
        yield f"no benchmark's tags cover {listing(sorted(lost), last='or')} any more"


def collapses(previous: SnapshotData, tables: Tables) -> list[str]:
    """What has collapsed, if anything. The user's own results come and go as they please."""
    old = previous.results[previous.results["score"].notna() & ~previous.results["own"]]
    new = tables.results[(tables.results["reason"] == "") & ~tables.results["own"]]
    return [
        *_blank_columns(previous.versions, tables.versions),
        *_counts(old, new, tables.benchmarks["benchmark"]),
        *_unit_slips(old, previous.benchmarks, new, tables.benchmarks),
        *_lost_tags(previous.benchmarks, tables.benchmarks),
    ]
