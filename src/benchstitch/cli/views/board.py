from collections.abc import Iterator

import pandas as pd

from benchstitch import Snapshot
from benchstitch.analysis.board import Board
from benchstitch.cli.terminal import Bars, Column, block, numbers, paragraph, spans, table
from benchstitch.ranking.line_up import MIN_PROVISIONAL_BENCHMARKS
from benchstitch.wording import bounded, bounded_span, chance, marks


def score_columns(rows: pd.DataFrame, heading: str, value: str, low: str, high: str) -> list[Column | Bars]:
    """A score, its interval in figures, and its interval as a bar."""
    # A thin row's interval may run off the axis, so as not to squash the rest.
    solid = rows["benchmarks"] >= min(MIN_PROVISIONAL_BENCHMARKS, rows["benchmarks"].max())
    ends = pd.concat([rows[value], rows.loc[solid, low], rows.loc[solid, high]])
    axis = (ends.min(), ends.max())
    return [
        Column(heading, map(bounded, rows[value], rows["bound"]), right=True),
        Column("90% interval", map(bounded_span, rows[low], rows[high], rows["bound"]), right=True),
        Bars(rows[low].tolist(), rows[value].tolist(), rows[high].tolist(), axis),
    ]


def view(board: Board, snapshot: Snapshot) -> Iterator[str]:
    chosen = {"strict coverage": board.coverage == "strict", "shrunk estimate": board.estimate == "shrunk"}
    heading = " · ".join([f"{board.title} board", *filter(chosen.get, chosen), f"snapshot {snapshot.id}"])
    yield block(paragraph(board.verdict, "bold"), paragraph(heading, "dim"))
    rows = board.labelled()
    if rows.empty:
        yield "No row to show. Try --every-model or --all."
        return
    records, provisional = rows.to_dict("records"), rows["rank"].isna()
    would = rows["would_rank"] if board.estimate == "shrunk" else rows["rank"]
    places = [
        f"({place})" if lacks else str(rank)
        for rank, place, lacks in zip(rows["rank"], would, provisional, strict=True)
    ]
    remarks = [
        ", ".join([f"provisional: {board.lack(row)}", *marks(row)] if lacks else marks(row))
        for row, lacks in zip(records, provisional, strict=True)
    ]
    yield table(
        [
            Column("#", [place.replace("(<NA>)", "–") for place in places], right=True),
            Column("model" if board.shows == "models" else "variant", rows["label"]),
            *score_columns(rows, "shrunk" if board.estimate == "shrunk" else board.scale, "value", "low", "high"),
            Column("first", map(chance, rows["p_first"]), right=True, optional=True),
            spans("ranks", rows["rank_low"], rows["rank_high"], ".0f", optional=True),
            numbers("n", rows["benchmarks"], "d", optional=True),
        ],
        ["dim" if lacks else "" for lacks in provisional],
        remarks,
    )
    footer = f"Ranks are among {board.ranks_among}; n counts benchmarks."
    if board.estimate == "shrunk" and provisional.any():
        footer += " A place in brackets is where a provisional row would stand."
    yield paragraph(footer, "dim")
