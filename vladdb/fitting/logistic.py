"""Logistic regression on counts: a row of the design stands for `cases` cases, of which `events` had the event.

statsmodels gives the maximum likelihood estimates that are reported. It has no Firth's penalty and is slow to set up,
so the searches that come first (for separation, for terms to drop) and Firth's fit use a bare Newton iteration.
"""

import math
import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

EXTREME_LOG_ODDS = 15.0


@dataclass(frozen=True)
class Fit:
    estimates: Floats
    covariance: Floats
    log_likelihood: float
    converged: bool


@dataclass(frozen=True)
class Counts:
    design: Floats
    cases: Floats
    events: Floats

    def with_columns(self, columns: list[int]) -> "Counts":
        return Counts(self.design[:, columns], self.cases, self.events)

    def newton(self, start: Floats | None = None, firth: bool = False, offset: Floats | float = 0.0) -> Fit:
        """Climb the likelihood, halving any step that would lower it. The first column is the intercept."""
        if start is None:
            start = np.zeros(self.design.shape[1])
            start[0] = math.log(self.events.sum() / (self.cases - self.events).sum()) - np.mean(offset)
        estimates, (height, step, covariance) = start, self._at(start, firth, offset)
        for _ in range(500 if firth else 50):
            if (longest := np.abs(step).max()) < 1e-9:
                return Fit(estimates, covariance, height, True)
            step = step * min(1, 5 / longest)
            while (reached := self._at(estimates + step, firth, offset))[0] < height - 1e-11 * abs(height):
                step = step / 2
            estimates, (height, step, covariance) = estimates + step, reached
        return Fit(estimates, covariance, height, False)

    def _at(self, estimates: Floats, firth: bool, offset: Floats | float) -> tuple[float, Floats, Floats]:
        """The log-likelihood, the Newton step and the covariance."""
        log_odds = self.design @ estimates + offset
        log_risk = -np.logaddexp(0, -log_odds)
        risk, rest, others = np.exp(log_risk), np.exp(log_risk - log_odds), self.cases - self.events
        height = float(self.cases @ log_risk - others @ log_odds)
        weighted = self.design * np.sqrt(self.cases * risk * rest)[:, None]
        information = weighted.T @ weighted
        covariance = np.asarray(np.linalg.pinv(information, hermitian=True), np.float64)
        residuals = self.events * rest - others * risk
        if not firth:
            return height, covariance @ (self.design.T @ residuals), covariance
        # Firth's penalty adds each row's leverage to its cases, half of it as events.
        leverage = ((weighted @ covariance) * weighted).sum(axis=1)
        curvature = information + (self.design * (leverage * risk * rest)[:, None]).T @ self.design
        step = np.linalg.lstsq(curvature, self.design.T @ (residuals + leverage * (0.5 - risk)))[0]
        return height + float(np.linalg.slogdet(information)[1]) / 2, step, covariance

    def finite_maximum(self) -> Fit | None:
        """The likelihood's maximum, or None if some terms separate events from non-events."""
        for column in self.design.T[1:]:
            for others in (column != column.min(), column != column.max()):
                if self.events[others].sum() in (0, self.cases[others].sum()):
                    return None
        fit = self.newton()
        ordinary = np.abs(self.design @ fit.estimates).max() < EXTREME_LOG_ODDS
        return fit if fit.converged and (ordinary or not self._separable()) else None

    def _separable(self) -> bool:
        """Whether a direction raises the likelihood for ever (Konis 2007): a linear programme."""
        from scipy.optimize import linprog

        side = (self.events == self.cases).astype(float) - (self.events == 0)
        pure, mixed = (self.design * side[:, None])[side != 0], self.design[side == 0]
        found = linprog(-pure.sum(axis=0), -pure, np.zeros(len(pure)), mixed, np.zeros(len(mixed)), bounds=(-1, 1))
        return bool(found.success and found.fun < -1e-6)

    def fit(self) -> tuple[str, Fit]:
        """The method and the fit: maximum likelihood where that is finite, and otherwise Firth's."""
        near = self.finite_maximum()
        if near is None:
            return "firth", self.newton(firth=True)
        from statsmodels.genmod.families import Binomial
        from statsmodels.genmod.generalized_linear_model import GLM

        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # It takes a model with as many terms as patterns for a separated one.
            model = GLM(self.events / self.cases, self.design, Binomial(), var_weights=self.cases, hasconst=True)
            found = model.fit(start_params=near.estimates, method="newton", max_start_irls=0, disp=False)
        return "maximum_likelihood", Fit(found.params, found.cov_params(), near.log_likelihood, True)


def independent_columns(centred: Floats, weights: Floats) -> list[int]:
    """The columns, in order, that are not a combination of those before them. Each must have unit variance."""
    rest = (centred * (weights / weights.sum())[:, None]).T @ centred
    kept = []
    for column in range(len(rest)):
        if rest[column, column] > 1e-10:
            kept.append(column)
            rest = rest - np.outer(rest[column], rest[column]) / rest[column, column]
    return kept


def select_backward(counts: Counts, variables: list[list[int]], threshold: float = 0.10) -> list[int]:
    """Drop variables (lists of columns), the weakest first, while a likelihood-ratio p is above the threshold."""
    from scipy.special import chdtrc

    kept, remaining = list(range(counts.design.shape[1])), list(variables)
    full = counts.newton()
    while True:
        trials = []
        for variable in remaining:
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
            return kept
        _, variable, kept, full = weakest
        remaining.remove(variable)
