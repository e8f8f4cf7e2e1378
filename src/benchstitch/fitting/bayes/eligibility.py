"""Which scores enter the Bayesian fit."""

import numpy as np
from numpy.typing import NDArray

from benchstitch.fitting.types import Scores

INFORMATIVE_RANGE = (0.1, 0.9)
LEAST_INFORMATIVE_SCORES = 4
LEAST_BENCHMARK_SCORES = 4


def eligible_rows(scores: Scores) -> NDArray[np.bool_]:
    """The rows of models with 4 scores within [0.1, 0.9], on benchmarks with 4 scores of such models.

    Dropping a benchmark can leave a model short, and so on, so the rules repeat until both hold.
    """
    low, high = INFORMATIVE_RANGE
    informative = (scores.score >= low) & (scores.score <= high)
    rows = np.ones(len(scores.score), dtype=bool)
    while True:
        by_model = np.bincount(scores.unit[rows & informative], minlength=scores.units)
        by_benchmark = np.bincount(scores.benchmark[rows], minlength=scores.benchmarks)
        kept = rows & (by_model[scores.unit] >= LEAST_INFORMATIVE_SCORES)
        kept &= by_benchmark[scores.benchmark] >= LEAST_BENCHMARK_SCORES
        if np.array_equal(kept, rows):
            return rows
        rows = kept
