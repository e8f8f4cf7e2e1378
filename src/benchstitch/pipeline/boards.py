"""The ranks of each board."""

from collections.abc import Collection, Iterator
from typing import get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from benchstitch.pipeline.scoring import Scored, samples_per_draw, score_units
from benchstitch.progress import Progress
from benchstitch.ranking.coverage import LISTED, RANKED, domains
from benchstitch.ranking.effort import read_effort
from benchstitch.ranking.line_up import representatives
from benchstitch.ranking.ranks import rank_table
from benchstitch.ranking.selection import BORROWED, COUNTED, NOT_NEEDED, SUPERSEDED, USED
from benchstitch.settings import Coverage, Estimate
from benchstitch.snapshot import GENERAL, SUBSET_COLUMNS, SnapshotData, Yardstick, coverage_suffix, estimate_column


def variant_ranks(
    rows: pd.DataFrame, by: str, samples: NDArray[np.float32], ranked: pd.Series, representative: pd.Series
) -> pd.DataFrame:
    """The ranks among the ranked representatives, then among every ranked variant."""
    return pd.concat(
        rank_table(rows.loc[members, by], samples[members.to_numpy()]).assign(
            variant=rows["variant"], every_variant=every_variant
        )
        for every_variant, members in ((False, ranked & representative), (True, ranked))
    )


def subset_rows(results: pd.DataFrame, unit: str, benchmarks: Collection[str], yardstick: Yardstick) -> pd.DataFrame:
    """The results that count on these benchmarks. An old edition counts again where its successor is not among them."""
    use, table = f"{unit}_use", yardstick.benchmarks
    rows = results[results["benchmark"].isin(benchmarks)]
    counted = rows[rows[use].isin(COUNTED)]
    alone = table.loc[~table["superseded_by"].isin(["", *benchmarks]), "benchmark"]
    revived = rows[rows[use].isin([SUPERSEDED, NOT_NEEDED]) & rows["benchmark"].isin(alone)]
    if revived.empty:
        return counted
    revived = revived[revived[unit].isin(results.loc[results[use].isin(COUNTED), unit])]
    lent = [
        unit == "variant" and read_effort(version).lends and not read_effort(variant).lends
        for version, variant in zip(revived["version"], revived["variant"], strict=True)
    ]
    both = pd.concat([counted, revived.assign(**{use: np.where(lent, BORROWED, USED)})])
    own_then_best = both.assign(borrowed=both[use] == BORROWED).sort_values(
        ["borrowed", "raw"], ascending=[True, False]
    )
    return both.loc[own_then_best.drop_duplicates([unit, "benchmark"]).index]


def score_subset(
    rows: pd.DataFrame, unit: str, benchmarks: Collection[str], yardstick: Yardstick, per_draw: int | None = None
) -> Scored | None:
    """The units that have enough of these `subset_rows`, scored on them alone; None if none has."""
    rows = rows[rows.groupby(unit)[unit].transform("size") >= min(LISTED, len(benchmarks))]
    if rows.empty:
        return None
    scored = score_units(rows, unit, yardstick, per_draw)
    scored.table["ranked"] = scored.table["benchmarks"] >= min(RANKED, len(benchmarks))
    return scored


def score_models(data: SnapshotData, benchmarks: Collection[str], per_draw: int | None = None) -> Scored | None:
    return score_subset(subset_rows(data.results, "model", benchmarks, data), "model", benchmarks, data, per_draw)


def count_borrowed(scored: Scored, results: pd.DataFrame) -> NDArray[np.int64]:
    borrowed = (results.loc[scored.numbered.rows, "variant_use"] == BORROWED).to_numpy()
    return np.bincount(scored.numbered.scores.unit[borrowed], minlength=len(scored.table))


def subset_board(
    results: pd.DataFrame, variants: pd.DataFrame, benchmarks: Collection[str], yardstick: Yardstick, per_draw: int
) -> tuple[pd.DataFrame, pd.DataFrame] | None:
    """The variants' scores and their ranks on a domain or a custom set."""
    rows = subset_rows(results, "variant", benchmarks, yardstick)
    scored = score_subset(rows, "variant", benchmarks, yardstick, per_draw)
    if scored is None:
        return None
    table = scored.table.assign(borrowed=count_borrowed(scored, rows))
    described = table.merge(variants[["variant", "model", "pro", "effort_order"]], how="left")
    table["representative"] = representatives(described, table["ranked"], fewest=0)
    return table, variant_ranks(table, "eci", scored.samples, table["ranked"], table["representative"])


def general_ranks(variants: pd.DataFrame, samples: dict[Estimate, NDArray[np.float32]]) -> Iterator[pd.DataFrame]:
    for rule in get_args(Coverage):
        ranked, representative = (variants[name + coverage_suffix(rule)] for name in ("ranked", "representative"))
        for estimate, paired in samples.items():
            ranks = variant_ranks(variants, estimate_column(estimate), paired, ranked, representative)
            yield ranks.assign(domain=GENERAL, coverage=rule, estimate=estimate)


def domain_boards(
    rows: pd.DataFrame, variants: pd.DataFrame, yardstick: Yardstick, progress: Progress
) -> tuple[pd.DataFrame, list[pd.DataFrame]]:
    """The scores on every domain that lists anyone, and each one's ranks."""
    per_draw = samples_per_draw(len(variants))
    members = {tag: names for tag, names in domains(yardstick.benchmarks).items() if len(names) >= LISTED}
    tables, ranks = [variants[SUBSET_COLUMNS].head(0).assign(domain=GENERAL)], []
    for done, (domain, names) in enumerate(members.items(), 1):
        if board := subset_board(rows, variants, names, yardstick, per_draw):
            tables.append(board[0].assign(domain=domain))
            ranks.append(board[1].assign(domain=domain, coverage="plain", estimate="own"))
        progress.step("Ranking domains", done, len(members))
    return pd.concat(tables, ignore_index=True), ranks
