"""Prediction bands for one model's score, from the errors of held-out predictions."""

from dataclasses import dataclass

import numpy as np

from benchstitch.fitting.noise import Noise
from benchstitch.fitting.types import Floats, Ints
from benchstitch.intervals import percentiles

ROWS_PER_GROUP, MOST_GROUPS = 250, 8


@dataclass(frozen=True)
class Bands:
    """The 5th and 95th percentiles of the error, in standard errors, at several levels of the expected score."""

    noise: Noise
    level: Floats
    low: Floats
    high: Floats

    def around(
        self, expected: Floats, benchmark: Ints, narrowing: Floats | float = 1.0, doubt: Floats | float = 0.0
    ) -> tuple[Floats, Floats]:
        """`doubt` is a further half-width, in standard errors, that is independent of the score's own error."""
        below, above = (
            np.hypot(narrowing * np.interp(expected, self.level, side), doubt)
            for side in (self.low, self.high)
        )
        return self.noise.moved(expected, -below, benchmark), self.noise.moved(expected, above, benchmark)


def learn_bands(score: Floats, held_out: Floats, benchmark: Ints, noise: Noise) -> Bands:
    """Errors are skewed, and differently so near 0 and near 1, so each level has its own percentiles."""
    order = np.argsort(held_out, kind="stable")[: np.isfinite(held_out).sum()]
    error = noise.distance(score, held_out, benchmark)
    groups = np.array_split(order, min(max(len(order) // ROWS_PER_GROUP, 1), MOST_GROUPS))
    low, high = np.array([percentiles(error[group]) for group in groups]).T
    level = np.array([held_out[group].mean() if len(group) else 0.5 for group in groups])
    return Bands(noise, level, np.minimum(low, 0), np.maximum(high, 0))
