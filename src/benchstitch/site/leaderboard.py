"""The leaderboard: its first view as a page, and every other as data that the page can load."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any, get_args

import pandas as pd

from benchstitch.analysis.answer import records
from benchstitch.analysis.board import Board
from benchstitch.analysis.diff import Diff
from benchstitch.errors import DataError
from benchstitch.fitting.types import SCORE_CLIP
from benchstitch.ranking.coverage import LISTED, RANKED
from benchstitch.ranking.line_up import current_generation
from benchstitch.settings import Coverage, Estimate
from benchstitch.site.context import Record, Site, address, axis_for
from benchstitch.site.folder import File
from benchstitch.wording import bounded, bounded_span, chance, marks, span

UNITS = {"best": {"every_model": True}, "variants": {"all": True}, "models": {"models": True}}
LEADERS = 6


def _columns(rows: list[Record]) -> dict[str, Any]:
    return {"columns": list(rows[0]) if rows else [], "rows": [list(row.values()) for row in rows]}


def _rows(board: Board, current: pd.Series, moved: dict[str, int]) -> list[Record]:
    """Each row with its figures already in words, so that the page's script has nothing to round."""
    unit = "model" if board.shows == "models" else "variant"
    return [
        {
            "id": row[unit],
            **{name: row[name] and round(row[name], 4) for name in ("value", "low", "high", "p_first")},
            "rank": row["rank"],
            "benchmarks": row["benchmarks"],
            "score": bounded(row["value"], row["bound"]),
            "interval": bounded_span(row["low"], row["high"], row["bound"]),
            "first": chance(row["p_first"]),
            "ranks": span(row["rank_low"], row["rank_high"], ".0f"),
            "lack": board.lack(row) if row["rank"] is None else "",
            "marks": marks(row)
            + [f"would be {row.get('would_rank')}"] * bool(row.get("would_rank"))
            + _moved(moved.get(row[unit])),
            "current": row["current"],
        }
        for row in records(board.labelled().assign(current=current))
    ]


def _moved(places: int | None) -> list[str]:
    return [f"{'up' if places > 0 else 'down'} {abs(places)}"] if places else []


def _view(board: Board, rows: list[Record]) -> Record:
    leaders = sorted(
        (row for row in rows if row["p_first"] and row["p_first"] >= 0.005), key=lambda row: -row["p_first"]
    )
    return {
        "title": board.title,
        "verdict": board.verdict,
        "notes": [f"Ranks are among {board.ranks_among}.", *board.notes],
        "leaders": [row["id"] for row in leaders[:LEADERS]],
    }


def _boards(site: Site, changes: Diff | None) -> Iterator[tuple[str, Record, list[Record]]]:
    snapshot, variants = site.snapshot, site.snapshot.data.variants
    moves = (
        {}
        if changes is None
        else (changes.table["rank_old"] - changes.table["rank_new"])
        .set_axis(changes.table["variant"])
        .dropna()
        .to_dict()
    )
    generation = current_generation(variants[variants["representative"]], snapshot.date, needs_lab=False)["model"]
    general: list[tuple[str, dict[str, Any]]] = [
        (f"general-{unit}-{coverage}-{estimate}", UNITS[unit] | {"coverage": coverage, "estimate": estimate})
        for unit, coverage, estimate in product(("best", "variants"), get_args(Coverage), get_args(Estimate))
    ]
    subsets = [
        (f"domain{number}-{unit}", UNITS[unit] | {"domain": domain})
        for (number, domain), unit in product(enumerate(snapshot.data.domains["domain"].unique()), UNITS)
    ]
    for key, options in [*general, ("general-models", UNITS["models"]), *subsets]:
        try:
            board = snapshot.board(**options)
        except DataError as error:  # a domain on which only variants have enough results
            yield key, {"title": options["domain"], "verdict": str(error), "notes": [], "leaders": []}, []
            continue
        current = board.table["model"].isin(generation)
        if key.startswith("general-best"):
            line_up = snapshot.board(coverage=board.coverage, estimate=board.estimate)
            current, board = (
                board.table["variant"].isin(line_up.table["variant"]),
                replace(board, verdict=line_up.verdict),
            )
        rows = _rows(board, current, moves if key == general[0][0] else {})  # type: ignore[arg-type]
        yield key, _view(board, rows), rows


def _entities(site: Site, table: pd.DataFrame, unit: str) -> list[Record]:
    return [
        {"id": row[unit], "name": row.get("name", row[unit]), "href": address(unit, row[unit])}
        | {name: row[name] for name in ("model", "lab", "weights", "date")}
        | {"colour": site.lab_classes.get(row["lab"], ""), "siblings": row["siblings"]}
        for row in records(table.filter(["variant", "name", "model", "lab", "weights", "date", "siblings"]))
    ]


def _custom_set_data(site: Site) -> Record:
    """What the page's one fit needs. `preference` orders a model's variants as their representative is chosen."""
    data = site.snapshot.data
    place = {name: number for number, name in enumerate(data.benchmarks["benchmark"])}

    def by_unit(results: pd.DataFrame, unit: str) -> dict[str, list[list[float]]]:
        found: dict[str, list[list[float]]] = {}
        scores = results["score"].clip(SCORE_CLIP, 1 - SCORE_CLIP).round(8)
        for key, benchmark, score in zip(results[unit], results["benchmark"], scores, strict=True):
            found.setdefault(key, []).append([place[benchmark], score])
        return found

    variants = data.variants
    preference = variants.assign(ordinary=~variants["pro"]).groupby(["ordinary", "effort_order"]).ngroup()
    return {
        "benchmarks": data.benchmarks[["benchmark", "difficulty", "slope"]].to_numpy().tolist(),
        "limits": data.summary.scale.limits,
        "clip": SCORE_CLIP,
        "listed": LISTED,
        "ranked": RANKED,
        "variant": list(by_unit(data.variant_results, "variant").items()),
        "model": list(by_unit(data.model_results, "model").items()),
        "preference": list(zip(variants["variant"], preference.tolist(), strict=True)),
    }


def leaderboard(site: Site, changes: Diff | None) -> Iterator[File]:
    data, first = site.snapshot.data, None
    for key, view, rows in _boards(site, changes):
        yield site.script(f"boards/{key}", view | _columns(rows))
        first = first or (view, rows)
    assert first
    siblings = data.variants["model"].value_counts()
    entities = {
        unit: _entities(
            site, table.assign(siblings=table["model"].map(siblings).fillna(0).astype(int) - (unit == "variant")), unit
        )
        for unit, table in (("variant", data.variants), ("model", data.models))
    }
    yield site.script("entities", {unit: _columns(rows) for unit, rows in entities.items()})
    yield site.script("custom", _custom_set_data(site))

    described = {row["id"]: row for row in entities["variant"]}
    view, rows = first[0], [described[row["id"]] | row for row in first[1]]
    shown, by_id = [row for row in rows if row["current"]], {row["id"]: row for row in rows}
    best_of_lab = {row["lab"]: row for row in reversed(rows) if row["lab"] and row["rank"]}
    yield site.page(
        "index.html",
        "leaderboard.html",
        view=view,
        rows=shown,
        axis=axis_for(row[name] for row in shown for name in ("value", "low", "high")),
        leaders=[by_id[each] for each in view["leaders"]],
        best_of_lab=sorted(best_of_lab.values(), key=lambda row: row["rank"]),
        labs=sorted({row["lab"] for row in entities["variant"]} - {""}, key=str.casefold),
        domains=data.domains["domain"].unique().tolist(),
        benchmarks=sorted(data.benchmarks["benchmark"], key=str.casefold),
        counts={"models": len(data.models), "variants": len(data.variants), "benchmarks": len(data.benchmarks)},
    )
    everyone = site.snapshot.board(all=True)
    lacks = [
        everyone.lack(row) if row["rank"] is None else "" for row in records(everyone.table[["rank", "missing_areas"]])
    ]
    yield site.page("table.html", "table.html", rows=records(everyone.table.assign(lack=lacks)), board=everyone)
