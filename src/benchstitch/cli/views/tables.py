from collections.abc import Iterator
from typing import TYPE_CHECKING

from benchstitch import Snapshot
from benchstitch.analysis.answer import Answer as Answer
from benchstitch.cli.terminal import Column, numbers, paragraph, spans, table
from benchstitch.wording import marks

if TYPE_CHECKING:
    from benchstitch.analysis.influence import Influence


def benchmarks(answer: Answer, snapshot: Snapshot) -> Iterator[str]:
    rows = answer.table
    yield table(
        [
            Column("benchmark", rows["benchmark"]),
            numbers("difficulty", rows["difficulty"]),
            numbers("slope", rows["slope"], ".4f"),
            numbers("models", rows["models"], "d"),
            numbers("saturated", rows["saturation"], ".0%"),
            Column("", [", ".join(marks(row)) for row in rows.to_dict("records")]),
            Column("unit", rows["unit"], optional=True),
            spans("observed", rows["raw_min"], rows["raw_max"], ".3g", optional=True),
            Column("score column", rows["score_column"], optional=True),
            Column("tags", rows["tags"].str.replace(";", ", "), optional=True),
        ]
    )
    yield paragraph(
        f"Difficulty is the {snapshot.summary.scale.name} at which a score halfway from chance to the ceiling is "
        "expected. Saturated is how far along that way the best model is expected to be.",
        "dim",
    )


def effort(answer: Answer, snapshot: Snapshot) -> Iterator[str]:
    rows = answer.table
    if rows.empty:
        yield "No model in this snapshot has variants of different effort."
        return
    yield table(
        [
            Column("from", rows["lower"]),
            Column("to", rows["higher"]),
            numbers(f"{snapshot.summary.scale.name} gained", rows["step"], "+.1f"),
            spans("90% interval", rows["step_low"], rows["step_high"], "+.1f"),
            Column("variants", map("{} and {}".format, rows["lower_variants"], rows["higher_variants"]), right=True),
        ]
    )
    yield paragraph(
        "Learned across all models. Sizes such as 16K are thinking budgets. The levels default and unknown do not "
        "say how hard a model thought, so a step from them may well go down.",
        "dim",
    )


def influence(answer: "Influence", snapshot: Snapshot) -> Iterator[str]:
    rows = answer.table
    yield table(
        [
            Column("without", rows["benchmark"]),
            numbers("mean move", rows["mean_move"], ".2f"),
            numbers("largest", rows["largest_move"], "+.1f"),
            numbers("places", rows["most_places"], "d"),
            Column(f"first, if not {answer.leader}", rows["leader"].replace(answer.leader, "")),
            Column("moves most", rows["moves_most"], optional=True),
        ]
    )


def results(answer: Answer, snapshot: Snapshot) -> Iterator[str]:
    fates = answer.table["fate"].value_counts()
    yield table([numbers("rows", [*fates, fates.sum()], ",d"), Column("fate", [*fates.index, "in all"])])


def snapshots(answer: Answer, snapshot: Snapshot) -> Iterator[str]:
    rows = answer.table
    counts = [numbers(name, rows[name], ",d") for name in ("models", "variants", "ranked", "benchmarks", "results")]
    yield table(
        [
            Column("snapshot", rows["snapshot"]),
            Column("method", rows["method"]),
            *counts,
            Column("source", rows["source"], optional=True),
            Column("break", rows["method_break"]),
        ]
    )
