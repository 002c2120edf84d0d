"""Bias and coverage of 95% intervals, on seeded synthetic data shaped like the Swedish heart failure study.

Usage: python benchmarks/multilevel_coverage.py [--sets 200] [--method laplace] [--chains 4] [--draws 1000]
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from vladdb.statistics.matrices import Floats
from vladdb.statistics.multilevel import laplace, mcmc
from vladdb.statistics.multilevel.counts import Counts

HOSPITALS, WARDS, CASES = 71, 565, 36_943
VARIANCES = np.array([0.013, 0.170])
# The intercept, risk deciles 2 to 10, and three groups of sex and origin. The last is the one reported.
COEFFICIENTS = np.array([-4.3, 0.55, 0.9, 1.2, 1.45, 1.7, 2.0, 2.2, 2.5, 3.1, -0.1, 0.0, 0.17])
GROUP_SHARES = np.array([0.34, 0.07, 0.08, 0.51])
QUANTITIES = ("hospital variance", "ward variance", "hospital ICC", "ward ICC", "log odds ratio")


@dataclass(frozen=True)
class Estimates:
    """Each array has a row for each quantity or unit: its lower limit, estimate and upper limit."""

    quantities: Floats
    residuals: tuple[Floats, ...]
    converged: bool


def simulate(seed: int) -> tuple[Counts, tuple[Floats, Floats]]:
    """A data set, and the true residuals of its hospitals and wards."""
    rng = np.random.default_rng(seed)
    hospital = np.append(np.arange(HOSPITALS), rng.integers(HOSPITALS, size=WARDS - HOSPITALS))
    volume = rng.lognormal(sigma=1.4, size=WARDS)
    sizes = 1 + rng.multinomial(CASES - WARDS, volume / volume.sum())
    cases = rng.multinomial(sizes, np.tile(GROUP_SHARES / 10, 10))
    ward, pattern = np.nonzero(cases)
    x = np.column_stack([np.ones(len(ward)), np.eye(10)[pattern // 4, 1:], np.eye(4)[pattern % 4, 1:]])
    hospital_sd, ward_sd = np.sqrt(VARIANCES)
    outer, inner = rng.normal(0, hospital_sd, HOSPITALS), rng.normal(0, ward_sd, WARDS)
    events = rng.binomial(cases[ward, pattern], 1 / (1 + np.exp(-x @ COEFFICIENTS - (outer[hospital] + inner)[ward])))
    return Counts(x, cases[ward, pattern].astype(float), events.astype(float), (hospital[ward], ward)), (outer, inner)


def with_icc(variances: Floats) -> Floats:
    shared = np.cumsum(variances, axis=-1)
    return np.concatenate([variances, shared / (shared[..., -1:] + np.pi**2 / 3)], axis=-1)


def by_laplace(counts: Counts, seed: int) -> Estimates:
    fit = laplace.fit(counts)
    lower, upper = np.quantile(with_icc(fit.variance_draws(seed)), [0.025, 0.975], axis=0)
    coefficient = laplace.wald(fit.coefficients, np.sqrt(fit.covariance.diagonal()))[-1]
    quantities = np.vstack([np.column_stack([lower, with_icc(fit.variances), upper]), coefficient])
    return Estimates(quantities, tuple(map(laplace.wald, fit.residuals, fit.residual_errors())), fit.converged)


def by_mcmc(counts: Counts, seed: int, chains: int, draws: int) -> Estimates:
    posterior = mcmc.sample(counts, laplace.fit(counts), chains=chains, draws=draws, seed=seed)
    values = np.column_stack([with_icc(posterior.variances), posterior.coefficients[:, -1]])
    converged = posterior.r_hat.max() <= 1.01 and posterior.effective_draws.min() >= 400
    return Estimates(np.quantile(values, mcmc.QUANTILES, axis=0).T, posterior.residuals, bool(converged))


def report(method: str, estimate: Callable[[Counts, int], Estimates], sets: int) -> None:
    data = [simulate(seed) for seed in range(sets)]
    # Seeds apart from the data's, so that the two streams are unrelated.
    fits = [estimate(counts, sets + seed) for seed, (counts, _) in enumerate(data)]
    zeros = sum(fit.quantities[0, 1] == 0 for fit in fits)
    print(
        f"\n{method}: {sets} data sets, {sum(fit.converged for fit in fits)} converged, {zeros} at no hospital variance"
    )
    print(f"{'':18}{'truth':>8}{'bias':>9}{'(its se)':>10}{'coverage':>10}{'too low':>9}{'too high':>9}")
    truths = np.append(with_icc(VARIANCES), COEFFICIENTS[-1])
    for index, (name, truth) in enumerate(zip(QUANTITIES, truths, strict=True)):
        ends = np.array([fit.quantities[index] for fit in fits])
        bias, error = ends[:, 1].mean() - truth, ends[:, 1].std() / np.sqrt(sets)
        print(f"{name:18}{truth:8.4f}{bias:+9.4f}{error:10.4f}{coverage(ends, truth)}")
    for level, name in enumerate(("hospital residuals", "ward residuals")):
        ends = np.vstack([fit.residuals[level] for fit in fits])
        print(f"{name:45}{coverage(ends, np.concatenate([residuals[level] for _, residuals in data]))}", flush=True)


def coverage(ends: Floats, truth: Floats) -> str:
    low, high = np.mean(ends[:, 2] < truth), np.mean(ends[:, 0] > truth)
    return f"{1 - low - high:10.1%}{low:9.1%}{high:9.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=int, default=200, help="data sets to simulate")
    parser.add_argument("--method", choices=["laplace", "mcmc"], help="only this method")
    parser.add_argument("--chains", type=int, default=4, help="MCMC chains")
    parser.add_argument("--draws", type=int, default=mcmc.DRAWS, help="draws kept from each chain")
    options = parser.parse_args()
    threadpool_limits(1, "blas")  # As a build does.
    methods = {"laplace": by_laplace, "mcmc": partial(by_mcmc, chains=options.chains, draws=options.draws)}
    for method in [options.method] if options.method else methods:
        report(method, methods[method], options.sets)


if __name__ == "__main__":
    main()
