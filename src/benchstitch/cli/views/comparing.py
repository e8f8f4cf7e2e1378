from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from benchstitch import Snapshot
from benchstitch.analysis.board import what_is_missing
from benchstitch.analysis.compare import Comparison
from benchstitch.analysis.trust import level_of
from benchstitch.cli.terminal import Column, block, numbers, paragraph, table
from benchstitch.ranking.selection import USED
from benchstitch.tables import split_list
from benchstitch.wording import bounded, chance, counted, listing, span, with_interval

if TYPE_CHECKING:
    from benchstitch.analysis.place import Placement


def comparison(answer: Comparison, snapshot: Snapshot) -> Iterator[str]:
    interval, side = (
        span(answer.difference_low, answer.difference_high, "+.1f"),
        "above" if answer.difference >= 0 else "below",
    )
    scale = f"shrunk {answer.scale}" if answer.estimate == "shrunk" else answer.scale
    odds = (
        f"The difference is {answer.difference:+.1f} (90%: {interval}). "
        f"The chance that {answer.a} is higher is {chance(answer.p_higher)}."
    )
    yield block(
        paragraph(" ".join(answer.taken_as), "dim"),
        paragraph(
            f"{answer.a} is {abs(answer.difference):.1f} {side} {answer.b}: "
            f"{scale} {bounded(answer.eci_a, answer.bound_a)} against {bounded(answer.eci_b, answer.bound_b)}.",
            "bold",
        ),
        paragraph(odds if interval else ""),
    )
    rows = answer.shared
    columns = [
        numbers(answer.a, rows["a"], ".1%"),
        numbers(answer.b, rows["b"], ".1%"),
        numbers("points", 100 * rows["difference"], "+.1f"),
    ]
    yield table([Column("benchmark", rows["benchmark"]), *columns])
    ahead = f", and {answer.a} is ahead on {(rows['difference'] > 0).sum()}" if len(rows) else ""
    yield paragraph(f"They share {counted(len(rows), 'benchmark')}{ahead}.")


def _standing(row: dict[Any, Any], answer: "Placement") -> list[str]:
    neighbours = [
        f"{word} {row[side]} ({row[f'{side}_eci']:.1f})"
        for word, side in (("below", "above"), ("above", "below"))
        if row[side]
    ]
    place = f"number {row['would_rank']} beside the {answer.ranked} ranked models"
    lines = [f"It would stand {place}: {listing(neighbours)}."] if neighbours and not row["bound"] else []
    if not row["ranked"]:
        lines.append(f"It would be provisional ({what_is_missing(row['missing_areas'])}).")
    if row["to_be_ranked"]:
        lines.append(f"To be ranked it needs only {listing(split_list(row['to_be_ranked']))}.")
    if row["run_next"]:
        lines.append(f"The interval would narrow most with {listing(split_list(row['run_next']), last='or')}.")
    return lines


def placement(answer: "Placement", snapshot: Snapshot) -> Iterator[str]:
    by_name = answer.scores.groupby("name")
    for row in answer.table.to_dict("records"):
        scores, level = by_name.get_group(row["name"]), level_of(row)
        if row["bound"]:
            heading = f"{row['name']}: {answer.scale} {bounded(level, row['bound'])}"
        else:
            heading = with_interval(f"{row['name']}: {answer.scale} {level:.1f}", span(row["eci_low"], row["eci_high"]))
        yield block(
            paragraph(f"{heading}, from {counted(row['benchmarks'], 'benchmark')}.", "bold"),
            *map(paragraph, _standing(row, answer)),
        )
        yield table(
            [
                Column("benchmark", scores["benchmark"]),
                Column("given", scores["typed"], right=True),
                Column("understood as", scores["understood"], right=True),
                numbers("rescaled", scores["score"], ".3f"),
                numbers("predicted", scores["predicted"], ".3f"),
                Column("left out", scores["use"].replace(USED, "")),
            ]
        )
