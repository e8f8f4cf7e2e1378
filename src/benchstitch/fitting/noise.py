"""How far real scores scatter about their curves."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from benchstitch.fitting.curves import predict
from benchstitch.fitting.types import SCORE_CLIP, Floats, Ints, Parameters, Scores

# A benchmark's scatter leans on the common one as if on this many results of its own.
PRIOR_RESULTS = 3.0
FLOORS = np.geomspace(0.003, 30.0, 25)
MAX_LEVERAGE = 0.95
SMALLEST_SIGMA = 1e-4
_QUANTILES = np.array([NormalDist().inv_cdf((step + 0.5) / 256) for step in range(256)])


@dataclass(frozen=True)
class Noise:
    """At an expected score p the variance is sigma² (4p(1 − p) + floor) / (1 + floor)."""

    sigma: Floats  # (benchmarks,)
    floor: float

    def scatter(self, expected: Floats, benchmark: Ints) -> Floats:
        return self.sigma[benchmark] * np.sqrt(_shape(expected, self.floor))

    def information(self, expected: Floats, slope: Floats, benchmark: Ints) -> Floats:
        """One over the variance of the capability that a single result would give."""
        return (slope * expected * (1 - expected) / self.scatter(expected, benchmark)) ** 2

    def distance(self, score: Floats, expected: Floats, benchmark: Ints) -> Floats:
        """How many of the benchmark's standard errors lie between two scores."""
        return (self._angle(score) - self._angle(expected)) / self._angle_scatter(benchmark)

    def moved(self, score: Floats, distance: Floats, benchmark: Ints) -> Floats:
        """The score at this `distance`, kept between 0 and 1."""
        angle = np.clip(self._angle(score) + distance * self._angle_scatter(benchmark), -np.pi / 2, np.pi / 2)
        return np.asarray(np.clip(0.5 + 0.5 * np.sqrt(1 + self.floor) * np.sin(angle), 0.0, 1.0))

    def outcomes(self, score: Floats, benchmark: Ints) -> Floats:
        """(rows, 256) equally likely scores that each result might have been instead."""
        return np.clip(self.moved(score[:, None], _QUANTILES, benchmark[:, None]), SCORE_CLIP, 1 - SCORE_CLIP)

    def _angle(self, score: Floats) -> Floats:
        """A scale on which the noise has one size everywhere.

        On it, a result that fell near 0 by bad luck is not also taken to be precise.
        """
        return np.asarray(np.arcsin((2 * score - 1) / np.sqrt(1 + self.floor)))

    def _angle_scatter(self, benchmark: Ints) -> Floats:
        return np.asarray(2 * self.sigma[benchmark] / np.sqrt(1 + self.floor))


def _shape(expected: Floats, floor: float) -> Floats:
    return (4 * expected * (1 - expected) + floor) / (1 + floor)


def fitted_scores(scores: Scores, fitted: Parameters) -> Floats:
    on = scores.benchmark
    return predict(fitted.capability[scores.unit], fitted.difficulty[on], fitted.slope[on])


def leverage(scores: Scores, fitted: Parameters) -> Floats:
    """How much of each result's own error the fit has absorbed, through its model and its curve."""
    expected, on = fitted_scores(scores, fitted), scores.benchmark
    weight = (expected * (1 - expected)) ** 2 + 1e-12
    pull = weight * fitted.slope[on] ** 2
    through_model = pull / np.bincount(scores.unit, pull)[scores.unit]
    capability, total = fitted.capability[scores.unit], np.bincount(on, weight)[on]
    spread = weight * (capability - np.bincount(on, weight * capability)[on] / total) ** 2
    through_curve = np.minimum(weight / total + spread / (np.bincount(on, spread)[on] + 1e-12), 1.0)
    return np.asarray(1 - (1 - through_model) * (1 - through_curve)).clip(max=MAX_LEVERAGE)


def measure_noise(scores: Scores, fitted: Parameters) -> Noise:
    """The most likely noise, given the residuals and the freedom that the fit took from them."""
    expected, on = fitted_scores(scores, fitted), scores.benchmark
    squared, freedom = (scores.clipped - expected) ** 2, 1 - leverage(scores, fitted)

    def given(floor: float) -> tuple[float, Noise]:
        # A ratio of sums, so that one stray result near 0 cannot set a whole benchmark's scatter.
        weight = freedom * _shape(expected, floor)
        variance = (np.bincount(on, squared, scores.benchmarks) + PRIOR_RESULTS * squared.sum() / weight.sum()) / (
            np.bincount(on, weight, scores.benchmarks) + PRIOR_RESULTS
        )
        noise = Noise(np.maximum(np.sqrt(variance), SMALLEST_SIGMA), floor)
        modelled = noise.scatter(expected, on) ** 2
        return float(np.sum(freedom * np.log(modelled) + squared / modelled)), noise

    return min((given(float(floor)) for floor in FLOORS), key=lambda option: option[0])[1]


def unseen_error(scores: Scores, fitted: Parameters, noise: Noise) -> Floats:
    """For each unit, the standard error that resampling misses where its residuals happen to be small."""
    expected, on = fitted_scores(scores, fitted), scores.benchmark
    weight = (fitted.slope[on] * expected * (1 - expected)) ** 2 + 1e-12
    missed = noise.scatter(expected, on) ** 2 - (scores.clipped - expected) ** 2
    return np.asarray(np.sqrt(np.bincount(scores.unit, weight * missed).clip(0)) / np.bincount(scores.unit, weight))
