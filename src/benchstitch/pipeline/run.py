"""One whole build, from tables to a snapshot."""

import datetime

import msgspec
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from benchstitch.fitting.noise import measure_noise
from benchstitch.fitting.threads import one_blas_thread
from benchstitch.pipeline import boards
from benchstitch.pipeline.cautions import agreement, cautions
from benchstitch.pipeline.pooling import Pooled, pool, usable_rows
from benchstitch.pipeline.scoring import coverage_columns, samples_per_draw, score_units
from benchstitch.pipeline.thin_evidence import evidence, shrunk_estimates
from benchstitch.progress import SILENT, Progress
from benchstitch.ranking import coverage
from benchstitch.ranking.line_up import is_new, representatives
from benchstitch.ranking.ranks import rank_table
from benchstitch.ranking.selection import BORROWED, COUNTED, USED, select_for_variants
from benchstitch.ranking.variants import describe_models, describe_variants, joined, variant_ids, variant_names
from benchstitch.settings import Settings
from benchstitch.snapshot import GENERAL, METHOD_VERSION, SnapshotData, Summary, Yardstick
from benchstitch.tables import Tables


def newest_release(tables: Tables) -> datetime.date | None:
    """The release date of the newest model that has a result."""
    with_results = tables.results.loc[tables.results["reason"] == "", "version"]
    newest = tables.versions.loc[tables.versions["version"].isin(with_results), "date"].max()
    return None if pd.isna(newest) else newest.date()


def _versions(tables: Tables, rows: pd.DataFrame) -> pd.DataFrame:
    """The versions that have a usable result, each with its variant."""
    versions = tables.versions[tables.versions["version"].isin(rows["version"])].reset_index(drop=True)
    if tables.already_pooled:
        return versions.assign(variant=versions["model"])
    return versions.assign(variant=variant_ids(versions))


def _benchmark_table(tables: Tables, rows: pd.DataFrame, pooled: Pooled, sigma: np.ndarray) -> pd.DataFrame:
    scores, fitted = pooled.numbered.scores, pooled.fit.estimate
    capability = pd.Series(fitted.capability[scores.unit]).groupby(scores.benchmark)
    raw = rows.groupby("benchmark")["raw"].agg(["min", "max"]).reindex(pooled.numbered.benchmarks)
    table = pd.DataFrame({"benchmark": pooled.numbered.benchmarks}).assign(
        difficulty=fitted.difficulty,
        slope=fitted.slope,
        models=capability.size(),
        sigma=sigma,
        raw_min=raw["min"].to_numpy(),
        raw_max=raw["max"].to_numpy(),
        eci_min=capability.min(),
        eci_max=capability.max(),
    )
    if pooled.fit.sigma is not None:
        table["posterior_sigma"] = pooled.fit.sigma
    return table.merge(tables.benchmarks, how="left")


def _model_table(pooled: Pooled, facts: pd.DataFrame) -> pd.DataFrame:
    fit, names = pooled.fit, pooled.numbered.units
    anchor, eci = names.isin([name for name, _ in pooled.scale.anchors]), fit.estimate.capability
    table = pd.DataFrame({"model": names}).assign(
        eci=eci,
        eci_low=np.where(anchor, np.nan, np.minimum(fit.capability_low, eci)),
        eci_high=np.where(anchor, np.nan, np.maximum(fit.capability_high, eci)),
        benchmarks=np.diff(pooled.numbered.scores.starts),
        anchor=anchor,
    )
    return table.join(rank_table(table["eci"], fit.draws.capability.T)).join(facts, on="model")


def _result_table(tables: Tables, rows: pd.DataFrame, by_result: pd.DataFrame) -> pd.DataFrame:
    """Every raw row with its fate."""
    results = tables.results.join(rows[["model", "variant", "score", "model_use", "variant_use"]]).join(by_result)
    reason = results.pop("reason")
    results = results.fillna({"model": "", "variant": "", "model_use": reason, "variant_use": reason})
    used = (results["model_use"] == USED) | results["variant_use"].isin(COUNTED)
    return results.assign(fate=results["variant_use"].mask(used, USED))


def _offsets(samples: NDArray[np.float32], estimate: pd.Series, per_draw: int, spread: float) -> NDArray[np.float16]:
    return np.asarray((samples[:, ::per_draw] - estimate.to_numpy(np.float32)[:, None]) / spread, np.float16)


@one_blas_thread()
def run(
    tables: Tables, settings: Settings, date: datetime.date, progress: Progress = SILENT, *, with_domains: bool = True
) -> SnapshotData:
    rows = usable_rows(tables)
    pooled = pool(tables, rows, settings, progress)
    fit, noise = pooled.fit, measure_noise(pooled.numbered.scores, pooled.fit.estimate)
    benchmarks = _benchmark_table(tables, rows, pooled, noise.sigma)
    versions = _versions(tables, rows)
    facts = describe_models(versions)
    facts = facts.assign(new=is_new(facts["date"], date), own=rows.groupby("model")["own"].any())
    models = _model_table(pooled, facts)
    summary = Summary(
        date=date,
        settings=settings,
        method_version=METHOD_VERSION,
        scale=pooled.scale,
        from_epoch=tables.from_epoch,
        already_pooled=tables.already_pooled,
        areas=coverage.required_areas(benchmarks, from_epoch=tables.from_epoch),
        noise_floor=noise.floor,
        diagnostics={name: float(value) for name, value in fit.diagnostics.items()},
        shrinkage={},
        agreement=agreement(tables.published, models) if pooled.scale.name == "ECI" else None,
        notes=(*tables.notes, *cautions(tables, rows, pooled)),
    )
    curve_draws = (fit.draws.difficulty.astype(np.float32), fit.draws.slope.astype(np.float32))
    yardstick = Yardstick(summary, benchmarks, *curve_draws)

    progress.step("Scoring variants", 0, None)
    rows["variant"] = rows["version"].map(versions.set_index("version")["variant"])
    described = describe_variants(versions, pooled=tables.already_pooled)
    use, receiver = select_for_variants(rows, described, tables.benchmarks, pooled.numbered.benchmarks)
    rows = rows.assign(
        model_use=pooled.use, variant_use=use, variant=rows["variant"].map(receiver).fillna(rows["variant"])
    )
    counted = rows[use.isin(COUNTED)]
    scored = score_units(counted, "variant", yardstick)
    ids, per_draw = scored.numbered.units, samples_per_draw(len(scored.table))
    described = described.loc[ids].drop(columns=["lends", "may_receive"])
    described = described.assign(
        name=variant_names(described),
        folded=joined(receiver.index.to_series(), receiver).reindex(ids, fill_value=""),
    ).join(facts, on="model")
    described["own"] = counted.groupby("variant")["own"].any()
    by_result, by_variant = evidence(scored, (use[scored.numbered.rows] == BORROWED).to_numpy(), yardstick)
    variants = scored.table.join([described.reset_index(drop=True), coverage_columns(scored, yardstick), by_variant])
    shrunk = shrunk_estimates(scored, variants, yardstick, float(models["eci"].mean()))
    variants = variants.join(shrunk.table).assign(
        borrowed=boards.count_borrowed(scored, counted),
        disagrees=lambda v: (v["eci_low"] > v["eci_shrunk_high"]) | (v["eci_high"] < v["eci_shrunk_low"]),
        representative=representatives(variants, variants["ranked"]),
        representative_strict=representatives(variants, variants["ranked_strict"]),
    )

    ranks = [
        boards.variant_ranks(
            variants, by, samples, variants[f"ranked{suffix}"], variants[f"representative{suffix}"]
        ).assign(domain=GENERAL, coverage=rule, estimate=estimate)
        for rule, suffix in (("plain", ""), ("strict", "_strict"))
        for estimate, by, samples in (("own", "eci", scored.samples), ("shrunk", "eci_shrunk", shrunk.samples))
    ]
    domain_tables = [scored.table.head(0).assign(ranked=False, borrowed=0, representative=False, domain=GENERAL)]
    members = coverage.domains(benchmarks) if with_domains else {}
    for done, (domain, names) in enumerate(members.items()):
        progress.step("Ranking domains", done, len(members))
        if len(names) >= boards.LISTED and (board := boards.subset_board(counted, variants, names, yardstick, per_draw)):
            domain_tables.append(board[0].assign(domain=domain))
            ranks.append(board[1].assign(domain=domain, coverage="plain", estimate="own"))

    return SnapshotData(
        msgspec.structs.replace(summary, shrinkage=shrunk.deviations),
        benchmarks,
        *curve_draws,
        results=_result_table(tables, rows, by_result),
        versions=versions,
        models=models,
        variants=variants,
        domains=pd.concat(domain_tables, ignore_index=True),
        ranks=pd.concat(ranks, ignore_index=True),
        efforts=shrunk.efforts,
        capability_draws=np.ascontiguousarray(fit.draws.capability.T, np.float32),
        own_offsets=_offsets(scored.samples, variants["eci"], per_draw, pooled.scale.spread),
        shrunk_offsets=_offsets(shrunk.samples, variants["eci_shrunk"], per_draw, pooled.scale.spread),
    )
