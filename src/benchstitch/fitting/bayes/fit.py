"""Sample until the diagnostics pass, then summarise on the published scale."""

from dataclasses import replace
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from benchstitch.errors import FitError
from benchstitch.fitting.bayes.density import Observations, curves_and_sigma
from benchstitch.fitting.bayes.diagnostics import r_hat_and_ess
from benchstitch.fitting.bayes.sampler import Plan, Run, require_sampler, sample
from benchstitch.fitting.bayes.start import first_guess
from benchstitch.fitting.bayes.whitening import whiten
from benchstitch.fitting.types import Floats, Parameters, PooledFit, Scale, Scores
from benchstitch.progress import Progress

LARGEST_R_HAT = 1.01
LEAST_ESS = 400
MOST_RUNS = 5

_PILOT = Plan(chains=2, warm_up=60, length=30, target_accept=0.8, max_depth=5)
_FIRST_RUN = Plan(chains=4, warm_up=150, length=1000, target_accept=0.85)


def fit_bayes(scores: Scores, scale: Scale, *, draws: int, seed: int, progress: Progress) -> PooledFit:
    """The posterior mean and `draws` evenly spaced draws, from scores that `eligible_rows` has passed."""
    require_sampler()
    seeds = np.random.default_rng(seed)
    data, guess = first_guess(scores)

    def run_from(points: Floats, plan: Plan, stage: str) -> Run:
        return sample(data, whiten(points, data), plan, seeds, partial(progress.step, stage))

    plan = replace(_FIRST_RUN, length=max(_FIRST_RUN.length, 2 * -(-draws // (2 * _FIRST_RUN.chains))))
    # The sampler magnifies the last bit of a matrix product, which depends on BLAS's thread count.
    with threadpool_limits(1, user_api="blas"):
        run = run_from(guess[None], _PILOT, "Finding the posterior")
        for number in range(1, MOST_RUNS + 1):
            run = run_from(run.points, plan, "Sampling the posterior")
            posterior, sigma = _published(run.points, data, scale)
            diagnostics = _diagnose(posterior, sigma, scale, plan.chains)
            if (
                not run.divergences
                and diagnostics["r_hat"] <= LARGEST_R_HAT
                and diagnostics["ess_bulk"] >= LEAST_ESS
            ):
                diagnostics |= {"divergences": run.divergences, "posterior_draws": len(sigma), "runs": number}
                return _summarise(posterior, sigma, draws, diagnostics)
            if run.divergences:
                plan = replace(plan, target_accept=1 - (1 - plan.target_accept) / 3)
            else:
                plan = replace(plan, length=2 * plan.length)
    raise FitError("The Bayesian fit did not converge.")


def _published(points: Floats, data: Observations, scale: Scale) -> tuple[Parameters, Floats]:
    fitted, sigma = curves_and_sigma(points, data)
    return scale.apply(fitted), sigma


def _diagnose(posterior: Parameters, sigma: Floats, scale: Scale, chains: int) -> dict[str, float]:
    free = np.delete(posterior.capability, [unit for unit, _ in scale.anchors], axis=1)
    published = np.hstack([free, posterior.difficulty, posterior.slope, sigma])
    r_hat, ess = r_hat_and_ess(published.reshape(chains, -1, published.shape[1]))
    return {"r_hat": float(r_hat.max()), "ess_bulk": float(ess.min())}


def _summarise(posterior: Parameters, sigma: Floats, draws: int, diagnostics: dict[str, float]) -> PooledFit:
    parts = posterior.capability, posterior.difficulty, posterior.slope
    kept = np.linspace(0, len(sigma), draws, endpoint=False).astype(np.int64)
    low, high = np.percentile(posterior.capability, [5, 95], axis=0)
    return PooledFit(
        estimate=Parameters(*(part.mean(axis=0) for part in parts)),
        draws=Parameters(*(part[kept] for part in parts)),
        capability_low=low,
        capability_high=high,
        sigma=sigma.mean(axis=0),
        diagnostics=diagnostics,
    )
