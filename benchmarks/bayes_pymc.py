"""The Bayesian model in PyMC's own NUTS, as the baseline for `bayes.py`, which runs this file.

It needs only PyMC, in an environment of its own. It reads arrays from a file and prints one line of JSON.
"""

import argparse
import json
import os
import time

import arviz
import numpy as np
import pymc as pm
from pymc.distributions.transforms import ZeroSumTransform

CHAINS = 4
TARGET_ACCEPT = 0.95


def build_model(unit, benchmark, score):
    models, benchmarks = int(unit.max()) + 1, int(benchmark.max()) + 1
    with pm.Model() as model:
        slope_scale = pm.LogNormal("slope_scale", np.log(0.5), 0.5)
        sigma_scale = pm.LogNormal("sigma_scale", np.log(0.5), 0.5)
        sigma_median = pm.LogNormal("sigma_median", np.log(0.1), 0.5)
        capability = pm.Uniform("capability", -50, 50, shape=models)
        difficulty = pm.Flat("difficulty", shape=benchmarks, default_transform=ZeroSumTransform([-1]))
        pm.Potential("bounds", pm.math.switch(abs(difficulty) <= 50, 0, -np.inf))
        spread = slope_scale * np.sqrt(benchmarks / (benchmarks - 1))
        slope = pm.math.exp(pm.ZeroSumNormal("log_slope", spread, shape=benchmarks))
        noise = pm.LogNormal.dist(pm.math.log(sigma_median), sigma_scale)
        sigma = pm.Truncated("sigma", noise, lower=0, upper=0.5, shape=benchmarks)
        mean = pm.math.sigmoid(slope[benchmark] * (capability[unit] - difficulty[benchmark]))
        mean = pm.math.clip(mean, 1e-6, 1 - 1e-6)
        precision = (1 / (4 * sigma**2) - 1)[benchmark]
        pm.Beta("score", mean * precision, (1 - mean) * precision, observed=score)
    return model


def sample(model, tune, draws, seed, chains=CHAINS):
    return pm.sample(
        draws,
        tune=tune,
        chains=chains,
        cores=min(chains, os.cpu_count()),
        target_accept=TARGET_ACCEPT,
        nuts_sampler="pymc",
        # The default jitter would start capabilities up to 23 logits away, and only slow the baseline.
        init="adapt_diag",
        random_seed=seed,
        model=model,
        progressbar=False,
        compute_convergence_checks=False,
    )


def summarise(trace, anchor_units, anchor_values):
    """Diagnostics over the same anchored quantities that benchstitch checks."""
    capability, difficulty, log_slope, sigma = (
        trace.posterior[name].to_numpy() for name in ("capability", "difficulty", "log_slope", "sigma")
    )
    factor = np.diff(anchor_values) / np.diff(capability[..., anchor_units])
    offset = anchor_values[0] - factor * capability[..., anchor_units[:1]]
    capability = offset + factor * capability
    free = np.delete(capability, anchor_units, axis=-1)
    published = np.concatenate([free, offset + factor * difficulty, np.exp(log_slope) / factor, sigma], axis=-1)
    columns = np.moveaxis(published, -1, 0)
    return {
        "r_hat": float(np.max([arviz.rhat(column) for column in columns])),
        "ess_bulk": float(np.min([arviz.ess(column) for column in columns])),
        "divergences": int(trace.sample_stats["diverging"].sum()),
        "capability": capability.mean(axis=(0, 1)).tolist(),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("arrays")
    parser.add_argument("--tune", type=int, required=True)
    parser.add_argument("--draws", type=int, required=True)
    options = parser.parse_args()
    arrays = np.load(options.arrays)
    model = build_model(arrays["unit"], arrays["benchmark"], arrays["score"])
    sample(model, tune=1, draws=1, seed=0, chains=1)  # fills the cache of compiled code
    started = time.perf_counter()
    trace = sample(model, options.tune, options.draws, seed=0)
    seconds = time.perf_counter() - started
    summary = summarise(trace, arrays["anchor_units"], arrays["anchor_values"])
    print(json.dumps({"version": pm.__version__, "seconds": seconds, **summary}))


if __name__ == "__main__":
    main()
