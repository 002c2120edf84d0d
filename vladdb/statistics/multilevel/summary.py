"""Fits a profile's models, by the Laplace approximation or by MCMC, and lays each out as a row for SQL to unpack."""

from typing import Any

import numpy as np

from vladdb.engine.progress import tracking
from vladdb.statistics.matrices import Floats
from vladdb.statistics.multilevel import laplace, mcmc
from vladdb.statistics.multilevel.counts import Counts
from vladdb.statistics.multilevel.design import Design

Row = dict[str, Any]

CONTEXT_MODEL = 4
# A separated term's error, over the term's range, runs to thousands. One event among any number of cases gives about 1.
_UNBOUNDED_ERROR = 100


def fitted_models(profile: Row, design: Design) -> list[Row]:
    return [_fitted(profile, design, model) for model in design.models]


def _fitted(profile: Row, design: Design, model: int) -> Row:
    counts = design.counts(model)
    fit = laplace.fit(counts)
    # Each model has its own random stream, because the interval for the proportional change in variance between two
    # models takes their draws as independent.
    seed = CONTEXT_MODEL * profile["seed"] + model
    if profile["method"] == "mcmc":
        row, coefficients = _sampled(profile, counts, fit, model, seed)
    else:
        row, coefficients = _approximated(fit, seed)

    ranges = np.append(1, np.ptp(counts.x[:, 1:], axis=0))
    separated = fit.separated & (np.sqrt(fit.covariance.diagonal()) * ranges > _UNBOUNDED_ERROR)
    for index, term in enumerate(row["terms"]):
        term["term"] = design.terms[index]
        term["separated"] = bool(separated[index])
        term["finite"] = profile["method"] == "mcmc" or not separated[index]
        term["draws"] = coefficients[:, index] if design.from_model[index] == CONTEXT_MODEL else None
    for index, level in enumerate(row["levels"]):
        level["depth"] = index + 1
        level["residuals"] = [
            {"unit": unit} | _interval("residual", ends)
            for unit, ends in zip(design.unit_names[index], level["residuals"], strict=True)
        ]
    return row | {
        "indicator": profile["indicator"],
        "model": model,
        "converged": fit.converged,
        "log_likelihood": fit.log_likelihood,
        "levels": [level for level, estimable in zip(row["levels"], fit.estimable, strict=True) if estimable],
    }


def _approximated(fit: laplace.LaplaceFit, seed: int) -> tuple[Row, Floats]:
    """The row's figures by Laplace, and draws from each coefficient's normal approximation."""
    errors = np.sqrt(fit.covariance.diagonal())
    terms = [
        _interval("estimate", ends) | {"std_error": error}
        for ends, error in zip(laplace.wald(fit.coefficients, errors), errors, strict=True)
    ]
    levels = [
        {"estimate": variance, "draws": draws, "residuals": laplace.wald(residuals, residual_errors)}
        for variance, draws, residuals, residual_errors in zip(
            fit.variances, fit.variance_draws(seed).T, fit.residuals, fit.residual_errors(), strict=True
        )
    ]
    normal = np.random.default_rng([seed, 1]).standard_normal((laplace.DRAWS, 1))
    return {"terms": terms, "levels": levels}, fit.coefficients + normal * errors


def _sampled(profile: Row, counts: Counts, start: laplace.LaplaceFit, model: int, seed: int) -> tuple[Row, Floats]:
    """The row's figures by MCMC, and the coefficients' draws."""
    chains, draws = profile["chains"], profile["draws"] or mcmc.DRAWS
    with tracking(f"{profile['indicator']}: sampling model {model}", mcmc.iterations(chains, draws)) as advance:
        posterior = mcmc.sample(counts, start, chains=chains, draws=draws, seed=seed, advance=advance)
    mixing = [
        {"r_hat": r_hat, "effective_draws": effective} if np.isfinite(r_hat + effective) else {}
        for r_hat, effective in zip(posterior.r_hat, posterior.effective_draws, strict=True)
    ]
    terms = [
        _interval("estimate", np.quantile(values, mcmc.QUANTILES)) | {"std_error": values.std(ddof=1)} | mixing[index]
        for index, values in enumerate(posterior.coefficients.T)
    ]
    levels = [
        {"draws": values, "residuals": residuals} | mixed
        for values, residuals, mixed in zip(
            posterior.variances.T, posterior.residuals, mixing[len(terms) :], strict=True
        )
    ]
    row = {"terms": terms, "levels": levels, "dic": posterior.dic}
    return row | {"effective_parameters": posterior.effective_parameters}, posterior.coefficients


def _interval(name: str, ends: Floats) -> Row:
    return dict(zip((f"{name}_lower", name, f"{name}_upper"), ends.tolist(), strict=True))
