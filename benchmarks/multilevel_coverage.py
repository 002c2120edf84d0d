"""Bias and coverage of 95% intervals, on seeded synthetic data shaped like the Swedish heart failure study.

Usage: OPENBLAS_NUM_THREADS=1 python benchmarks/multilevel_coverage.py [--sets 200] [--mcmc N] [--draws N]
"""

import argparse

import numpy as np

from vladdb.multilevel import laplace, mcmc
from vladdb.multilevel.counts import Counts, Floats

HOSPITALS, WARDS, CASES = 71, 565, 36_943
VARIANCES = np.array([0.013, 0.170])
# The intercept, risk deciles 2 to 10, and three groups of sex and origin. The last is the one reported.
COEFFICIENTS = np.array([-4.3, 0.55, 0.9, 1.2, 1.45, 1.7, 2.0, 2.2, 2.5, 3.1, -0.1, 0.0, 0.17])
GROUP_SHARES = np.array([0.34, 0.07, 0.08, 0.51])
QUANTITIES = ("hospital variance", "ward variance", "hospital ICC", "ward ICC", "coefficient")


def simulate(seed: int) -> Counts:
    rng = np.random.default_rng(seed)
    hospital = np.append(np.arange(HOSPITALS), rng.integers(HOSPITALS, size=WARDS - HOSPITALS))
    volume = rng.lognormal(sigma=1.4, size=WARDS)
    sizes = 1 + rng.multinomial(CASES - WARDS, volume / volume.sum())
    cases = rng.multinomial(sizes, np.tile(GROUP_SHARES / 10, 10))
    ward, pattern = np.nonzero(cases)
    x = np.column_stack([np.ones(len(ward)), np.eye(10)[pattern // 4, 1:], np.eye(4)[pattern % 4, 1:]])
    hospital_sd, ward_sd = np.sqrt(VARIANCES)
    residuals = rng.normal(0, hospital_sd, HOSPITALS)[hospital] + rng.normal(0, ward_sd, WARDS)
    events = rng.binomial(cases[ward, pattern], 1 / (1 + np.exp(-x @ COEFFICIENTS - residuals[ward])))
    return Counts(x, cases[ward, pattern].astype(float), events.astype(float), (hospital[ward], ward))


def with_icc(variances: Floats) -> Floats:
    shared = np.cumsum(variances, axis=-1)
    return np.concatenate([variances, shared / (shared[..., -1:] + np.pi**2 / 3)], axis=-1)


def laplace_summary(fit: laplace.LaplaceFit, seed: int) -> Floats:
    """Rows of lower limits, estimates and upper limits; a column for each quantity."""
    lower, upper = np.quantile(with_icc(fit.variance_draws(4000, seed)), [0.025, 0.975], axis=0)
    coefficient = fit.coefficients[-1] + np.array([-1.959964, 0, 1.959964]) * np.sqrt(fit.covariance[-1, -1])
    return np.column_stack([np.array([lower, with_icc(fit.variances), upper]), coefficient])


def mcmc_summary(posterior: mcmc.Posterior) -> Floats:
    draws = np.column_stack([with_icc(posterior.variances), posterior.coefficients[:, -1]])
    return np.quantile(draws, [0.025, 0.5, 0.975], axis=0)


def report(title: str, summaries: list[Floats]) -> None:
    print(f"\n{title}\n{'':18}{'truth':>8}{'bias':>9}{'(its se)':>10}{'coverage':>10}{'too low':>9}{'too high':>9}")
    truths = np.append(with_icc(VARIANCES), COEFFICIENTS[-1])
    for name, truth, (lower, estimate, upper) in zip(QUANTITIES, truths, np.array(summaries).T, strict=True):
        low, high = np.mean(upper < truth), np.mean(lower > truth)
        bias, error = estimate.mean() - truth, estimate.std() / np.sqrt(len(estimate))
        print(f"{name:18}{truth:8.4f}{bias:+9.4f}{error:10.4f}{1 - low - high:10.1%}{low:9.1%}{high:9.1%}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=int, default=200, help="data sets to fit by Laplace")
    parser.add_argument("--mcmc", type=int, default=0, metavar="N", help="data sets to fit by MCMC")
    parser.add_argument("--draws", type=int, default=mcmc.DRAWS, help="draws in each MCMC chain")
    options = parser.parse_args()

    summaries, converged, zeros = [], 0, 0
    for seed in range(options.sets):
        fit = laplace.fit(simulate(seed))
        summaries.append(laplace_summary(fit, seed))
        converged += fit.converged
        zeros += fit.variances[0] == 0
    if summaries:
        report(
            f"Laplace: {options.sets} data sets, {converged} converged, {zeros} with no hospital variance", summaries
        )

    summaries, r_hats = [], []
    for seed in range(options.mcmc):
        counts = simulate(seed)
        # A seed apart from the data's, so that the two streams are unrelated.
        posterior = mcmc.sample(counts, laplace.fit(counts), draws=options.draws, seed=10**6 + seed)
        summaries.append(mcmc_summary(posterior))
        r_hats.append(posterior.r_hat.max())
    if summaries:
        report(
            f"MCMC: {options.mcmc} data sets, {options.draws} draws a chain, worst R-hat {max(r_hats):.3f}", summaries
        )


if __name__ == "__main__":
    main()
