"""What mends a thin row, and what shows how thin it is."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from benchstitch.fitting.curves import predict
from benchstitch.fitting.placing import place, place_without_each
from benchstitch.fitting.shrinkage import Family, shrink
from benchstitch.fitting.types import Floats, Ints
from benchstitch.intervals import interval
from benchstitch.pipeline.scoring import Scored
from benchstitch.ranking.effort import NO_SETTING, RUNGS
from benchstitch.ranking.variants import LADDER_ORDER
from benchstitch.snapshot import Yardstick
from benchstitch.tables import DAYS_PER_YEAR

# Priors, in units of the spread of the models. More effort is expected to help a little.
VAGUE_SD, STEP_MEAN, STEP_SD, OFF_LADDER_SD = 3.0, 0.06, 0.15, 0.4
# These say nothing of how hard the model thought, so they are no steps of the ladder.
OFF_LADDER = (NO_SETTING, "unknown")
DEVIATION_KINDS = ("with a setting", "with no thinking", "with no setting")


@dataclass(frozen=True, eq=False)
class Shrunk:
    table: pd.DataFrame  # eci_shrunk and its interval, for each variant
    samples: NDArray[np.float32]
    efforts: pd.DataFrame
    deviations: dict[str, float]


def _rung_design() -> tuple[Floats, NDArray[np.bool_]]:
    """(rungs, effects): each rung's offset from `medium`, and which effects are steps of the ladder."""
    ladder = [rung for rung in RUNGS if rung not in OFF_LADDER]
    steps, base = np.arange(len(ladder) - 1), ladder.index("medium")
    design = np.zeros((len(RUNGS), len(RUNGS) - 1))
    for height, rung in enumerate(ladder):
        design[RUNGS.index(rung), steps] = (steps < height).astype(float) - (steps < base)
    for effect, rung in enumerate(OFF_LADDER, len(steps)):
        design[RUNGS.index(rung), effect] = 1.0
    return design, np.arange(design.shape[1]) < len(steps)


def _effort_steps(variants: pd.DataFrame, offset: Floats, offset_samples: Floats) -> pd.DataFrame:
    """The step from each rung to the next, among those that a model with siblings stands on."""
    with_siblings = variants.loc[variants["model"].duplicated(keep=False), "rung"]
    rungs, counts = np.unique(with_siblings, return_counts=True)
    step = np.diff(offset[rungs])
    low, high = interval(step, np.diff(offset_samples[rungs], axis=0))
    names = pd.array([RUNGS[rung] for rung in rungs], dtype="str")
    columns = {"lower": names[:-1], "higher": names[1:], "step": step, "step_low": low, "step_high": high}
    return pd.DataFrame(columns | {"lower_variants": counts[:-1], "higher_variants": counts[1:]})


def shrunk_estimates(scored: Scored, variants: pd.DataFrame, yardstick: Yardstick, centre: float) -> Shrunk:
    summary, rung = yardstick.summary, variants["rung"].to_numpy()
    spread, (design, is_step) = summary.scale.spread, _rung_design()
    years = (variants["date"] - variants["date"].median()).dt.days / DAYS_PER_YEAR
    # Models that offer settings are another population; left out, that would pass for an effect of effort.
    offers_settings = (variants["effort"] != NO_SETTING).groupby(variants["model"]).transform("any")
    background = [np.ones(len(rung)), years.fillna(0), years.isna(), offers_settings]
    expected_offset = design @ (STEP_MEAN * spread * is_step)
    family = Family(
        model=pd.factorize(variants["model"])[0],
        covariates=np.column_stack([design[rung], variants["pro"], *background]).astype(float),
        effect_sd=spread
        * np.r_[np.where(is_step, STEP_SD, OFF_LADDER_SD), OFF_LADDER_SD, [VAGUE_SD] * len(background)],
        kind=np.select([variants["effort"] == "none", variants["effort"] == NO_SETTING], [1, 2]),
        centre=centre + expected_offset[rung],
        spread=spread,
    )
    start = np.clip(scored.table["eci"].to_numpy(), centre - 3 * spread, centre + 3 * spread)
    posterior = shrink(scored.numbered.scores, yardstick.curves, yardstick.noise, family, start)
    per_draw = scored.samples.shape[1] // max(summary.settings.draws, 1)
    samples, effects = posterior.sample(per_draw, summary.settings.seed)
    low, high = yardstick.interval(posterior.capability, samples)
    variances, effort = posterior.variances, slice(design.shape[1])
    learned = {"model level": variances.level, "shared residual": variances.shared, "own residual": variances.own}
    learned |= {f"variant {kind}": each for kind, each in zip(DEVIATION_KINDS, variances.deviation, strict=False)}
    return Shrunk(
        pd.DataFrame({"eci_shrunk": posterior.capability, "eci_shrunk_low": low, "eci_shrunk_high": high}),
        samples,
        _effort_steps(
            variants,
            expected_offset + design @ posterior.effects[effort],
            expected_offset[:, None] + design @ effects[effort],
        ),
        {name: float(np.sqrt(variance)) for name, variance in learned.items()},
    )


def evidence(scored: Scored, borrowed: NDArray[np.bool_], yardstick: Yardstick) -> tuple[pd.DataFrame, pd.DataFrame]:
    """What each result contributes, by its row's label, and what that adds up to for each variant."""
    scores, curves = scored.numbered.scores, yardstick.curves
    eci, on = scored.table["eci"].to_numpy()[scores.unit], scores.benchmark
    predicted = predict(eci, curves.difficulty[on], curves.slope[on])
    information = yardstick.noise.information(predicted, curves.slope[on], on) + 1e-300
    share = information / np.bincount(scores.unit, information)[scores.unit]
    by_result = {"predicted": predicted, "share": share, "move_without": place_without_each(scores, curves) - eci}
    by_variant = {
        "effective_benchmarks": 1 / np.bincount(scores.unit, share**2),
        "eci_unborrowed": place(scores.select(~borrowed), curves.difficulty, curves.slope, curves.limits),
    }
    return pd.DataFrame(by_result, index=scored.numbered.rows), pd.DataFrame(by_variant)


def ladder_steps(
    scored: Scored, borrowed: NDArray[np.bool_], variants: pd.DataFrame, yardstick: Yardstick
) -> pd.DataFrame:
    """Each variant's step up from the nearest lower rung that shares unborrowed benchmarks, on those alone."""
    scores, curves = scored.numbered.scores.select(~borrowed), yardstick.curves
    ordered = variants.sort_values(LADDER_ORDER)
    # Among variants of one effort, the best measured stands for the rung.
    rungs = ordered.drop_duplicates(["model", "pro", "effort_order"], keep="last")
    ladders = rungs.index.to_series().groupby([rungs["model"], rungs["pro"]])
    cells, lower = scores.unit * scores.benchmarks + scores.benchmark, np.full(scores.units, -1)

    def partners(other: Ints) -> tuple[Ints, NDArray[np.bool_]]:
        wanted = other[scores.unit] * scores.benchmarks + scores.benchmark
        partner = np.searchsorted(cells, wanted).clip(max=len(cells) - 1)
        return partner, cells[partner] == wanted

    for distance in range(1, ladders.size().max()):
        below = ladders.shift(distance, fill_value=-1).reindex(variants.index, fill_value=-1).to_numpy()
        shares = np.bincount(scores.unit, partners(below)[1], scores.units) > 0
        lower = np.where((lower < 0) & shares, below, lower)
    partner, shared = partners(lower)
    higher_scores = scores.select(shared)
    lower_scores = replace(higher_scores, score=scores.score[partner[shared]])
    higher, beneath = (
        place(side, curves.difficulty, curves.slope, curves.limits) for side in (higher_scores, lower_scores)
    )
    return pd.DataFrame(
        {
            "lower_rung": np.where(lower >= 0, variants["variant"].to_numpy()[lower], ""),
            "shared_benchmarks": np.diff(higher_scores.starts),
            "shared_step": higher - beneath,
        }
    ).astype({"lower_rung": "str"})
