"""Compares units with one another over one period, in three steps.

First, a unit with far too few events is marked as not comparable. Second, the risks are recalibrated: one intercept is
added to all log odds, so that the comparable units' expected events equal their observed events. Third, a
random-effects model gives each unit an effect, which is shrunk towards zero the fewer events the unit has.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vladdb.statistics.matrices import Floats, Ints, Mask
from vladdb.statistics.multilevel import laplace
from vladdb.statistics.multilevel.counts import Counts

FEWEST_UNITS = 5
_EXTREME_LOG_ODDS = 100.0  # Adding or subtracting this takes any risk to 1 or 0.


@dataclass(frozen=True)
class RiskCounts:
    """Cases and events, with a row for each risk in each unit. Units are numbered from 0 without gaps."""

    unit: Ints
    cases: Floats
    events: Floats
    risk: Floats

    def of(self, chosen: Mask) -> "RiskCounts":
        """The rows of the chosen units, which are numbered anew."""
        rows = chosen[self.unit]
        return RiskCounts((chosen.cumsum() - 1)[self.unit[rows]], self.cases[rows], self.events[rows], self.risk[rows])

    def by_unit(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self.unit, values), float)

    @cached_property
    def log_odds(self) -> Floats:
        return np.asarray(np.log(np.maximum(self.risk, 1e-12) / np.maximum(1 - self.risk, 1e-12)))

    def risks_with(self, added: Floats | float) -> Floats:
        """Each row's risk, once this is added to its log odds. `added` is one number, or one for each unit."""
        from scipy.special import expit

        by_row = added[self.unit] if isinstance(added, np.ndarray) else added
        return np.where(by_row == 0, self.risk, expit(self.log_odds + by_row)).round(15)

    def expected_with(self, added: Floats | float) -> Floats:
        return self.by_unit(self.cases * self.risks_with(added))

    def modes(self, added: float, variance: float) -> tuple[Floats, Floats]:
        """Each unit's shrunken effect (its conditional mode) and conditional variance. The effects are in log odds on
        top of `added`, and have a normal prior with this `variance`."""
        effect, observed = np.zeros(self.unit.max() + 1), self.by_unit(self.events)
        for _ in range(200):  # Newton's steps, shortened so that none overshoots far.
            risk = self.risks_with(added + effect)
            shrinkage = 1 / (1 + variance * self.by_unit(self.cases * risk * (1 - risk)))
            step = shrinkage * (variance * (observed - self.by_unit(self.cases * risk)) - effect)
            effect = effect + np.clip(step, -0.5, 0.5)
            if np.abs(step).max() < 1e-10:
                break
        return effect, variance * shrinkage


@dataclass(frozen=True)
class Recalibration:
    """Which of a set of units are comparable, and the `intercept` that recalibrates their risks. With too few
    comparable units, the risks are not recalibrated and the intercept is 0."""

    counts: RiskCounts
    comparable: Mask
    is_recalibrated: bool
    intercept: float

    @classmethod
    def of(cls, counts: RiskCounts) -> "Recalibration":
        kept = comparable(counts)
        return cls.among(counts, kept) if kept.sum() >= FEWEST_UNITS else cls(counts, kept, False, 0.0)

    @classmethod
    def among(cls, counts: RiskCounts, kept: Mask) -> "Recalibration":
        others = counts.of(kept)
        return cls(counts, kept, True, calibrating_intercept(others, others.events.sum()))


def comparable(counts: RiskCounts) -> Mask:
    """Whether each unit is comparable. One is not if it has at most a quarter of the events that the results of all
    units would give it, and so few have a Poisson probability under 0.001."""
    from scipy.special import pdtr

    observed, expected = counts.by_unit(counts.events), counts.expected_with(0)
    scale = observed.sum() / max(expected.sum(), 1e-300)
    # Among a few units, one with very many events would make the rest seem to have too few.
    usual = expected * (scale if len(observed) >= FEWEST_UNITS else min(scale, 1))
    return np.asarray((observed > usual / 4) | (pdtr(observed, usual) >= 0.001))


def calibrating_intercept(counts: RiskCounts, events: float) -> float:
    """The number to add to every row's log odds so that the expected events equal `events`."""
    from scipy.optimize import brentq
    from scipy.special import expit

    if not 0 < events < counts.cases.sum():
        return _EXTREME_LOG_ODDS if events else -_EXTREME_LOG_ODDS
    log_odds = counts.log_odds

    def gap(added: float) -> float:  # On this scale it is nearly straight, so few steps are needed.
        expected = counts.cases @ expit(log_odds + added)
        return float(np.log(expected / events))

    return float(brentq(gap, -_EXTREME_LOG_ODDS, _EXTREME_LOG_ODDS, xtol=1e-13))


def comparisons(counts: RiskCounts, peers: list[str | None]) -> Iterator[tuple[str | None, Mask, Mask, Recalibration]]:
    """For each comparison: its peer group, the units in it, the units whose published result it gives, and its
    recalibration.

    A unit with no peer group, or whose group has too few comparable units, is compared with all units together.
    """
    groups, ungrouped = np.array(peers, object), np.ones(len(peers), bool)
    for group in sorted({group for group in peers if group is not None}):
        inside = groups == group
        if (recalibration := Recalibration.of(counts.of(inside))).is_recalibrated:
            ungrouped &= ~inside
            yield group, inside, inside, recalibration
    if ungrouped.any():
        yield None, np.ones(len(peers), bool), ungrouped, Recalibration.of(counts)


def exact_interval(observed: Floats) -> tuple[Floats, Floats]:
    """The exact 95% confidence interval for the mean of each Poisson count."""
    from scipy.special import gammaincinv

    return np.nan_to_num(gammaincinv(observed, 0.025)), gammaincinv(observed + 1, 0.975)


def effects(recalibration: Recalibration) -> dict[str, Floats]:
    """Each unit's effect in log odds, and the events that this effect predicts, both with 95% intervals."""
    return _shrunken(recalibration) if recalibration.is_recalibrated else _unshrunken(recalibration.counts)


def _shrunken(recalibration: Recalibration) -> dict[str, Floats]:
    """Effects from a random-intercept model. It has no fixed intercept, because that would compare each unit with the
    unweighted average unit, which is usually a small one."""
    from scipy.special import ndtr

    counts, kept, added = recalibration.counts, recalibration.comparable, recalibration.intercept
    fitted, fit = counts.of(kept), None
    if abs(added) < _EXTREME_LOG_ODDS:
        no_terms = np.zeros((len(fitted.unit), 0))
        fit = laplace.fit(Counts(no_terms, fitted.cases, fitted.events, (fitted.unit,), fitted.log_odds + added))
    variance = float(fit.variances[0]) if fit else 0.0
    effect, conditional_variance = counts.modes(added, variance)
    error = np.sqrt(conditional_variance)
    if fit:
        error[kept] = fit.residual_errors()[0]  # These allow for the error in the variance too.
    ends = dict(zip(("_lower", "", "_upper"), laplace.wald(effect, error).T, strict=True))
    return {
        "variance": np.full(len(effect), variance),
        "reliability": 1 - conditional_variance / variance if variance else np.zeros(len(effect)),
        "probability_worse": ndtr(np.divide(effect, error, out=np.zeros(len(effect)), where=error > 0)),
        **{f"effect{end}": values for end, values in ends.items()},
        **{f"predicted{end}": counts.expected_with(added + values) for end, values in ends.items()},
    }


def _unshrunken(counts: RiskCounts) -> dict[str, Floats]:
    """Effects from each unit's own count, with exact intervals, where units are too few for a random-effects model. The
    probability of being worse than expected uses Jeffreys's prior."""
    from scipy.special import gammaincc

    observed = counts.by_unit(counts.events)
    lower, upper = exact_interval(observed)
    alone = [counts.of(np.arange(len(observed)) == unit) for unit in range(len(observed))]
    ends = {"_lower": lower, "": observed, "_upper": upper}
    return {
        "variance": np.full(len(observed), np.nan),
        "reliability": np.full(len(observed), np.nan),
        "probability_worse": gammaincc(observed + 0.5, counts.expected_with(0)),
        **{f"effect{end}": np.array(list(map(calibrating_intercept, alone, values))) for end, values in ends.items()},
        **{f"predicted{end}": values for end, values in ends.items()},
    }
