"""What all units share: a shift in the log odds for each month, and on top of it one for each diagnosis in that month.

No figure depends on a later month.
"""

from dataclasses import dataclass

import numpy as np

from vladdb.statistics.comparison import RiskCounts
from vladdb.statistics.matrices import Floats, Ints, Mask

MONTH_SD, GROUP_SD, NEW_DIAGNOSIS_SD = 1.0, 0.2, 2.0  # Of the shifts' normal priors.
OUTLYING_Z, OUTLYING_MONTHS = 2.5, 6


@dataclass(frozen=True)
class Cells:
    """A cell is one unit's cases of one diagnosis in one month. `counts` has each cell in the place of a unit."""

    counts: RiskCounts
    unit: Ints
    month: Ints
    diagnosis: Ints
    is_new: Mask
    has_past: Mask
    past_log_odds: Floats
    past_variance: Floats

    def shifts(self) -> dict[str, Floats]:
        """Fitted on the units with a past, and then once more without those that seem to have changed.

        `expected` and `variance` are of each cell's events at its unit's past, and `shifted` is with its shift too.
        """
        unit_month = combinations(self.month, self.unit)
        # An error in the log odds adds to a rare event's mean risk, which is no change that units share.
        expected, variance = self._moments(np.zeros(len(unit_month)))
        skew = self.past_variance * (variance / np.maximum(expected, 1e-300) - 0.5)
        first = self._fitted(self.has_past, unit_month, skew)
        second = self._fitted(self.has_past & ~self._outlying(first["shift"], unit_month), unit_month, skew)
        return second | {"expected": expected, "variance": variance, "shifted": self._moments(second["shift"])[0]}

    def _moments(self, shift: Floats) -> tuple[Floats, Floats]:
        """Each cell's expected events and their variance, at its unit's past and this shift."""
        counts = self.counts
        risk = counts.risk * np.exp(self.past_log_odds + shift)[counts.unit]
        risk /= risk + 1 - counts.risk
        return counts.by_unit(counts.cases * risk), counts.by_unit(counts.cases * risk * (1 - risk))

    def _fitted(self, used: Mask, unit_month: Ints, skew: Floats) -> dict[str, Floats]:
        """Each cell's `shift`, and the shifts of all units together. One Newton step takes its own unit out of both."""
        month, none, is_old = combinations(self.month), np.zeros(len(used)), ~self.is_new
        of_month, score, weight = self._modes(month, used & is_old, none + MONTH_SD**2, skew)
        others = _totals(month, weight) - _totals(unit_month, weight)
        month_step = is_old * -_totals(unit_month, score) / (others + 1 / MONTH_SD**2)
        diagnosis, prior = combinations(month, self.diagnosis), np.where(is_old, GROUP_SD, NEW_DIAGNOSIS_SD) ** 2
        of_diagnosis, score, weight = self._modes(diagnosis, used, prior, skew + is_old * of_month)
        others = _totals(diagnosis, weight) - weight
        # The month's step has already made up for a part of the unit's absence.
        diagnosis_step = -(score + others * month_step) / (others + 1 / prior)
        shift = is_old * of_month + month_step + of_diagnosis + diagnosis_step
        return {"shift": shift, "month_shift": of_month, "diagnosis_shift": of_diagnosis}

    def _modes(self, shared: Ints, used: Mask, prior: Floats, offset: Floats) -> tuple[Floats, Floats, Floats]:
        """The mode of the cells with each number in `shared`, and each cell's score and weight there."""
        observed, mode = self.counts.by_unit(self.counts.events), np.zeros(len(used))
        for _ in range(100):
            expected, variance = self._moments(offset + mode)
            score, weight = used * (observed - expected), used * variance
            step = (_totals(shared, score) - mode / prior) / (_totals(shared, weight) + 1 / prior)
            step[np.abs(step) < 1e-8] = 0  # Each stops by itself, however long the others go on.
            if not step.any():
                break
            mode += np.clip(step, -0.5, 0.5)
        return mode, score, weight

    def _outlying(self, shift: Floats, unit_month: Ints) -> Mask:
        """The cells of each unit's month whose last six months are far from what its past and the others predict."""
        expected, variance = self._moments(shift)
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
        spread = np.sqrt(weight + weight**2 * self.past_variance[example])
        return np.asarray((np.abs(gap) >= OUTLYING_Z * spread)[unit_month])


def combinations(outer: Ints, inner: Ints | None = None) -> Ints:
    """A number from 0 for each distinct value, or pair of values, in their order."""
    return np.unique(outer if inner is None else outer * (inner.max() + 1) + inner, return_inverse=True)[1]


def _totals(number: Ints, values: Floats) -> Floats:
    """For each cell, the total over the cells with its number."""
    return np.asarray(np.bincount(number, values)[number], float)
