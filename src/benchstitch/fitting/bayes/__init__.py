"""The Bayesian pooled fit: Beta-distributed scores around the same curves, sampled by nutpie."""

from benchstitch.fitting.bayes.eligibility import eligible_rows
from benchstitch.fitting.bayes.fit import NoiselessBenchmarkError, fit_bayes
from benchstitch.fitting.bayes.sampler import require_sampler

__all__ = ["NoiselessBenchmarkError", "eligible_rows", "fit_bayes", "require_sampler"]
