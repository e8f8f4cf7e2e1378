"""A simulation on the snapshot's own design: who took what stays, and the scores are drawn from a known truth."""

import numpy as np
import pandas as pd

from benchstitch.analysis.validation.refitting import refit_all
from benchstitch.errors import DataError, FitError
from benchstitch.fitting.curves import predict
from benchstitch.numbering import number
from benchstitch.snapshot import SnapshotData
from benchstitch.tables import to_fraction

DRAWS = 100
COUNTS = {
    "1 result": (1, 1),
    "2 results": (2, 2),
    "3 results": (3, 3),
    "4–7 results": (4, 7),
    "8+ results": (8, np.inf),
}


def simulate_results(data: SnapshotData, stream: np.random.Generator) -> tuple[pd.DataFrame, pd.Series]:
    """New scores for the variants' results, and each variant's true capability.

    The truth is one of the stored shrunk samples. Scores scatter as Beta variables, which is not the
    shape that our intervals assume, and siblings share part of their luck on a benchmark.
    """
    from scipy.special import betaincinv, ndtr  # slow to import

    variants, learned = data.variants, data.summary.shrinkage
    numbered = number(data.variant_results, "variant", data.benchmarks["benchmark"])
    rows, unit, on = data.variant_results.loc[numbered.rows], numbered.scores.unit, numbered.scores.benchmark
    samples = data.variant_samples(np.arange(len(variants)), "shrunk")
    truth = (
        samples[:, stream.integers(samples.shape[1])] if samples.size else variants["eci_shrunk"].to_numpy()
    )
    expected = np.clip(
        predict(truth[unit], data.curves.difficulty[on], data.curves.slope[on]), 1e-4, 1 - 1e-4
    )
    cell = rows.groupby(["model", "benchmark"]).ngroup().to_numpy()
    shared, own = learned["shared residual"], learned["own residual"]
    luck = (
        shared * stream.standard_normal(len(cell))[cell] + own * stream.standard_normal(len(cell))
    ) / np.hypot(shared, own)
    concentration = np.maximum(1 / (4 * data.noise.sigma[on] ** 2) - 1, 1.0)
    score = betaincinv(expected * concentration, (1 - expected) * concentration, ndtr(luck))
    benchmarks = data.benchmarks.iloc[on]
    rows = rows.assign(raw=to_fraction(score, benchmarks) / benchmarks["scale"].to_numpy())
    if not data.summary.already_pooled:
        rows["version"] = rows["variant"]
    return rows, pd.Series(truth, variants["variant"])


def coverage(data: SnapshotData, stream: np.random.Generator, draws: int = DRAWS) -> pd.DataFrame:
    """One simulation: for each variant, its count of results and whether each interval holds its truth."""
    results, truth = simulate_results(data, stream)
    seed = int(stream.integers(2**32))
    try:
        plain, ours = (
            refit_all(data, results, draws=draws, seed=seed, intervals=kind) for kind in ("resample", "noise")
        )
    except (DataError, FitError):
        return pd.DataFrame()
    true = ours.variants["variant"].map(truth)

    def holds(fitted: SnapshotData, name: str) -> pd.Series:
        return true.between(fitted.variants[f"{name}_low"], fitted.variants[f"{name}_high"])

    columns = {
        "resample": holds(plain, "eci"),
        "noise": holds(ours, "eci"),
        "shrunk": holds(ours, "eci_shrunk"),
    }
    return pd.DataFrame(columns).assign(results=ours.variants["benchmarks"])
