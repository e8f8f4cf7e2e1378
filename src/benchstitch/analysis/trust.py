"""Plain sentences on how far to trust a number."""

import math
from collections.abc import Mapping
from typing import Any

from benchstitch.analysis.board import what_is_missing
from benchstitch.ranking.selection import MIN_BENCHMARKS
from benchstitch.wording import counted


def caveats(row: Mapping[Any, Any]) -> list[str]:
    """For anything placed on the fixed curves."""
    sentences = []
    if row["bound"]:
        where = {"at most": "the floor", "at least": "the ceiling"}.get(row["bound"], "the floor or the ceiling")
        sentences.append(f"Every result is at {where}, so the number is a bound and not an estimate.")
    elif row["extrapolated"]:
        sentences.append("It lies outside the range of the models that its benchmarks were fitted on.")
    return sentences


def level_of(row: Mapping[Any, Any]) -> float:
    """The estimate; or, where the clip alone set that, the end of its interval that the results support."""
    end = {"at least": row["eci_low"], "at most": row["eci_high"]}.get(row["bound"])
    return float(row["eci"] if end is None or math.isnan(end) else end)


def variant_trust(row: Mapping[str, Any]) -> list[str]:
    count = counted(row["benchmarks"], "benchmark")
    if row["benchmarks"] > 1:
        count += f", which weigh as much as {row['effective_benchmarks']:.1f} equal ones"
    if row["ranked"]:
        sentences = [f"Ranked: it rests on {count}."]
        if not row["ranked_strict"]:
            sentences.append(
                f"Under strict coverage it is provisional ({what_is_missing(row['missing_areas_strict'])})."
            )
    else:
        sentences = [f"Provisional ({what_is_missing(row['missing_areas'])}): it rests on {count}."]
    if row["borrowed"]:
        sentences.append(
            f"It borrows {counted(row['borrowed'], 'result')} of unstated effort; "
            f"on its own results alone it scores {row['eci_unborrowed']:.1f}."
        )
    if row["disagrees"]:
        sentences.append(
            f"Its shrunk estimate, {row['eci_shrunk']:.1f}, disagrees beyond both intervals, and is the better guess."
        )
    elif not row["ranked"]:
        sentences.append(f"With so little evidence the shrunk estimate, {row['eci_shrunk']:.1f}, is the better guess.")
    if row["own_results"]:
        sentences.append(f"It rests on {counted(row['own_results'], 'result')} added to the source.")
    return sentences + caveats(row)


def doubts(row: Mapping[str, Any]) -> list[str]:
    """What must be said of a variant even where there is no room for more."""
    return variant_trust(row) if not row["ranked"] or row["disagrees"] or row["own_results"] else []


def model_trust(row: Mapping[str, Any] | None) -> list[str]:
    if row is None:
        return [f"It has no pooled score, which takes {MIN_BENCHMARKS} benchmarks in the fit."]
    sentences = [
        f"Pooled from the best result of any of its variants on each of {counted(row['benchmarks'], 'benchmark')}, "
        "so it may be higher than any one setting achieves."
    ]
    return [*sentences, "It is an anchor: its score is fixed, and has no interval."] if row["anchor"] else sentences
