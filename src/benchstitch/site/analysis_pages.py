"""The pages that answer one question each. Where the source cannot support one, a sentence says why."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from benchstitch.analysis.answer import Answer, records, to_csv
from benchstitch.analysis.diff import Diff
from benchstitch.analysis.expect import BANDS
from benchstitch.analysis.lookup import has_fact
from benchstitch.analysis.provenance import fit_sentences
from benchstitch.analysis.validation.report import Validation
from benchstitch.charts.correlations import heat_map
from benchstitch.charts.progress import compute_chart, gap_chart, lag_chart, trend_chart
from benchstitch.errors import DataError
from benchstitch.ranking.coverage import AREAS
from benchstitch.site.context import Record, Site, round_step
from benchstitch.site.folder import File

# The slider moves in round steps, of at least this share of the models' spread.
SLIDER_STEP = 0.03
MOST_CHANGES = 30
MIN_WITH_COMPUTE = 3


def expected_grid(site: Site) -> pd.DataFrame:
    """Expected scores at round levels, from the weakest model to beyond the best."""
    eci, spread = site.snapshot.data.models["eci"], site.snapshot.summary.scale.spread
    step = round_step(SLIDER_STEP * spread)
    levels = np.arange(np.floor(eci.min() / step), np.ceil((eci.max() + spread) / step) + 1) * step
    return site.snapshot.expect(eci=levels.round(6).tolist()).table


def expected_page(site: Site, grid: pd.DataFrame) -> Iterator[File]:
    levels, models = grid["eci"].unique(), site.snapshot.data.models.sort_values("eci")
    by_level = grid.sort_values("eci", kind="stable")
    cells = by_level[[*BANDS, "extrapolated"]].to_numpy(float).reshape(len(levels), -1, len(BANDS) + 1)
    nearest = models["model"].to_numpy()[np.abs(models["eci"].to_numpy() - levels[:, None]).argmin(axis=1)]
    eci = models.set_index("model")["eci"]
    beside = [f"The nearest model is {name}, at {eci[name]:.1f}." for name in nearest]
    start = int(np.searchsorted(levels, models["eci"].max(), side="right")) - 1
    thousandths = np.where(np.isnan(cells), cells[..., :1], cells) * 1000
    yield site.script(
        "expected", {"levels": levels.tolist(), "beside": beside, "cells": thousandths.round().astype(int).tolist()}
    )
    rows = records(grid[grid["eci"] == levels[start]])
    yield site.page("expected.html", "expected.html", rows=rows, levels=levels, start=start, beside=beside[start])


def _progress(site: Site) -> Record:
    snapshot, models = site.snapshot, site.snapshot.data.models
    trend, with_compute = snapshot.trend(), models[models["compute"] > 0]
    compute = compute_chart(with_compute, trend.scale) if len(with_compute) >= MIN_WITH_COMPUTE else None
    return {"answer": trend, "chart": trend_chart(trend), "compute": compute, "records": records(trend.table[::-1])}


def _gap(site: Site) -> Record:
    gap = site.snapshot.gap()
    turns = records(gap.table.drop_duplicates(["best_model", "group_model"])[::-1])
    return {
        "answer": gap,
        "charts": [gap_chart(gap), lag_chart(gap)],
        "turns": turns,
        "rules": records(gap.sensitivity),
    }


def _correlations(site: Site) -> Record:
    answer = site.snapshot.correlations()
    rows = records(answer.with_index.dropna(subset="spearman").sort_values("spearman", ascending=False))
    return {"answer": answer, "chart": heat_map(answer), "rows": rows}


def question_pages(site: Site) -> Iterator[File]:
    questions: dict[str, tuple[str, Callable[[Site], Record], list[str]]] = {
        "progress": ("Progress", _progress, ["date"]),
        "gap": ("The gap", _gap, ["date", "weights"]),
        "correlations": ("Correlations", _correlations, []),
    }
    for name, (title, ask, facts) in questions.items():
        try:
            values = ask(site)
        except DataError as error:
            lacking = [fact for fact in facts if not has_fact(site.snapshot.data, fact)]
            reason = (
                f"The source gives no {' and no '.join(lacking).replace('date', 'release dates')}."
                if lacking
                else str(error).partition(". ")[0].rstrip(".") + "."
            )
            yield site.page(f"{name}.html", "absent.html", heading=title, reason=reason)
        else:
            yield site.page(f"{name}.html", f"{name}.html", **values)
            yield f"downloads/{name}.csv", values["answer"].to_csv()


def changes_page(site: Site, changes: Diff | None) -> Iterator[File]:
    if changes is None:
        yield site.page("changes.html", "absent.html", heading="Changes", reason="This is the first snapshot.")
        return
    sections = {heading: (len(rows), records(rows.head(MOST_CHANGES))) for heading, rows in changes.sections().items()}
    results = (len(changes.results), records(changes.results.sort_values("change", ascending=False).head(MOST_CHANGES)))
    yield site.page("changes.html", "changes.html", answer=changes, sections=sections, results=results)
    yield "downloads/changes.csv", changes.to_csv()
    yield "downloads/changed-results.csv", to_csv(changes.results)


def method_page(site: Site, validation: Validation | None, refitted: bool) -> Iterator[File]:
    snapshot, results = site.snapshot, site.snapshot.data.model_results.dropna(subset="held_out")
    answers: dict[str, Answer] = {"variants": snapshot.board(all=True), "models": snapshot.board(models=True)}
    answers |= {"benchmarks": Answer(table=snapshot.benchmarks()), "results": Answer(table=snapshot.results())}
    for name, answer in answers.items():
        yield f"downloads/{name}.csv", answer.to_csv()
        yield f"downloads/{name}.json", snapshot.to_json(answer)
    errors = {
        "curve": results["score"] - results["held_out"],
        "average": results["score"] - results.groupby("benchmark")["score"].transform("mean"),
    }
    yield site.page(
        "method.html",
        "method.html",
        fit=fit_sentences(snapshot.summary),
        areas={area: AREAS[area] for area in snapshot.summary.areas},
        rmse={name: float(np.sqrt((error**2).mean())) for name, error in errors.items()},
        held_out=len(results),
        validation=validation,
        measures=records(validation.table) if validation else [],
        fates=snapshot.data.results["fate"].value_counts().to_dict(),
        downloads=list(answers),
        origin=snapshot.data.origin,
        refitted=refitted,
    )
