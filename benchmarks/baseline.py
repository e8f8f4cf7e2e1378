"""The plain SciPy solver that the Newton kernel is held to, and timed against."""

import numpy as np
from scipy import sparse
from scipy.optimize import least_squares
from scipy.special import expit

PENALTY = 0.1


class Baseline:
    """θ holds each benchmark's difficulty and slope in turn, then the capabilities. `rows` resamples the table."""

    def __init__(self, scores, pinned, rows=slice(None)):
        self.capability = 2 * scores.benchmarks + scores.unit[rows]
        self.difficulty = 2 * scores.benchmark[rows]
        self.score = scores.clipped[rows]
        place = np.arange(2 * scores.benchmarks + scores.units)
        self.free = place != 2 * pinned + 1
        self.lower = np.where((place < 2 * scores.benchmarks) & (place % 2 == 1), 0.1, -10.0)[self.free]
        self.weight = np.sqrt(PENALTY / self.free.sum())

    def _theta(self, free):
        theta = np.ones(len(self.free))
        theta[self.free] = free
        return theta

    def _terms(self, free):
        theta = self._theta(free)
        slope, gap = theta[self.difficulty + 1], theta[self.capability] - theta[self.difficulty]
        return slope, gap, expit(slope * gap)

    def residuals(self, free):
        return np.concatenate([self._terms(free)[2] - self.score, self.weight * free])

    def jacobian(self, free):
        slope, gap, predicted = self._terms(free)
        rise, count = predicted * (1 - predicted), len(gap)
        values = np.concatenate([rise * slope, -rise * slope, rise * gap])
        columns = np.concatenate([self.capability, self.difficulty, self.difficulty + 1])
        fit = sparse.csr_array((values, (np.tile(np.arange(count), 3), columns)), shape=(count, len(self.free)))
        return sparse.vstack([fit[:, self.free], self.weight * sparse.eye_array(len(free))], format="csr")

    def refit(self, start, jacobian=None, **tolerances):
        """Trust-region reflective with a sparse Jacobian, from a warm start. Returns θ and the objective."""
        begin = np.clip(start[self.free], self.lower, 10.0)
        found = least_squares(self.residuals, begin, jacobian or self.jacobian, (self.lower, 10.0), "trf", **tolerances)
        return self._theta(found.x), 2 * found.cost

    def converge(self, start):
        """All the way, with exact steps."""
        return self.refit(start, lambda free: self.jacobian(free).toarray(), ftol=1e-15, xtol=1e-15, gtol=1e-13)
