"""A linear map under which the posterior is close to a standard normal.

Given the other (*shared*) coordinates, capabilities are independent, so their block of the Hessian is
diagonal. The map keeps that shape, and costs time and memory in proportion to models × benchmarks.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchstitch.fitting.bayes.density import Observations, log_density, split
from benchstitch.fitting.bayes.special import kernel
from benchstitch.fitting.types import Floats

_STEP = 1e-6
_PROBES = 20
# No direction is taken to be wider than 2 logits, however flat the density is where it was measured.
_LEAST_CURVATURE = 0.25


class Whitening(NamedTuple):
    """point = centre + (spread × white[:models], then zeros) + white[models:] @ directions."""

    centre: Floats
    spread: Floats  # (models,)
    # (shared, coordinates). Any matrix is a valid map, and single precision keeps this one in the cache.
    directions: NDArray[np.float32]

    def points(self, white: Floats) -> Floats:
        """The points for white coordinates (..., coordinates)."""
        models = len(self.spread)
        points = self.centre + white[..., models:] @ self.directions
        points[..., :models] += self.spread * white[..., :models]
        return points


def _curvature(points: Floats, data: Observations) -> tuple[Floats, Floats]:
    """Minus the mean Hessian at these points: the capabilities' diagonal, and the shared rows."""
    size = points.shape[1]
    models = len(split(points[0], len(data.pivot))[0])
    # One step moves every capability at once; each of the others moves one shared coordinate.
    steps = _STEP * np.vstack([np.arange(size) < models, np.eye(size - models, size, models)])
    change = np.zeros_like(steps)
    for point in points:
        change += log_density(point, data)[1]
        for row, moved in zip(change, point + steps, strict=True):
            row -= log_density(moved, data)[1]
    change /= _STEP * len(points)
    return change[0, :models], change[1:]


def whiten(points: Floats, data: Observations) -> Whitening:
    """The map for the region that these points (draws, coordinates) come from."""
    diagonal, shared_rows = _curvature(points[:: max(1, len(points) // _PROBES)], data)
    models = len(diagonal)
    diagonal = np.maximum(np.abs(diagonal), _LEAST_CURVATURE)
    coupling = shared_rows[:, :models]
    response = -coupling / diagonal  # how capabilities follow each shared coordinate
    # Principal axes, so that the sampler's own scaling of each axis can mend what the Hessian misjudges.
    values, vectors = np.linalg.eigh(shared_rows[:, models:] + response @ coupling.T)
    axes = (vectors / np.sqrt(np.maximum(np.abs(values), _LEAST_CURVATURE))).T
    directions = np.ascontiguousarray(np.hstack([axes @ response, axes]), dtype=np.float32)
    return Whitening(points.mean(axis=0), diagonal**-0.5, directions)


@kernel
def white_log_density(white: Floats, whitening: Whitening, data: Observations) -> tuple[float, Floats]:
    """`log_density` and its gradient in white coordinates."""
    centre, spread, directions = whitening
    models, size = len(spread), len(centre)
    point = centre.copy()
    for model in range(models):
        point[model] += spread[model] * white[model]
    for axis in range(size - models):
        length = white[models + axis]
        for index in range(size):
            point[index] += length * directions[axis, index]

    value, gradient = log_density(point, data)

    white_gradient = np.empty(size)
    for model in range(models):
        white_gradient[model] = spread[model] * gradient[model]
    for axis in range(size - models):
        total = 0.0
        for index in range(size):
            total += gradient[index] * directions[axis, index]
        white_gradient[models + axis] = total
    return value, white_gradient
