"""One whole build, from tables to a snapshot."""

import datetime

import msgspec
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from benchstitch.fitting.noise import Noise, measure_noise, unseen_error
from benchstitch.fitting.threads import one_blas_thread
from benchstitch.pipeline import boards
from benchstitch.pipeline.cautions import agreement, cautions
from benchstitch.pipeline.pooling import Pooled, pool, usable_rows
from benchstitch.pipeline.refits import held_out_predictions
from benchstitch.pipeline.scoring import samples_per_draw
from benchstitch.pipeline.variants import score_variants
from benchstitch.progress import SILENT, Progress
from benchstitch.ranking import coverage
from benchstitch.ranking.line_up import is_new
from benchstitch.ranking.ranks import rank_table
from benchstitch.ranking.selection import COUNTED, USED
from benchstitch.ranking.variants import describe_models, variant_ids
from benchstitch.settings import Settings
from benchstitch.snapshot import METHOD_VERSION, SnapshotData, Summary, Yardstick
from benchstitch.tables import Tables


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


def _anchor_errors(pooled: Pooled, noise: Noise, settings: Settings) -> tuple[float, ...]:
    if (settings.method, settings.intervals) != ("least-squares", "noise"):
        return ()
    errors = pd.Series(unseen_error(pooled.numbered.scores, pooled.fit.estimate, noise), pooled.numbered.units)
    return tuple(float(errors[name]) for name, _ in pooled.scale.anchors)


def _result_table(tables: Tables, rows: pd.DataFrame) -> pd.DataFrame:
    """Every raw row with its fate."""
    results = tables.results.join(rows[rows.columns.difference(tables.results.columns, sort=False)])
    reason = results.pop("reason")
    results = results.fillna({"model": "", "variant": "", "model_use": reason, "variant_use": reason})
    used = (results["model_use"] == USED) | results["variant_use"].isin(COUNTED)
    return results.assign(fate=results["variant_use"].mask(used, USED))


def _offsets(samples: NDArray[np.float32], estimate: pd.Series, per_draw: int, spread: float) -> NDArray[np.float16]:
    return np.asarray((samples[:, ::per_draw] - estimate.to_numpy(np.float32)[:, None]) / spread, np.float16)


@one_blas_thread()
def run(tables: Tables, settings: Settings, date: datetime.date, progress: Progress = SILENT) -> SnapshotData:
    rows = usable_rows(tables)
    pooled = pool(tables, rows, settings, progress)
    fit, noise = pooled.fit, measure_noise(pooled.numbered.scores, pooled.fit.estimate)
    if fit.sigma is not None:
        noise = Noise(fit.sigma, noise.floor)
    benchmarks = _benchmark_table(tables, rows, pooled, noise.sigma)
    versions = _versions(tables, rows)
    facts = describe_models(versions)
    facts = facts.assign(
        new=is_new(facts["date"], date),
        own=versions.groupby("model")["own"].all(),
        own_results=(rows["own"] & (pooled.use == USED)).groupby(rows["model"]).sum(),
    )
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
        anchor_errors=_anchor_errors(pooled, noise, settings),
        diagnostics={name: float(value) for name, value in fit.diagnostics.items()},
        shrinkage={},
        agreement=agreement(tables.published, models) if pooled.scale.name == "ECI" else None,
        notes=(*tables.notes, *cautions(tables, rows, pooled)),
    )
    curve_draws = (fit.draws.difficulty.astype(np.float32), fit.draws.slope.astype(np.float32))
    yardstick = Yardstick(summary, benchmarks, *curve_draws)

    progress.step("Scoring variants", 0, None)
    scored = score_variants(rows, versions, facts, tables.benchmarks, yardstick, float(models["eci"].mean()))
    variants, per_draw, spread = scored.table, samples_per_draw(len(scored.table)), pooled.scale.spread
    domains, domain_ranks = boards.domain_boards(scored.rows, variants, yardstick, progress)
    held_out = pd.Series(held_out_predictions(pooled.numbered, summary), index=pooled.numbered.rows)
    results = _result_table(tables, scored.rows.assign(model_use=pooled.use, held_out=held_out))
    return SnapshotData(
        msgspec.structs.replace(summary, shrinkage=scored.shrunk.deviations),
        benchmarks,
        *curve_draws,
        load_results=lambda: results,
        versions=versions,
        models=models,
        variants=variants,
        domains=domains,
        ranks=pd.concat(
            [*boards.general_ranks(variants, {"own": scored.samples, "shrunk": scored.shrunk.samples}), *domain_ranks],
            ignore_index=True,
        ),
        efforts=scored.shrunk.efforts,
        capability_draws=np.ascontiguousarray(fit.draws.capability.T, np.float32),
        own_offsets=_offsets(scored.samples, variants["eci"], per_draw, spread),
        shrunk_offsets=_offsets(scored.shrunk.samples, variants["eci_shrunk"], per_draw, spread),
    )
