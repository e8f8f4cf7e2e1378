"""A page for each variant, model and benchmark, and the data that compares any two."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchstitch.analysis.answer import records
from benchstitch.analysis.lookup import other_ids
from benchstitch.analysis.next_runs import Adviser
from benchstitch.analysis.show import LADDER_COLUMNS, RESULT_COLUMNS, explained_results, ladders, ranked_variants
from benchstitch.analysis.trust import doubts, model_trust, variant_trust
from benchstitch.charts.expected import curve_chart
from benchstitch.ranking.coverage import areas_of
from benchstitch.site.context import Record, Site, address, grouped
from benchstitch.site.folder import File
from benchstitch.tables import fractions

MOST_HISTORY_ROWS = 30
PER_SAMPLE_FILE = 25
# Samples are stored as whole numbers of this share of the models' spread.
SAMPLE_STEP = 1e-4


def _results(site: Site, kind: str) -> dict[str, list[Record]]:
    table = explained_results(site.snapshot.data, kind)  # type: ignore[arg-type]
    units = site.snapshot.data.benchmarks.set_index("benchmark")
    table = table[[*RESULT_COLUMNS, "variant", "model", "counted"]].join(units[["scale", "percentage"]], on="benchmark")
    return grouped(table.assign(fitted=table["scale"].notna()).fillna({"scale": 1.0, "percentage": False}), kind)


def _histories(site: Site, unit: str, names: pd.Series) -> dict[str, list[Record]]:
    """The snapshots in which each score visibly moved, newest first."""
    table = site.snapshot.history(unit, names.tolist())  # type: ignore[arg-type]
    table = table[site.include_own | ~table["with_own"]]
    shown = table["eci"].round(1)
    moved = (
        (shown != shown.groupby(table[unit]).shift())
        | (table["method_break"] != "")
        | (table["snapshot"] == site.snapshot.id)
    )
    return grouped(table[moved].groupby(unit).tail(MOST_HISTORY_ROWS)[::-1], unit)


def _coverage(site: Site, results: list[Record], areas: dict[str, list[str]]) -> dict[str, list[str]]:
    counted = [row["benchmark"] for row in results if row["counted"]]
    return {area: [name for name in counted if area in areas[name]] for area in site.snapshot.summary.areas}


def scored_pages(site: Site) -> Iterator[File]:
    data, adviser = site.snapshot.data, Adviser(site.snapshot.data)
    areas = dict(zip(data.benchmarks["benchmark"], map(areas_of, data.benchmarks["tags"]), strict=True))
    ladder = grouped(ladders(data.variants)[[*LADDER_COLUMNS, "model"]], "model")
    results, history = _results(site, "variant"), _histories(site, "variant", data.variants["variant"])
    for row in records(ranked_variants(data)):
        own = results[row["variant"]]
        width = (row["eci_high"] or 0) - (row["eci_low"] or 0) or np.nan
        held = [each["benchmark"] for each in own if each["counted"]]
        narrowing, needed = adviser.advise(row["eci_shrunk"], width, held, row["missing_areas"])
        yield site.page(
            address("variant", row["variant"]),
            "variant.html",
            row=row,
            trust=variant_trust(row),
            results=own,
            coverage=_coverage(site, own, areas),
            ladder=ladder[row["model"]],
            history=history[row["variant"]],
            narrowing=narrowing,
            needed=needed,
        )
    names = data.variants.set_index("variant")["name"].to_dict()
    for variant, other in other_ids(data).items():
        yield site.page(
            address("variant", other), "redirect.html", name=other, target=variant, target_name=names[variant]
        )

    pooled = {row["model"]: row for row in records(data.models)}
    results, history = _results(site, "model"), _histories(site, "model", data.models["model"])
    for model in sorted({*ladder, *pooled}):
        yield site.page(
            address("model", model),
            "model.html",
            name=model,
            row=pooled.get(model),
            trust=model_trust(pooled.get(model)),
            results=results[model],
            coverage=_coverage(site, results[model], areas),
            ladder=ladder[model],
            history=history[model],
        )


def benchmark_pages(site: Site, grid: pd.DataFrame) -> Iterator[File]:
    """`grid` is what `expect` gives over the whole scale."""
    data, rows = site.snapshot.data, records(site.snapshot.benchmarks())
    yield site.page("benchmarks.html", "benchmarks.html", rows=rows)
    results, curves, pooled = (
        _results(site, "benchmark"),
        grid.groupby("benchmark"),
        data.model_results.groupby("benchmark"),
    )
    capability, domains = (
        dict(zip(data.models["model"], data.models["eci"], strict=True)),
        set(data.domains["domain"]),
    )
    informative = sorted(rows, key=lambda row: -row["frontier_share"])
    for row in rows:
        name = row["benchmark"]
        yield site.page(
            address("benchmark", name),
            "benchmark.html",
            row=row,
            chart=curve_chart(name, curves.get_group(name), pooled.get_group(name), data),
            results=results[name],
            capability=capability,
            domains=domains,
            place=informative.index(row) + 1,
            total=len(rows),
        )


def compare_page(site: Site) -> Iterator[File]:
    snapshot, data = site.snapshot, site.snapshot.data
    step, entries = SAMPLE_STEP * data.summary.scale.spread, []
    for unit, table, results in (
        ("variant", data.variants, data.variant_results),
        ("model", data.models, data.model_results),
    ):
        raw = grouped(results[[unit, "benchmark"]].assign(fraction=fractions(results, data.benchmarks)), unit)
        rows = records(table)
        for start in range(0, len(rows), PER_SAMPLE_FILE):
            positions, file = (
                np.arange(len(rows))[start : start + PER_SAMPLE_FILE],
                f"samples/{unit}-{start // PER_SAMPLE_FILE}",
            )
            samples = data.variant_samples(positions) if unit == "variant" else data.capability_draws[positions]
            offsets = np.round((samples - table["eci"].to_numpy()[positions, None]) / step)
            whole = np.where(np.isnan(offsets), None, np.nan_to_num(offsets).astype(int).astype(object))  # type: ignore[call-overload]
            chunk = [
                {
                    "eci": rows[place]["eci"],
                    "offsets": each,
                    "results": [[result["benchmark"], result["fraction"]] for result in raw[rows[place][unit]]],
                    "doubts": " ".join(doubts(rows[place])) if unit == "variant" else "",
                }
                for place, each in zip(positions, whole.tolist(), strict=True)
            ]
            yield site.script(file, chunk)
        entries += [
            [
                f"{unit}:{row[unit]}",
                row.get("name", f"{row[unit]} (pooled model)"),
                address(unit, row[unit]),
                f"samples/{unit}-{place // PER_SAMPLE_FILE}",
                place % PER_SAMPLE_FILE,
            ]
            for place, row in enumerate(rows)
        ]
    yield site.script("compare", {"step": step, "entries": entries})
    top = data.variants.sort_values(["ranked", "representative", "eci"], ascending=False)["variant"].tolist()[:2]
    answer = snapshot.compare(*top)
    yield site.page("compare.html", "compare.html", answer=answer, shared=records(answer.table), first=top)
