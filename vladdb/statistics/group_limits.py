"""Limits for the charts by diagnosis group. There are tens of thousands, so like charts share their Markov chains."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from vladdb.statistics import markov
from vladdb.statistics.markov import Weights
from vladdb.statistics.matrices import Floats, Ints
from vladdb.statistics.promises import MAX_H, Charts, rounded_up
from vladdb.statistics.uncertain import UncertainOdds

# A chart is taken to have these risks, moved to its own. A single risk would give chances that rise in jumps.
TYPICAL_RISK = 0.1
RISKS = markov.with_odds(np.full(7, TYPICAL_RISK), np.exp(np.linspace(-0.9, 0.9, 7)))
SHARES = np.array([6, 11, 12, 8, 4, 2, 1]) / 44
H_RATIO = 1.2  # Between the values of h at which chances are worked out.
ALIKE = 0.1  # Charts are alike if the logarithms of their volumes, and of their errors, round to one multiple of this.


@dataclass(frozen=True)
class GroupCharts:
    """One limit on an indicator's charts. Its volumes, but `real_monthly`, count cases of RISKS moved by `log_odds`."""

    odds: UncertainOdds
    head_start: float
    log_odds: Floats
    error: Floats
    monthly: Floats
    designed: Floats
    charted: Floats
    real_monthly: Floats

    @classmethod
    def of(cls, charts: Charts, risk: Floats, equivalent_cases: Floats, odds_ratio: float) -> "GroupCharts":
        risk, odds = markov.with_odds(risk, np.exp(charts.past_log_odds)), UncertainOdds(RISKS, SHARES, odds_ratio)
        # Below this, events are so rare that only their number matters.
        whole = np.clip(np.log(risk / (1 - risk) * (1 - TYPICAL_RISK) / TYPICAL_RISK), -2, 5).round()
        each = equivalent_cases * risk * (1 - risk) / _variance(whole)
        counts = charts.monthly * each, charts.designed * each, charts.segments.sum(axis=1) * each, charts.monthly
        return cls(odds, charts.head_start, whole, charts.past_variance, *counts)

    def figures(self, h: Floats, grid: Floats, hazards: Floats) -> list[Floats]:
        """Each chart's run lengths in its own cases, and the hazards of its first year and of its cases so far."""
        each = self.monthly / self.real_monthly * _variance(self.log_odds) / _variance(np.zeros(1))
        # Hazards fall about exponentially between the grid's points.
        along, charts = np.interp(h, grid, np.arange(len(grid))), np.arange(len(h))
        low, high = (hazards[end(along).astype(int), :, charts].T for end in (np.floor, np.ceil))
        year, _, so_far = low ** (1 - along % 1) * high ** (along % 1)
        return [*markov.run_lengths(Weights(RISKS, SHARES, self.odds.odds_ratio), h) / each, year, so_far]

    def hazards(self, months: int) -> Callable[[float], Floats]:
        """At an h, three rows with a value for each chart: its first year, its promise's months, its cases so far."""
        cases = np.concatenate([12 * self.monthly, months * self.designed, self.charted])
        moved, errors = np.tile(self.log_odds, 3), np.sqrt(np.tile(self.error, 3))
        steps = [(np.log(np.maximum(each, least)) / ALIKE).round() for each, least in ((cases, 0.01), (errors, 0.01))]
        # One number for the three, since sorting rows is slow.
        _, example, kind = np.unique((moved * 1000 + steps[0]) * 1000 + steps[1], True, return_inverse=True)
        volume, error = (np.exp(each[example] * ALIKE) for each in steps)
        spread = np.zeros(len(example)), error**2

        def at(h: float) -> Floats:
            found = self.odds.hazards(h, self.head_start, volume[:, None], moved[example], self.odds.highest(*spread))
            return np.asarray(self.odds.averaged(found[:, 0], *spread)[kind].reshape(3, -1))

        return at

    def sharing(self, probability: float, months: int, sharing: Ints, counted: Floats) -> tuple[Floats, Floats, Floats]:
        """Each chart's h, and the grid of h and the hazards that it was found from.

        The charts with one number in `sharing` have one h, at which the hazards of those that are `counted` add up to
        the promise.
        """
        allowed, grid, hazards, summed = -math.log1p(-probability), [abs(math.log(self.odds.odds_ratio))], [], []
        at = self.hazards(months)
        while True:
            hazards.append(at(grid[-1]))
            summed.append(np.bincount(sharing, hazards[-1][1] * counted))
            if summed[-1].max() <= allowed or grid[-1] >= MAX_H:
                break
            grid.append(min(grid[-1] * H_RATIO, MAX_H))
        points, totals, each = np.array(grid), np.array(summed), np.arange(len(summed[0]))
        high = np.minimum((np.minimum.accumulate(totals) > allowed).sum(axis=0), len(grid) - 1)
        low = np.maximum(high - 1, 0)
        gap, above = points[high] - points[low], np.maximum(totals[low, each], allowed)
        # A hazard that drops to nothing does so at an unknown place, so it is not taken to fall faster than this.
        below = np.maximum(totals[high, each], above * np.exp(-2 * gap))
        share = np.log(above / allowed) / np.maximum(np.log(above / below), 1e-9)
        return rounded_up(points[low] + np.minimum(share, 1) * gap)[sharing], points, np.array(hazards)


def _variance(log_odds: Floats) -> Floats:
    """Of one case of RISKS, moved by each of these."""
    mix = markov.with_odds(RISKS, np.exp(log_odds)[:, None])
    return np.asarray((mix * (1 - mix)) @ SHARES)
