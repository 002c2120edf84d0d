"""Baseline effects: how far each unit's results in the baseline differed from what the risk model expects.

They come from the multilevel model logit P = logit E + μ + u + q. P is a case's probability of the event, E is its risk
under the risk model, μ is the mean of all units, u is its unit's random effect, and q is a random effect of that unit
in that calendar quarter. A unit's baseline effect is μ + u.
"""

from dataclasses import replace

import numpy as np

from vladdb.statistics.comparison import FEWEST_UNITS, RiskCounts, calibrating_intercept, comparable
from vladdb.statistics.matrices import Floats, Ints
from vladdb.statistics.multilevel import laplace
from vladdb.statistics.multilevel.counts import Counts
from vladdb.statistics.period_effects import MONTH_SD, combinations

UNIT, QUARTER = 0, 1  # The levels of the multilevel model, outermost first.
MANY_UNITS = 20
# Where most units are alike the fitted variance is near zero, and one that always differed would seem to have changed.
# Real hospitals differ by a standard deviation of 0.5 or more, and their diagnosis groups by less.
MIN_UNIT_VARIANCE, MIN_GROUP_VARIANCE = 0.5**2, 0.3**2


def fitted(counts: RiskCounts, quarter: Ints | None = None) -> laplace.LaplaceFit | None:
    """Fit the model, without q unless `quarter` is given. Returns None if no case, or every case, had the event.

    Each quarter's period effect, which all units share, is removed first so that it does not count towards q.
    """
    if not 0 < counts.events.sum() < counts.cases.sum():
        return None
    levels, offset = [counts.unit], counts.log_odds
    if quarter is not None:
        levels.append(combinations(counts.unit, quarter))
        quarters = replace(counts, unit=combinations(quarter))
        period_effects, _ = quarters.modes(calibrating_intercept(counts, counts.events.sum()), MONTH_SD**2)
        offset = offset + period_effects[quarters.unit]
    return laplace.fit(Counts(np.ones((len(offset), 1)), counts.cases, counts.events, tuple(levels), offset))


def unit_effects(counts: RiskCounts, quarter: Ints, months: int) -> dict[str, object]:
    """Each unit's `effect` u with its conditional variance, and the model's `mean` μ and variances.

    The arrays have one extra element at the end, for a unit with no cases in the baseline. That unit, and any that is
    not comparable (`set_apart`), is left out of the fit. It is given the level of all units together, because μ alone
    describes the median unit, which is usually a small one. `months` is the length of the baseline.
    """
    usable = comparable(counts)
    kept, quarter = counts.of(usable), quarter[usable[counts.unit]]
    has_others = usable.sum() >= FEWEST_UNITS
    is_nested = has_others and quarter.min() < quarter.max()
    effect, conditional_variance, weight = np.zeros((3, len(usable) + 1))
    in_fit, quarter_variance = np.append(usable, False), 0.0
    if fit := fitted(kept, quarter if is_nested else None):
        weight[in_fit] = kept.by_unit(kept.cases * kept.risk * (1 - kept.risk)) * 12 / months + 1e-9
        level = np.log(np.average(np.exp(fit.residuals[UNIT]), weights=weight[in_fit]))
        effect[:], conditional_variance[:] = level, fit.variances[UNIT] + level**2
        effect[in_fit], conditional_variance[in_fit] = fit.residuals[UNIT], fit.conditional_variances()[UNIT]
        if is_nested:
            # Among few units the estimate is often zero by chance, so the mean of its distribution is used. The
            # period effects have absorbed a part of this variance, which the division restores.
            has_many = usable.sum() >= MANY_UNITS
            found = fit.variances[QUARTER] if has_many else fit.variance_draws(seed=1)[:, QUARTER].mean()
            quarter_variance = found / max(1 - weight @ weight / weight.sum() ** 2, 0.5)
        if fit.variances[UNIT] < MIN_UNIT_VARIANCE:
            effect[in_fit], error = kept.modes(fit.coefficients[0], MIN_UNIT_VARIANCE)
            quarter_error = (1 - error / MIN_UNIT_VARIANCE) ** 2 * quarter_variance / len(np.unique(quarter))
            conditional_variance[in_fit] = error + quarter_error
    return {
        "mean": fit.coefficients[0] if fit else 0.0,
        "mean_variance": fit.covariance[0, 0] if fit else 0.0,
        "variance": fit.variances[UNIT] if fit else 0.0,
        "effect": effect,
        "conditional_variance": conditional_variance,
        "quarter_variance": quarter_variance,
        "others_variance": _others_variance(weight, quarter_variance) * has_others,
        "set_apart": np.append(~usable, False),
    }


def _others_variance(weight: Floats, quarter_variance: float) -> Floats:
    """For each unit, the variance of the error in a period effect that is estimated from the other units.

    It comes from their chance variation and their variation between quarters. Each counts twice: once in the baseline,
    and once in the monitored year. `weight` is each unit's sum of E(1 - E) in a year.
    """
    others = weight.sum() - weight
    error = 2 * others + 2 * quarter_variance * (weight @ weight - weight**2)
    return np.asarray(np.divide(error, others**2, out=np.zeros(len(weight)), where=others > 0))
