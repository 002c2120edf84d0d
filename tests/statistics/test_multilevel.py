from dataclasses import replace

import duckdb
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, signal, special

from vladdb.statistics.multilevel import convergence, laplace, mcmc
from vladdb.statistics.multilevel.counts import Counts

MODEL_3 = """
    select hospital, hospital || '/' || ward as ward, risk_decile, sex_origin, count(*), sum(died)::bigint
    from read_parquet($file) group by all order by all
"""


def simulate(wards=(4,) * 15, variances=(0.3, 0.3), cases=20, seed=0):
    """Two risk patterns in each ward, with wards numbered out of their hospitals' order."""
    rng = np.random.default_rng(seed)
    hospital = rng.permutation(np.repeat(np.arange(len(wards)), wards))
    ward = np.tile(np.arange(len(hospital)), 2)
    x = np.column_stack([np.ones(len(ward)), np.repeat([0.0, 1.0], len(hospital))])
    outer, inner = np.sqrt(variances)
    totals = rng.normal(0, outer, len(wards))[hospital] + rng.normal(0, inner, len(hospital))
    events = rng.binomial(cases, special.expit(x @ [-1.5, 0.8] + totals[ward]))
    return Counts(x, np.full(len(ward), float(cases)), events.astype(float), (hospital[ward], ward))


def indicators(counts):
    return np.hstack([np.eye(unit.max() + 1)[unit] for unit in counts.units])


def dense_laplace(counts, coefficients, variances):
    """The Laplace log-likelihood and modes, by the textbook's dense algebra."""
    sd = np.repeat(np.sqrt(variances), [unit.max() + 1 for unit in counts.units])
    z = indicators(counts) * sd
    modes = np.zeros(len(sd))
    for _ in range(8):
        log_odds = counts.x @ coefficients + z @ modes
        risk = special.expit(log_odds)
        hessian = (z.T * counts.cases * risk * (1 - risk)) @ z + np.eye(len(sd))
        modes += np.linalg.solve(hessian, z.T @ (counts.events - counts.cases * risk) - modes)
    value = counts.events @ log_odds - counts.cases @ np.logaddexp(0, log_odds)
    return value - modes @ modes / 2 - np.linalg.slogdet(hessian)[1] / 2, modes * sd


def dense_maximum(counts, bounds):
    return optimize.minimize(
        lambda p: -dense_laplace(counts, p[:2], p[2:])[0],
        [-1.5, 0.8, 0.2, 0.2],
        bounds=[(None, None)] * 2 + bounds,
        tol=1e-12,
    )


def intervals(fit):
    return np.quantile(fit.variance_draws(1), [0.025, 0.975], axis=0).T


def assert_finite(fit):
    parts = [fit.coefficients, fit.covariance, fit.variance_draws(1), *fit.residuals, *fit.residual_errors()]
    assert all(np.isfinite(part).all() for part in [*parts, fit.log_likelihood])
    lower, upper = intervals(fit).T
    assert np.all((lower <= fit.variances) & (fit.variances <= upper))


@pytest.mark.slow
def test_the_posterior_on_wards_agrees_with_jags(shared):
    folder = shared / "data/wards"
    *labels, cases, events = duckdb.execute(MODEL_3, {"file": str(folder / "episodes.parquet")}).fetchnumpy().values()
    hospital, ward, decile, origin = (np.unique(label, return_inverse=True)[1] for label in labels)
    x = np.column_stack([np.ones(len(cases)), np.eye(10)[decile, 1:], np.eye(4)[origin, 1:]])
    counts = Counts(x, cases.astype(float), events.astype(float), (hospital, ward))
    posterior = mcmc.sample(counts, laplace.fit(counts), chains=2, draws=600)
    jags = duckdb.read_csv(str(folder / "expected/posterior.csv")).fetchnumpy()
    ours, theirs = posterior.effective_draws[-2:], jags["effective_draws"]
    assert ours.min() > 400
    for column, share in (("variance_lower", 0.025), ("variance", 0.5), ("variance_upper", 0.975)):
        below = np.mean(posterior.variances < jags[column], axis=0)
        assert np.all(np.abs(below - share) < 3 * np.sqrt(share * (1 - share) * (1 / ours + 1 / theirs)))


def test_fit_and_intervals_match_dense_algebra():
    counts = simulate(wards=(1, 2, 3, 4, 5, 3, 2, 4), variances=(0.6, 0.4))
    fit, best = laplace.fit(counts), dense_maximum(counts, [(0, None)] * 2)
    assert_allclose(fit.log_likelihood, -best.fun, rtol=0, atol=1e-6)
    assert_allclose(np.append(fit.coefficients, fit.variances), best.x, atol=1e-3)
    assert_allclose(np.concatenate(fit.residuals), dense_laplace(counts, best.x[:2], best.x[2:])[1], atol=1e-3)
    for level in range(2):
        for limit in intervals(fit)[level]:
            bounds = [(limit, limit) if other == level else (0, None) for other in range(2)]
            deviance = 2 * (dense_maximum(counts, bounds).fun - best.fun)
            assert deviance == pytest.approx(3.841, abs=0.01) if limit > 0 else deviance < 3.841


@pytest.mark.parametrize("variances", [(0.6, 0.4), (0, 0.4)])
def test_errors_match_dense_algebra(variances):
    counts = simulate(wards=(1, 2, 3, 4, 5, 3, 2, 4), variances=variances)
    fit = laplace.fit(counts)
    best = np.append(fit.coefficients, fit.variances)
    steps = 1e-4 * np.eye(4)[best != 0]

    def at(step):
        return dense_laplace(counts, *np.split(best + step, 2))

    hessian = [[(at(a + b)[0] - at(a - b)[0] - at(b - a)[0] + at(-a - b)[0]) / 4e-8 for a in steps] for b in steps]
    covariance = -np.linalg.inv(hessian)[:2, :2]
    assert_allclose(fit.covariance, covariance, rtol=1e-3)

    slopes = np.column_stack([(at(step)[1] - at(-step)[1]) / 2e-4 for step in steps[:2]])
    z, residuals = indicators(counts), np.concatenate(fit.residuals)
    risk = special.expit(counts.x @ fit.coefficients + z @ residuals)
    weights = (z.T * counts.cases * risk * (1 - risk)) @ z
    pull = z.T @ (counts.events - counts.cases * risk) + weights @ residuals
    rate = counts.events.sum() / counts.cases.sum()
    noise = np.array([8, 24]) / (counts.cases.sum() * rate * (1 - rate))
    grid = noise * np.expm1(np.mgrid[0.1:6:0.2, 0.1:4:0.2].reshape(2, -1).T)
    likelihood = np.exp([dense_laplace(counts, fit.coefficients, point)[0] - fit.log_likelihood for point in grid])
    likelihood = likelihood.reshape(30, 20)
    profiles = [likelihood.max(axis, keepdims=True) for axis in (0, 1)]
    for axis in (0, 1) * 10:  # Rake the margins to the profile likelihoods, keeping the dependence between them.
        likelihood = likelihood * profiles[axis] / likelihood.sum(axis, keepdims=True)
    priors = np.repeat(grid, [8, 24], axis=1)[:, :, None] * np.eye(32)
    given = np.linalg.solve(np.eye(32) + priors @ weights, priors)
    squares = given.diagonal(axis1=1, axis2=2) + (given @ pull - residuals) ** 2
    errors = np.sqrt(np.average(squares, axis=0, weights=likelihood.ravel()) + np.diag(slopes @ covariance @ slopes.T))
    assert_allclose(np.concatenate(fit.residual_errors()), errors, rtol=0.05)


def test_no_levels_is_the_two_by_two_table():
    fit = laplace.fit(Counts(np.array([[1.0, 0], [1, 1]]), np.array([100.0, 50]), np.array([20.0, 25]), ()))
    assert_allclose(fit.coefficients, [np.log(1 / 4), np.log(4)], atol=1e-4)
    assert_allclose(fit.covariance[1, 1], 1 / 20 + 1 / 80 + 2 / 25, rtol=1e-4)
    assert (fit.residuals, fit.variance_draws(1).size) == ((), 0)


def test_draws_are_seeded_and_trade_one_variance_for_the_other():
    fit = laplace.fit(simulate())
    draws = fit.variance_draws(1)
    assert np.corrcoef(draws.T)[0, 1] < -0.05
    assert_array_equal(draws, fit.variance_draws(1))
    assert not np.array_equal(draws, fit.variance_draws(2))


def test_identical_units_have_exactly_no_variance():
    counts = simulate()
    fit = laplace.fit(replace(counts, events=4 + 3 * counts.x[:, 1]))
    assert fit.converged
    assert_array_equal(np.concatenate([fit.variances, *fit.residuals]), 0)
    assert np.concatenate(fit.residual_errors()).min() > 0
    lower, upper = intervals(fit).T
    assert np.all((lower == 0) & (upper > 0) & (upper < 0.1))


def test_one_ward_in_every_hospital_is_the_one_level_model():
    counts = simulate(wards=(1,) * 40)
    both, one = laplace.fit(counts), laplace.fit(replace(counts, units=counts.units[:1]))
    assert both.estimable == (True, False)
    assert_allclose(both.variances, [one.variances[0], 0], rtol=1e-3)
    assert_allclose(intervals(both)[0], intervals(one)[0], rtol=1e-2)
    assert_allclose(both.residuals[0], one.residuals[0], atol=1e-3)


def test_a_unit_without_events_is_shrunk():
    counts = simulate()
    fit = laplace.fit(replace(counts, events=counts.events * (counts.units[0] != 3)))
    assert fit.converged
    assert fit.residuals[0].argmin() == 3
    assert fit.residuals[0][3] > -4


def test_the_scale_of_a_term_does_not_matter():
    counts = simulate()
    plain, scaled = laplace.fit(counts), laplace.fit(replace(counts, x=counts.x * [1, 1e4] + [0, 2e7]))
    assert_allclose(scaled.variances, plain.variances, rtol=1e-4)
    assert_allclose(scaled.covariance[1, 1] * 1e8, plain.covariance[1, 1], rtol=1e-4)


def test_thousands_of_units():
    fit = laplace.fit(simulate(wards=(5,) * 1000))
    assert fit.converged
    assert_allclose(fit.variances, 0.3, rtol=0.15)


def with_hospital_term(counts):
    return replace(counts, x=np.column_stack([counts.x, counts.units[0]]))


def with_events(counts, events):
    return replace(counts, events=events(counts))


AWKWARD = {
    "one unit": (simulate(wards=(1,)), (False, False), False),
    "one hospital": (simulate(wards=(12,)), (False, True), False),
    "two hospitals": (simulate(wards=(6, 6)), (True, True), False),
    "a term for each hospital": (with_hospital_term(simulate(wards=(6, 6))), (False, True), False),
    "one ward each": (simulate(wards=(1,) * 20), (True, False), False),
    "tiny units": (simulate(variances=(1, 2), cases=1), (True, True), False),
    "a term without events": (with_events(simulate(), lambda c: c.events * (1 - c.x[:, 1])), (True, True), True),
    "separated without variance": (with_events(simulate(), lambda c: 5 * c.x[:, 1]), (True, True), True),
    "perfect prediction": (with_events(simulate(), lambda c: c.cases * c.x[:, 1]), (False, False), True),
    "no events": (with_events(simulate(), lambda c: 0 * c.events), (False, False), True),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_data_are_flagged_and_finite(name):
    counts, estimable, separated = AWKWARD[name]
    fit = laplace.fit(counts)
    assert (fit.estimable, fit.separated, fit.converged) == (estimable, separated, True)
    assert_finite(fit)
    posterior = mcmc.sample(counts, fit, chains=1, draws=40)
    parts = [posterior.coefficients, posterior.variances, posterior.dic, *posterior.residuals]
    assert all(np.isfinite(part).all() for part in parts)
    assert_array_equal(np.isfinite(posterior.r_hat), (True,) * counts.x.shape[1] + estimable)
    assert_array_equal(posterior.variances.any(axis=0), estimable)


def test_separation_leaves_the_rest_of_the_fit_alone():
    counts = AWKWARD["a term without events"][0]
    rest = counts.x[:, 1] == 0
    others = Counts(counts.x[rest, :1], counts.cases[rest], counts.events[rest], tuple(u[rest] for u in counts.units))
    fit, without = laplace.fit(counts), laplace.fit(others)
    assert_allclose(fit.variances, without.variances, rtol=1e-3)
    assert_allclose(fit.coefficients[0], without.coefficients[0], atol=1e-3)


def assert_distributed_as(draws, effective, grid, density):
    """Compare draws with a density known on an even grid, to four Monte Carlo errors."""
    cumulative = (np.cumsum(density) - density / 2) / density.sum()
    for share in (0.05, 0.25, 0.5, 0.75, 0.95):
        below = np.mean(draws < np.interp(share, cumulative, grid))
        assert abs(below - share) < 4 * np.sqrt(share * (1 - share) / effective)


def test_mcmc_matches_quadrature_where_laplace_is_poor():
    events = np.repeat([0.0, 1, 2, 3], [32, 14, 8, 6])
    counts = Counts(np.ones((60, 1)), np.full(60, 3.0), events, (np.arange(60),))
    posterior = mcmc.sample(counts, laplace.fit(counts), chains=1, draws=4500)
    intercept, log_variance = np.linspace(-4, 1, 150), np.linspace(-9, 4, 300)
    nodes, weights = np.polynomial.hermite_e.hermegauss(80)
    risk = special.expit(intercept[:, None, None] + np.exp(log_variance / 2)[:, None] * nodes)
    log_density = sum(np.sum(events == k) * np.log(risk**k * (1 - risk) ** (3 - k) @ weights) for k in range(4))
    density = np.exp(log_density - 0.001 * (log_variance + np.exp(-log_variance)))
    assert posterior.effective_draws.min() > 300
    assert_distributed_as(posterior.coefficients, posterior.effective_draws[0], intercept, density.sum(axis=1))
    assert_distributed_as(np.log(posterior.variances), posterior.effective_draws[1], log_variance, density.sum(axis=0))


def test_mcmc_without_levels_gives_the_beta_posterior_and_its_dic():
    counts = Counts(np.ones((1, 1)), np.array([30.0]), np.array([2.0]), ())
    posterior = mcmc.sample(counts, laplace.fit(counts), chains=2, draws=1500)
    grid = np.linspace(-10, 1, 2000)
    log_likelihood = 2 * grid - 30 * np.logaddexp(0, grid)
    density = np.exp(log_likelihood)
    assert_distributed_as(posterior.coefficients, posterior.effective_draws[0], grid, density)
    at_mean = np.interp(np.average(grid, weights=density), grid, log_likelihood)
    assert posterior.dic == pytest.approx(2 * at_mean - 4 * np.average(log_likelihood, weights=density), abs=0.3)
    assert (posterior.variances.shape, posterior.residuals) == ((3000, 0), ())


def test_mcmc_is_seeded_reports_progress_and_keeps_the_numbering_of_units():
    counts, calls = simulate(), []
    fit = laplace.fit(counts)
    first = mcmc.sample(counts, fit, chains=1, draws=200, advance=calls.append)
    assert_array_equal(first.variances, mcmc.sample(counts, fit, chains=1, draws=200).variances)
    assert not np.array_equal(first.variances, mcmc.sample(counts, fit, chains=1, draws=200, seed=2).variances)
    assert sum(calls) == mcmc.iterations(1, 200)
    for quantiles, modes in zip(first.residuals, fit.residuals, strict=True):
        assert np.all((quantiles[:, 0] < modes) & (modes < quantiles[:, 2]))
        assert np.corrcoef(quantiles[:, 1], modes)[0, 1] > 0.98


@pytest.mark.parametrize("correlation", [0.0, 0.8])
def test_effective_draws_of_an_autoregression(correlation):
    draws = signal.lfilter([1], [1, -correlation], np.random.default_rng(0).standard_normal((4, 5000)))
    assert convergence.effective_draws(draws) == pytest.approx(20000 * (1 - correlation) / (1 + correlation), rel=0.15)
    assert convergence.r_hat(draws) < 1.01


def test_r_hat_sees_a_shifted_a_wide_and_a_drifting_chain():
    draws = np.random.default_rng(0).standard_normal((4, 500))
    last = np.array([[0], [0], [0], [1]])
    for faulty in (draws + last, draws * (1 + 3 * last), draws + np.linspace(0, 2, 500)):
        assert convergence.r_hat(faulty) > 1.05
