"""Finds the threshold h at which each chart's CUSUM meets its false-alarm target, and the change that it can then
detect.

A chart's expected odds may be wrong without any change in care, so each probability of a signal is averaged over a
normal error in the log odds. Probabilities are handled as cumulative hazards, -ln P(no signal), because those add up
over charts that share a target.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from vladdb.statistics import markov
from vladdb.statistics.matrices import Floats, Ints, Mask
from vladdb.statistics.overdispersion import share_left
from vladdb.statistics.signal_tables import CHANGES, SignalTables

H_DECIMALS = 4
H_RATIO = 1.25  # Markov chains are run on a grid of values of h, each this many times the one before.
HIGHEST_H = 5000
DETECTION_MONTHS, DETECTION_PROBABILITY = 12, 0.8
# The error in a chart's log odds is averaged over these normal scores, with these weights.
ERROR_SCORES = np.linspace(-4, 4.5, 52)
ERROR_WEIGHTS = np.exp(-(ERROR_SCORES**2) / 2) / np.exp(-(ERROR_SCORES**2) / 2).sum()
RUN_SHARES = np.geomspace(1 / 32, 1, 11)  # The lengths of run that are tried, as shares of the period.
# A CUSUM picks out the worst stretch, so variation between quarters averages out less than over one fixed run. With
# this share of the run, and at most so many months, the probabilities match simulations of the full model.
AVERAGED_SHARE, LONGEST_AVERAGE = 0.75, 15


@dataclass(frozen=True)
class Charts:
    """The volume, case mix and uncertainty of some charts. Each field has a value for each chart. The last three are 0
    for a chart whose expected odds are taken as exact."""

    risk: Floats
    """The single risk at which cases would give events with the same mean and variance as the real case mix."""
    monthly_information: Floats
    """A month's sum of E(1 - E), where E is a case's expected risk."""
    baseline_error: Floats
    """The variance of the lasting error in the log odds, which comes from estimating the baseline effect."""
    additive: Floats
    """The additive overdispersion σ²: the part of a quarter's variance in log odds that is the same at any size."""
    adjustment_noise: Floats
    """The variance that estimating period effects from the other units adds, as a share of the chart's own."""

    def __getitem__(self, chosen: Any) -> "Charts":
        return Charts(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def error_over(self, months: Floats | float) -> Floats:
        """The variance of the error in the mean log odds of so many months."""
        quarters = np.maximum(months / 3, 1)
        noise = self.adjustment_noise / np.maximum(self.monthly_information * months, 1)
        return np.asarray(self.baseline_error + self.additive * share_left(quarters) + noise)


@dataclass(frozen=True)
class Thresholds:
    """Each chart's h, with the grid values below and above it, at which Markov chains are run."""

    h: Floats
    low: Floats
    high: Floats

    @classmethod
    def fixed(cls, h: float, charts: int) -> "Thresholds":
        return cls(*np.full((3, charts), h))

    def __getitem__(self, chosen: Any) -> "Thresholds":
        return Thresholds(self.h[chosen], self.low[chosen], self.high[chosen])

    def interpolated(self, figure_at: Callable[[Floats], Floats]) -> Floats:
        """Interpolate a positive figure at each chart's h, on the log scale, because hazards and run lengths change
        about exponentially with h."""
        if np.array_equal(self.low, self.high):
            return figure_at(self.h)
        share = np.clip((self.h - self.low) / np.maximum(self.high - self.low, 1e-12), 0, 1)
        return np.asarray(figure_at(self.low) ** (1 - share) * figure_at(self.high) ** share)


def rounded_up(h: Floats | float) -> Floats:
    """Round h so that it can be written down. Rounding up errs towards fewer false alarms."""
    return np.asarray(np.ceil(np.multiply(h, 10**H_DECIMALS) - 1e-6) / 10**H_DECIMALS)


def false_alarm_hazards(
    limit: SignalTables, h: Floats, charts: Charts, months: Floats | float, mean_error: Floats | float = 0
) -> Floats:
    """The cumulative hazard of a signal in each chart's first `months`, if its unit has not changed. `mean_error` is
    the mean of the error in the log odds, in the limit's direction."""
    from scipy.special import ndtr

    scores = limit.scores(h, charts.risk, charts.monthly_information * months)
    error = charts.error_over(np.minimum(AVERAGED_SHARE * _likeliest_run(limit, h, charts, months), LONGEST_AVERAGE))
    if error.any() or np.any(mean_error):
        errors = np.reshape(mean_error, (-1, 1)) + np.sqrt(error)[:, None] * ERROR_SCORES
        position = np.interp(errors, CHANGES, np.arange(len(CHANGES)))
        below = np.minimum(position.astype(int), len(CHANGES) - 2)
        low, high = (np.take_along_axis(scores, below + step, axis=1) for step in (0, 1))
        probability = (ndtr(low + (position - below) * (high - low)) * ERROR_WEIGHTS).sum(axis=1)
    else:
        probability = ndtr(scores[:, CHANGES == 0][:, 0])
    return np.asarray(-np.log1p(-np.clip(probability, markov.NEGLIGIBLE, 1 - 1e-15)))


def _likeliest_run(limit: SignalTables, h: Floats, charts: Charts, months: Floats | float) -> Floats:
    """The number of months over which a false alarm most probably builds up, by the normal approximation.

    Variation between quarters averages out over a long run but not over a short one, so this length decides how much of
    that variation counts.
    """
    size, runs = abs(math.log(limit.odds_ratio)), RUN_SHARES[:, None] * np.broadcast_to(months, len(h))
    information = np.maximum(charts.monthly_information * runs, 1e-12)
    excess_needed = h * (1 - limit.head_start) / size + information * size / 2
    z = excess_needed / np.sqrt(limit.multiplicative * information + information**2 * charts.error_over(runs))
    return np.asarray(runs[z.argmin(axis=0), np.arange(len(h))])


def meeting_target(
    limit: SignalTables, charts: Charts, probability: float, months: int, target_of: Ints, counted: Mask
) -> Thresholds:
    """The smallest h for each chart at which a false alarm within `months` has at most this `probability`.

    Charts with the same number in `target_of` share one target and one h, and only the `counted` ones use up the
    target. The grid of values that are tried depends on the limit alone, so unrelated charts cannot move an h.
    """
    allowed, targets = -math.log1p(-probability), target_of.max() + 1
    # From here up, no single case takes the CUSUM from zero to a signal, however small the unit.
    least = rounded_up(abs(math.log(limit.odds_ratio)))
    tried = limit.multiplicative * least * H_RATIO ** np.arange(math.ceil(math.log(HIGHEST_H / least, H_RATIO)))

    def hazards(index: Ints, wanted: Mask) -> Floats:
        chosen = counted & wanted[target_of]
        own = false_alarm_hazards(limit, tried[index[target_of[chosen]]], charts[chosen], months)
        return np.asarray(np.bincount(target_of[chosen], own, targets))

    # `low` ends as the last h that misses the target, or as -1. Long strides find its range, and short ones narrow it.
    low, at_low, at_high = np.full(targets, -1), np.zeros(targets), np.zeros(targets)
    for stride in (4, 2, 1):
        moving = np.ones(targets, bool)
        while (moving := moving & (low + stride < len(tried))).any():
            found = hazards(low + stride, moving)
            misses = moving & (found > allowed)
            at_low[misses], at_high[moving & ~misses] = found[misses], found[moving & ~misses]
            low[misses] += stride
            moving = misses & (stride == 4)
    below, above = (tried[np.clip(index, 0, len(tried) - 1)] for index in (low, low + 1))
    # Interpolate the log hazard. If it drops to nothing, it does so at an unknown h, so its rate of fall is capped.
    at_low = np.maximum(at_low, allowed)
    fall = np.clip(np.log(at_low / np.maximum(at_high, markov.NEGLIGIBLE)), 1e-9, 3 + 2 * (above - below))
    share = np.minimum(np.log(at_low / allowed) / fall, 1)
    return Thresholds(rounded_up(below + share * (above - below)), below, above)[target_of]


def detectable_changes(limit: SignalTables, h: Floats, charts: Charts) -> Floats:
    """The smallest change in log odds that each chart signals within a year with a probability of 80%.

    It is infinite if even the largest of CHANGES would not be signalled. The normal score of that probability is nearly
    linear in the change, so the error in the log odds simply adds to its variance.
    """
    from scipy.special import ndtri

    scores = limit.scores(h, charts.risk, charts.monthly_information * DETECTION_MONTHS)
    wanted = ndtri(DETECTION_PROBABILITY)
    at_half, at_wanted = _change_at(scores, 0), _change_at(scores, wanted)
    found = at_half + np.sqrt((at_wanted - at_half) ** 2 + wanted**2 * charts.error_over(DETECTION_MONTHS))
    return np.where(scores[:, -1] >= wanted, np.maximum(found, 1e-6), np.inf)


def _change_at(scores: Floats, wanted: float) -> Floats:
    """The change in log odds at which each chart's normal score reaches `wanted`, by linear interpolation."""
    above, charts = np.clip((scores < wanted).sum(axis=1), 1, len(CHANGES) - 1), np.arange(len(scores))
    low, high = scores[charts, above - 1], scores[charts, above]
    share = np.clip((wanted - low) / np.maximum(high - low, 1e-12), 0, 1)
    return np.asarray(CHANGES[above - 1] + share * (CHANGES[above] - CHANGES[above - 1]))
