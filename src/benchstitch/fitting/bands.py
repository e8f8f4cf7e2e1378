"""Prediction bands for one model's score, from the errors of held-out predictions."""

from dataclasses import dataclass

import numpy as np

from benchstitch.fitting.noise import Noise
from benchstitch.fitting.types import Floats, Ints
from benchstitch.intervals import percentiles

ROWS_PER_GROUP, MOST_GROUPS = 250, 8
USUAL_DOUBT = 1.0  # the half-width of a confidence band, in standard errors


@dataclass(frozen=True)
class Bands:
    """The 5th and 95th percentiles of the error, in standard errors, at several levels of the expected score."""

    noise: Noise
    level: Floats
    low: Floats
    high: Floats

    def around(
        self,
        expected: Floats,
        benchmark: Ints,
        narrowing: Floats | float = 1.0,
        confidence: tuple[Floats, Floats] | None = None,
    ) -> tuple[Floats, Floats]:
        """The band for one score. It holds the `confidence` band of the mean, where that is given.

        Held-out errors already include the usual doubt about the mean, so only the excess widens it.
        """
        ends = []
        for sign, errors, end in zip((-1, 1), (self.low, self.high), confidence or (expected, expected), strict=True):
            doubt = np.nan_to_num(self.noise.distance(end, expected, benchmark)) ** 2
            usual = (narrowing * np.interp(expected, self.level, errors)) ** 2
            reach = np.sqrt(np.maximum(usual + np.maximum(doubt - USUAL_DOUBT**2, 0), doubt))
            ends.append(self.noise.moved(expected, sign * reach, benchmark))
        return np.minimum(ends[0], expected), np.maximum(ends[1], expected)


def learn_bands(score: Floats, held_out: Floats, benchmark: Ints, noise: Noise) -> Bands:
    """Errors are skewed, and differently so near 0 and near 1, so each level has its own percentiles."""
    order = np.argsort(held_out, kind="stable")[: np.isfinite(held_out).sum()]
    error = noise.distance(score, held_out, benchmark)
    groups = np.array_split(order, min(max(len(order) // ROWS_PER_GROUP, 1), MOST_GROUPS))
    low, high = np.array([percentiles(error[group]) for group in groups]).T
    level = np.array([held_out[group].mean() if len(group) else 0.5 for group in groups])
    return Bands(noise, level, np.minimum(low, 0), np.maximum(high, 0))
