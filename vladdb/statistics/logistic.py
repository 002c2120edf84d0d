"""Logistic regression on counts: a row of the design stands for `cases` cases, of which `events` had the event.

Each model is fitted once, by statsmodels where it can serve. A bare Newton iteration does the rest: Firth's penalty,
which statsmodels lacks, a fit on which it does not converge, a sparse design, and the many small fits for which it is
too slow to set up (backward selection, calibration and resamples).
"""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from vladdb.engine.stopping import stop_if_asked
from vladdb.statistics.matrices import Floats, Matrix, columns_of, crossed, is_dense, quadratic_forms

EXTREME_LOG_ODDS = 15.0


@dataclass(frozen=True)
class Fit:
    estimates: Floats
    covariance: Floats
    log_likelihood: float
    converged: bool


@dataclass(frozen=True)
class Counts:
    design: Matrix
    cases: Floats
    events: Floats

    def with_columns(self, columns: list[int]) -> "Counts":
        is_whole = columns == list(range(self.design.shape[1]))
        return self if is_whole else Counts(self.design[:, columns], self.cases, self.events)

    def newton(self, start: Floats | None = None, firth: bool = False, offset: Floats | float = 0.0) -> Fit:
        """Newton's method, halving any step that would lower the likelihood. The first column is the intercept."""
        if start is None:
            start = self._intercept_only(offset)
        estimates, (log_likelihood, step, covariance) = start, self._at(start, firth, offset)
        for _ in range(500 if firth else 50):
            if (longest := np.abs(step).max()) < 1e-9:
                return Fit(estimates, covariance, log_likelihood, True)
            step = step * min(1, 5 / longest)
            while (reached := self._at(estimates + step, firth, offset))[0] < log_likelihood - 1e-11 * abs(
                log_likelihood
            ):
                step = step / 2
            estimates, (log_likelihood, step, covariance) = estimates + step, reached
        return Fit(estimates, covariance, log_likelihood, False)

    def _intercept_only(self, offset: Floats | float = 0.0) -> Floats:
        start = np.zeros(self.design.shape[1])
        start[0] = math.log(self.events.sum() / (self.cases - self.events).sum()) - np.mean(offset)
        return start

    def _at(self, estimates: Floats, firth: bool, offset: Floats | float) -> tuple[float, Floats, Floats]:
        """The log-likelihood, the Newton step and the covariance."""
        stop_if_asked()
        log_odds = self.design @ estimates + offset
        log_risk = -np.logaddexp(0, -log_odds)
        risk, rest, others = np.exp(log_risk), np.exp(log_risk - log_odds), self.cases - self.events
        log_likelihood = float(self.cases @ log_risk - others @ log_odds)
        information = crossed(self.design, self.cases * risk * rest)
        covariance = np.asarray(np.linalg.pinv(information, hermitian=True), np.float64)
        residuals = self.events * rest - others * risk
        if not firth:
            return log_likelihood, covariance @ (self.design.T @ residuals), covariance
        # Firth's penalty adds each row's leverage to its cases, half of it as events.
        leverage = self.cases * risk * rest * np.maximum(quadratic_forms(self.design, covariance), 0)
        curvature = information + crossed(self.design, leverage * risk * rest)
        step = np.linalg.lstsq(curvature, self.design.T @ (residuals + leverage * (0.5 - risk)))[0]
        return log_likelihood + float(np.linalg.slogdet(information)[1]) / 2, step, covariance

    def finite_maximum(self, start: Floats | None = None) -> Fit | None:
        """The likelihood's maximum, or None if some terms separate events from non-events."""
        return None if self._one_term_separates() else self._if_finite(self.newton(start))

    def _if_finite(self, fit: Fit) -> Fit | None:
        return fit if fit.converged and (self._ordinary(fit.estimates) or not self._separable()) else None

    def _ordinary(self, estimates: Floats) -> bool:
        return bool(np.abs(self.design @ estimates).max() < EXTREME_LOG_ODDS)

    def _one_term_separates(self) -> bool:
        return any(
            self.events @ others in (0, self.cases @ others)
            for column in islice(columns_of(self.design), 1, None)
            for others in (column != column.min(), column != column.max())
        )

    def _separable(self) -> bool:
        """Whether the data are separated, so that the likelihood has no maximum: Konis's (2007) linear programme."""
        from scipy.optimize import linprog

        side = (self.events == self.cases).astype(float) - (self.events == 0)
        pure, mixed = self.design[side != 0] * side[side != 0, None], self.design[side == 0]
        zeros = np.zeros(pure.shape[0]), np.zeros(mixed.shape[0])
        found = linprog(-pure.sum(axis=0), -pure, zeros[0], mixed, zeros[1], bounds=(-1, 1))
        return bool(found.success and found.fun < -1e-6)

    def fit(self, selected_fit: Fit | None = None, quickly: bool = False) -> tuple[str, Fit]:
        """The method and the fit: maximum likelihood where that is finite, and otherwise Firth's.

        `selected_fit` is the fit that backward selection has made of these counts already.
        """
        if self._one_term_separates():
            found = None
        elif selected_fit:
            found = self._if_finite(selected_fit)
        elif quickly or not is_dense(self.design):
            found = self._if_finite(self.newton())
        else:
            found = self._by_statsmodels() or self._if_finite(self.newton())
        return ("maximum_likelihood", found) if found else ("firth", self._by_firth())

    def _by_firth(self) -> Fit:
        """The penalty pulls risks towards a half, so the intercept is then refitted alone."""
        fit = self.newton(firth=True)
        slopes = fit.estimates[1:]
        return replace(fit, estimates=np.append(self.intercept_for(self.design[:, 1:] @ slopes), slopes))

    def intercept_for(self, log_odds: Floats) -> float:
        """What to add to each row's log odds, so that the expected events equal the observed."""
        alone = Counts(np.ones((len(log_odds), 1)), self.cases, self.events)
        return float(alone.newton(offset=log_odds).estimates[0])

    def _by_statsmodels(self) -> Fit | None:
        """The fit by statsmodels, or None if that fails. It never shortens a Newton step, so it can overshoot, or reach
        risks too near 0 or 1 for its arithmetic."""
        from statsmodels.genmod.families import Binomial
        from statsmodels.genmod.generalized_linear_model import GLM

        def watch(estimates: Floats) -> None:
            stop_if_asked()
            if not self._ordinary(estimates):
                raise OverflowError

        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # It takes a model with as many terms as patterns for a separated one.
            model = GLM(self.events / self.cases, self.design, Binomial(), var_weights=self.cases, hasconst=True)
            try:
                found = model.fit(
                    self._intercept_only(),
                    method="newton",
                    optim_hessian="eim",
                    cov_type="eim",
                    callback=watch,
                    skip_hessian=True,
                )
            except (OverflowError, np.linalg.LinAlgError):
                return None
        log_odds = self.design @ found.params
        log_likelihood = float(self.events @ log_odds - self.cases @ np.logaddexp(0, log_odds))
        return Fit(found.params, found.cov_params(), log_likelihood, True) if found.mle_retvals["converged"] else None


def independent_columns(design: Matrix, weights: Floats) -> list[int]:
    """The columns, in order, that are not a combination of those before them. They must be on one scale."""
    rest = crossed(design, weights / weights.sum())
    kept = []
    for column in range(len(rest)):
        if rest[column, column] > 1e-10:
            kept.append(column)
            rest = rest - np.outer(rest[column], rest[column]) / rest[column, column]
    return kept


def select_backward(
    counts: Counts,
    variables: list[list[int]],
    threshold: float = 0.10,
    parts_of: Sequence[tuple[list[int], list[int]]] = (),
) -> tuple[list[int], Fit]:
    """Backward selection: drop variables (lists of columns), the weakest first, while a likelihood-ratio p-value is
    above the threshold.

    Returns the columns that are left, and their fit. `parts_of` pairs a variable with an interaction that it is in. The
    variable stays in the model for as long as that interaction does.
    """
    from scipy.special import chdtrc

    kept, remaining = list(range(counts.design.shape[1])), list(variables)
    full = counts.newton()
    while True:
        trials = []
        held = [part for part, interaction in parts_of if interaction in remaining]
        for variable in (each for each in remaining if each not in held):
            inside = np.isin(kept, variable)
            pull = np.linalg.lstsq(full.covariance[np.ix_(inside, inside)], full.estimates[inside])[0]
            if chdtrc(len(variable), full.estimates[inside] @ pull) < 1e-6:
                continue  # Wald's test is too far from the threshold for the two to disagree.
            start = (full.estimates - full.covariance[:, inside] @ pull)[~inside] if full.converged else None
            columns = [column for column in kept if column not in variable]
            smaller = counts.with_columns(columns).newton(start)
            p = chdtrc(len(variable), max(2 * (full.log_likelihood - smaller.log_likelihood), 0))
            trials.append((p, variable, columns, smaller))
        if not trials or (weakest := max(trials, key=lambda trial: trial[0]))[0] <= threshold:
            return kept, full
        _, variable, kept, full = weakest
        remaining.remove(variable)
