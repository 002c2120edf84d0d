"""The h at which each chart keeps a promised chance of a false alarm."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from vladdb.engine.stopping import stop_if_asked
from vladdb.statistics import markov
from vladdb.statistics.markov import Weights
from vladdb.statistics.matrices import Floats
from vladdb.statistics.uncertain import UncertainOdds

MAX_H = 100.0
H_DECIMALS = 4
NARROW = 1.005  # A bracket of h that is still steep at this ratio of its ends holds a jump.


@dataclass(frozen=True)
class Charts:
    """Some charts of one indicator. `segments` has a row of case counts for each, padded with zeros.
    Promises rest on the `designed` cases a month, so that h holds still, and stated chances on the real `monthly` ones.

    Against its own past, a chart's log odds are moved by `past_log_odds`, with an error of variance `past_variance`.
    Its shifts rest on other units, and `against_others` is its volume over theirs.
    """

    monthly: Floats
    designed: Floats
    segments: Floats
    past_log_odds: Floats
    past_variance: Floats
    against_others: Floats
    head_start: float

    def __getitem__(self, chosen: Any) -> "Charts":
        arrays = ("monthly", "designed", "segments", "past_log_odds", "past_variance", "against_others")
        return replace(self, **{name: getattr(self, name)[chosen] for name in arrays})


# For an h and some charts, a column for each chart: h, and the hazards of its first year, of its cases so far and of
# the months of its promise.
Hazards = Callable[[float, Charts], Floats]


def against_all_units(weights: Weights, months: int, points: int) -> Hazards:
    def at(h: float, charts: Charts) -> Floats:
        stop_if_asked()
        found = markov.hazards([weights], h, charts.head_start, _cases(charts, months), points)[..., 0]
        return np.array([np.full(len(found), h), found[:, 0], found[:, 2:].sum(axis=1), found[:, 1]])

    return at


def against_own_past(odds: UncertainOdds, months: int) -> Hazards:
    def at(h: float, charts: Charts) -> Floats:
        # Chance at the other units passes into each month's shift. Over the cases that a signal takes, it is like an
        # error of half this variance. Simulation asks for the rest, as fitting again without outliers adds to it.
        passed_on = charts.against_others * math.log(odds.odds_ratio) ** 2 / h
        error = np.zeros(len(charts.past_log_odds)), charts.past_variance + passed_on
        found = odds.hazards(h, charts.head_start, _cases(charts, months), charts.past_log_odds, odds.highest(*error))
        parts = found[:, 0], found[:, 2:].sum(axis=1), found[:, 1]
        return np.array([np.full(len(found), h), *(odds.averaged(part, *error) for part in parts)])

    return at


def _cases(charts: Charts, months: int) -> Floats:
    return np.nan_to_num(np.column_stack([12 * charts.monthly, months * charts.designed, charts.segments]))


def rounded_up(h: Floats | float) -> Floats:
    """An h that can be written down, and that errs towards fewer false alarms."""
    return np.asarray(np.ceil(h * 10**H_DECIMALS) / 10**H_DECIMALS)


def keeping(probability: float, at: Hazards, charts: Charts, least_h: float, smooth: float) -> Floats:
    """The hazards at each chart's own h, by one bisection that all share. One that MAX_H does not satisfy gets that.

    A bracket of h is interpolated once the log hazard falls by less than `smooth` across it. The bisection's points
    depend only on the limit, so no chart's h depends on which other charts there are.
    """
    allowed = -math.log1p(-probability)

    def from_here(low: Floats, some: Charts) -> Floats:
        """Raise h for the charts that break the promise at the low one."""
        h, broken = low[0, 0], low[-1] > allowed
        if not broken.any() or h >= MAX_H:
            return low
        high = at(min(2 * h, MAX_H), some[broken])
        kept, found = high[-1] <= allowed, from_here(high.copy(), some[broken])
        found[:, kept] = between(low[:, broken][:, kept], high[:, kept], some[broken][kept])
        low[:, broken] = found
        return low

    def between(low: Floats, high: Floats, some: Charts) -> Floats:
        """For charts that break the promise at the low h and keep it at the high one."""
        steep = low[-1] > high[-1] * math.exp(smooth)
        found = high.copy()
        share = np.log(low[-1, ~steep] / allowed) / np.log(low[-1, ~steep] / high[-1, ~steep])
        found[:, ~steep] = _interpolated(low[:, ~steep], high[:, ~steep], share)
        if steep.any() and high[0, 0] / low[0, 0] > NARROW:
            middle = at(math.sqrt(low[0, 0] * high[0, 0]), some)
            kept = middle[-1] <= allowed
            for chosen, below, above in [(steep & kept, low, middle), (steep & ~kept, middle, high)]:
                found[:, chosen] = between(below[:, chosen], above[:, chosen], some[chosen])
        return found

    hazards = from_here(at(float(rounded_up(least_h)), charts), charts)
    hazards[0] = rounded_up(hazards[0] - 1e-9)
    return hazards


def _interpolated(low: Floats, high: Floats, share: Floats) -> Floats:
    """Hazards fall about exponentially as h rises."""
    return np.vstack([low[0] + share * (high[0] - low[0]), low[1:] ** (1 - share) * high[1:] ** share])
