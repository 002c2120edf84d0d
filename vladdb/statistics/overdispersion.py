"""Estimates overdispersion: how much a unit's results vary between quarters, beyond chance, when care has not changed.

The variance of a quarter's log odds is modelled as φ / V + σ². V is the quarter's sum of E(1 - E), where E is a case's
risk. φ is the multiplicative overdispersion and σ² the additive, so chance alone gives φ = 1 and σ = 0. The additive
part is correlated between successive quarters.
"""

import numpy as np

from vladdb.statistics.comparison import FEWEST_UNITS, RiskCounts
from vladdb.statistics.intercepts import with_intercepts
from vladdb.statistics.matrices import Floats, Ints, Mask
from vladdb.statistics.period_effects import GROUP_SD, MONTH_SD, combinations

QUARTER_CORRELATION = 0.5
FEWEST_EVENTS, ENOUGH_UNITS = 10, 10
UNIT_SD = 1.0  # The standard deviation of the normal prior on each unit's own level, in log odds.
# The likelihood is an F distribution's, whose heavy tail keeps one erratic unit from widening every unit's limits.
TAIL_DF = 20
ERRATIC_TAIL = 0.001  # A unit is erratic if variation as large as its own is less probable than this.
# The priors are of the size seen in real states: an exponential one for φ - 1, and a half-normal one for σ.
PRIOR_EXCESS, PRIOR_SD = 0.3, 0.075
_ROOTS = (np.arange(50) + 0.5) / 50  # Squaring these gives a grid that is finest near zero.
EXCESSES, SDS = 5 * _ROOTS[:, None] ** 2, _ROOTS[None, :] ** 2  # The grids of φ - 1 and of σ.


def share_left(quarters: Floats) -> Floats:
    """The share of σ² that is left in the mean of so many successive quarters."""
    r = QUARTER_CORRELATION
    return ((1 + r) / (1 - r) - 2 * r * (1 - r**quarters) / (quarters * (1 - r) ** 2)) / quarters


def overdispersion(counts: RiskCounts, quarter: Ints, diagnosis_group: Ints) -> tuple[float, float]:
    """Estimate φ and σ². A unit that varies far more than the rest also distorts the period effects, so they are fitted
    again without any such erratic unit."""
    multiplicative, additive, is_erratic = _fitted(counts, quarter, diagnosis_group)
    if is_erratic.any() and not is_erratic.all():
        kept = ~is_erratic[counts.unit]
        multiplicative, additive, _ = _fitted(counts.of(~is_erratic), quarter[kept], diagnosis_group[kept])
    return multiplicative, additive


def _fitted(counts: RiskCounts, quarter: Ints, diagnosis_group: Ints) -> tuple[float, float, Mask]:
    """The posterior means of φ and σ², and which units vary far more than those allow.

    Units that are few, or all of one size, cannot tell the two apart. The likeliest σ is then often 0, which would give
    a much larger unit too tight a limit. Posterior means share the variation between both.
    """
    from scipy.special import fdtrc

    pearson, information, quarters = _pearson_statistics(counts, quarter, diagnosis_group)
    used, dfs = (counts.by_unit(counts.events) >= FEWEST_EVENTS) & (quarters >= 2), np.maximum(quarters - 1, 1)
    # Correlated quarters differ from their own mean by less than σ² alone would suggest. In a baseline of under a year,
    # correcting for that would double σ² on the assumed correlation alone, and real rises were then missed.
    left = share_left(quarters) if quarters.max() >= 4 else 1 / quarters
    sizes = information * (1 - left) / dfs
    log_posterior = np.log(EXCESSES * SDS) / 2 - EXCESSES / PRIOR_EXCESS - (SDS / PRIOR_SD) ** 2 / 2
    for statistic, size, df in zip(pearson[used], sizes[used], dfs[used], strict=True):
        # The factor keeps the heavy tail from biasing the estimates where no unit is erratic.
        scale = (1 + EXCESSES + SDS**2 * size) * (1 - 2 / (df + TAIL_DF))
        tail = (df + TAIL_DF) * np.log1p(statistic / (TAIL_DF * scale))
        log_posterior -= (df * np.log(scale) + tail) / 2
    weight = np.exp(log_posterior - log_posterior.max())

    def estimate(values: Floats) -> float:
        """The posterior mean. With few units it is uncertain, and too low a value gives false alarms, so one standard
        deviation is then added."""
        mean, square = ((weight * values**power).sum() / weight.sum() for power in (1, 2))
        return float(mean + (used.sum() < ENOUGH_UNITS) * np.sqrt(max(square - mean**2, 0)))

    multiplicative, additive = estimate(1 + EXCESSES), estimate(SDS**2)
    tails = fdtrc(dfs, TAIL_DF, pearson / dfs / (multiplicative + additive * sizes))
    return multiplicative, additive, used & (tails < ERRATIC_TAIL)


def _pearson_statistics(counts: RiskCounts, quarter: Ints, diagnosis_group: Ints) -> tuple[Floats, Floats, Floats]:
    """For each unit: Pearson's chi-squared statistic of its quarters around its own level, their total V, and the
    number of quarters."""
    quarter, factors = combinations(quarter), [(counts.unit, UNIT_SD)]
    # Among too few units, charts are not adjusted for period effects, so those count as variation between quarters.
    is_adjusted = counts.unit.max() + 1 >= FEWEST_UNITS
    if is_adjusted:
        factors += [(quarter, MONTH_SD), (combinations(quarter, diagnosis_group), GROUP_SD)]
    risk, unit_quarter = with_intercepts(counts, factors), combinations(counts.unit, quarter)
    gap = np.bincount(unit_quarter, counts.events - counts.cases * risk)
    variance = np.bincount(unit_quarter, counts.cases * risk * (1 - risk)) + 1e-9
    unit = counts.unit[np.unique(unit_quarter, return_index=True)[1]]
    pearson, information, quarters = (
        np.bincount(unit, each).astype(float) for each in (gap**2 / variance, variance, None)
    )
    if is_adjusted:  # The period effects have absorbed a part of a large unit's own variation.
        pearson /= np.maximum(1 - information / information.sum(), 0.5)
    return pearson, information, quarters
