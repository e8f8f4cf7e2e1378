"""From usable rows and fitted curves to the table of variants."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from benchstitch.pipeline.boards import count_borrowed
from benchstitch.pipeline.scoring import coverage_columns, score_units
from benchstitch.pipeline.thin_evidence import Shrunk, evidence, ladder_steps, shrunk_estimates
from benchstitch.ranking.line_up import representatives
from benchstitch.ranking.selection import BORROWED, COUNTED, select_for_variants
from benchstitch.ranking.variants import describe_variants, joined, variant_names
from benchstitch.snapshot import Yardstick


@dataclass(frozen=True, eq=False)
class Variants:
    table: pd.DataFrame
    rows: pd.DataFrame  # the usable rows, each with its variant, its use and what it contributes
    samples: NDArray[np.float32]
    shrunk: Shrunk


def score_variants(
    rows: pd.DataFrame,
    versions: pd.DataFrame,
    model_facts: pd.DataFrame,
    all_benchmarks: pd.DataFrame,
    yardstick: Yardstick,
    centre: float,
) -> Variants:
    rows = rows.assign(variant=rows["version"].map(versions.set_index("version")["variant"]))
    described = describe_variants(versions, pooled=yardstick.summary.already_pooled)
    use, receiver = select_for_variants(rows, described, all_benchmarks, yardstick.benchmarks["benchmark"])
    rows = rows.assign(variant_use=use, variant=rows["variant"].map(receiver).astype("str").fillna(rows["variant"]))
    counted = rows[use.isin(COUNTED)]
    scored = score_units(counted, "variant", yardstick)
    borrowed = (use[scored.numbered.rows] == BORROWED).to_numpy()

    described = described.loc[scored.numbered.units].drop(columns=["lends", "may_receive"])
    described = described.join(model_facts, on="model").assign(
        name=variant_names(described),
        folded=joined(receiver.index.to_series(), receiver).reindex(described.index, fill_value=""),
        own=versions.groupby("variant")["own"].all(),
        own_results=counted.groupby("variant")["own"].sum(),
        borrowed=count_borrowed(scored, counted),
    )
    by_result, by_variant = evidence(scored, borrowed, yardstick)
    table = scored.table.join([described.reset_index(drop=True), coverage_columns(scored, yardstick), by_variant])
    shrunk = shrunk_estimates(scored, table, yardstick, centre)
    table = table.join([shrunk.table, ladder_steps(scored, borrowed, table, yardstick)])
    table = table.assign(
        disagrees=(table["eci_low"] > table["eci_shrunk_high"]) | (table["eci_high"] < table["eci_shrunk_low"]),
        representative=representatives(table, table["ranked"]),
        representative_strict=representatives(table, table["ranked_strict"]),
    )
    return Variants(table, rows.join(by_result), scored.samples, shrunk)
