"""Estimates period effects: the changes in log odds since the baseline that all units share, as in an epidemic.

There is an effect for each month, and on top of it one for each diagnosis in that month. The effect that is applied to
a unit is estimated from the other units, so that it cannot hide the unit's own change. No estimate depends on a later
month.
"""

from dataclasses import dataclass

import numpy as np

from vladdb.statistics.comparison import RiskCounts
from vladdb.statistics.matrices import Floats, Ints, Mask

MONTH_SD, GROUP_SD, NEW_DIAGNOSIS_SD = 1.0, 0.2, 2.0  # Standard deviations of the effects' normal priors.
OUTLYING_Z, OUTLYING_MONTHS = 2.5, 6


@dataclass(frozen=True)
class Cells:
    """A cell is one unit's cases of one diagnosis in one month. Each array has a value for each cell, and the `unit`
    numbers in `counts` are those of cells."""

    counts: RiskCounts
    unit: Ints
    month: Ints
    diagnosis: Ints
    is_new: Mask
    """Whether the baseline lacked the diagnosis. It then has a period effect of its own, without the month's."""
    has_baseline_effect: Mask
    baseline_effect: Floats
    predictive_variance: Floats
    """The variance of the unit's log odds in a later quarter, around its baseline effect."""

    def period_effects(self) -> dict[str, Floats]:
        """Fit the effects on the units with a baseline effect, and then again without those that seem to have changed.

        `expected` and `variance` describe each cell's events under its unit's baseline effect alone, and
        `adjusted_expected` includes its period effect too.
        """
        unit_month = combinations(self.month, self.unit)
        # Random error in the log odds raises a rare event's mean risk. `skew` keeps that from seeming a period effect.
        expected, variance = self._moments(np.zeros(len(unit_month)))
        skew = self.predictive_variance * (variance / np.maximum(expected, 1e-300) - 0.5)
        first = self._fitted(self.has_baseline_effect, unit_month, skew)
        unchanged = self.has_baseline_effect & ~self._outlying(first["period_effect"], unit_month)
        second = self._fitted(unchanged, unit_month, skew)
        adjusted_expected, _ = self._moments(second["period_effect"])
        return second | {"expected": expected, "variance": variance, "adjusted_expected": adjusted_expected}

    def _moments(self, period_effect: Floats) -> tuple[Floats, Floats]:
        """Each cell's expected events and their variance, under its unit's baseline effect and this period effect."""
        counts = self.counts
        risk = counts.risk * np.exp(self.baseline_effect + period_effect)[counts.unit]
        risk /= risk + 1 - counts.risk
        return counts.by_unit(counts.cases * risk), counts.by_unit(counts.cases * risk * (1 - risk))

    def _fitted(self, used: Mask, unit_month: Ints, skew: Floats) -> dict[str, Floats]:
        """The month's and the diagnosis's effects over all `used` cells, and each cell's own `period_effect`. That is
        their sum, after one Newton step on each has taken the cell's unit out of the estimate."""
        month, none, is_old = combinations(self.month), np.zeros(len(used)), ~self.is_new
        of_month, score, weight = self._modes(month, used & is_old, none + MONTH_SD**2, skew)
        others = _totals(month, weight) - _totals(unit_month, weight)
        month_step = is_old * -_totals(unit_month, score) / (others + 1 / MONTH_SD**2)
        diagnosis, prior = combinations(month, self.diagnosis), np.where(is_old, GROUP_SD, NEW_DIAGNOSIS_SD) ** 2
        of_diagnosis, score, weight = self._modes(diagnosis, used, prior, skew + is_old * of_month)
        others = _totals(diagnosis, weight) - weight
        # The month's step has already made up for a part of the unit's absence.
        diagnosis_step = -(score + others * month_step) / (others + 1 / prior)
        period_effect = is_old * of_month + month_step + of_diagnosis + diagnosis_step
        return {"period_effect": period_effect, "month_effect": of_month, "diagnosis_effect": of_diagnosis}

    def _modes(self, shared: Ints, used: Mask, prior: Floats, offset: Floats) -> tuple[Floats, Floats, Floats]:
        """For each cell, the posterior mode of the effect that it shares with the cells that have its number in
        `shared`, and the cell's score and information at that mode. `prior` is the effect's prior variance."""
        observed, mode = self.counts.by_unit(self.counts.events), np.zeros(len(used))
        for _ in range(100):
            expected, variance = self._moments(offset + mode)
            score, weight = used * (observed - expected), used * variance
            step = (_totals(shared, score) - mode / prior) / (_totals(shared, weight) + 1 / prior)
            step[np.abs(step) < 1e-8] = 0  # Each effect converges alone, so later months cannot change it.
            if not step.any():
                break
            mode += np.clip(step, -0.5, 0.5)
        return mode, score, weight

    def _outlying(self, period_effect: Floats, unit_month: Ints) -> Mask:
        """Whether each cell's unit seems to have changed: its events in the six months up to the cell's are far from
        what its baseline effect and the period effects predict."""
        expected, variance = self._moments(period_effect)
        example = np.unique(unit_month, return_index=True)[1]
        ends = self.month[example] * (self.unit.max() + 1) + self.unit[example]  # In order, as `unit_month` is.
        monthly = [
            np.bincount(unit_month, each) for each in (self.counts.by_unit(self.counts.events) - expected, variance)
        ]
        gap, weight = np.zeros((2, len(ends)))
        for back in range(OUTLYING_MONTHS):
            wanted = ends - back * (self.unit.max() + 1)
            earlier = np.searchsorted(ends, wanted)
            gap, weight = (
                total + each[earlier] * (ends[earlier] == wanted)
                for total, each in zip((gap, weight), monthly, strict=True)
            )
        spread = np.sqrt(weight + weight**2 * self.predictive_variance[example])
        return np.asarray((np.abs(gap) >= OUTLYING_Z * spread)[unit_month])


def combinations(outer: Ints, inner: Ints | None = None) -> Ints:
    """A number from 0 for each distinct value, or pair of values, in their order."""
    return np.unique(outer if inner is None else outer * (inner.max() + 1) + inner, return_inverse=True)[1]


def _totals(number: Ints, values: Floats) -> Floats:
    """For each cell, the total over the cells with its number."""
    return np.asarray(np.bincount(number, values)[number], float)
