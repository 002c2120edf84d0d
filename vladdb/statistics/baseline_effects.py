"""Each unit's past: its effect on the baseline's risks, in logit P = logit E + μ + u + q, with a q for each quarter."""

from dataclasses import replace

import numpy as np

from vladdb.statistics.comparison import FEWEST_UNITS, RiskCounts, added_to_give, comparable
from vladdb.statistics.matrices import Floats, Ints
from vladdb.statistics.multilevel import laplace
from vladdb.statistics.multilevel.counts import Counts
from vladdb.statistics.period_effects import MONTH_SD, combinations

MANY_UNITS = 20
# Where most units are alike the fitted variance is near zero, and one that always differed would seem to have changed.
# Real hospitals differ by a standard deviation of 0.5 or more, and their diagnosis groups by less.
LEAST_VARIANCE, LEAST_GROUP_VARIANCE = 0.5**2, 0.3**2


def fitted(counts: RiskCounts, quarter: Ints | None = None) -> laplace.LaplaceFit | None:
    """None if no case, or every case, had the event. What all units share in a quarter is no part of q."""
    if not 0 < counts.events.sum() < counts.cases.sum():
        return None
    levels, offset = [counts.unit], counts.log_odds
    if quarter is not None:
        levels.append(combinations(counts.unit, quarter))
        quarters = replace(counts, unit=combinations(quarter))
        offset = offset + quarters.modes(added_to_give(counts, counts.events.sum()), MONTH_SD**2)[0][quarters.unit]
    return laplace.fit(Counts(np.ones((len(offset), 1)), counts.cases, counts.events, tuple(levels), offset))


def pasts(counts: RiskCounts, quarter: Ints, months: int) -> dict[str, object]:
    """Figures for each unit, and last for one with no cases.

    That one, and any that is set apart, is in no fit. It is given the level of all units together, since μ alone is
    that of the middle unit, which is mostly a small one.
    """
    usable = comparable(counts)
    kept, quarter = counts.of(usable), quarter[usable[counts.unit]]
    has_others = usable.sum() >= FEWEST_UNITS
    is_nested = has_others and quarter.min() < quarter.max()
    effect, conditional_variance, weight = np.zeros((3, len(usable) + 1))
    in_fit, quarter_variance = np.append(usable, False), 0.0
    if fit := fitted(kept, quarter if is_nested else None):
        weight[in_fit] = kept.by_unit(kept.cases * kept.risk * (1 - kept.risk)) * 12 / months + 1e-9
        level = np.log(np.average(np.exp(fit.residuals[0]), weights=weight[in_fit]))
        effect[:], conditional_variance[:] = level, fit.variances[0] + level**2
        effect[in_fit], conditional_variance[in_fit] = fit.residuals[0], fit.conditional_variances()[0]
        if is_nested:
            # Few units often show none by chance, and what they seem to share has taken up a part of it.
            found = fit.variances[1] if usable.sum() >= MANY_UNITS else fit.variance_draws(seed=1)[:, 1].mean()
            quarter_variance = found / max(1 - weight @ weight / weight.sum() ** 2, 0.5)
        if fit.variances[0] < LEAST_VARIANCE:
            effect[in_fit], error = kept.modes(fit.coefficients[0], LEAST_VARIANCE)
            wandered = (1 - error / LEAST_VARIANCE) ** 2 * quarter_variance / len(np.unique(quarter))
            conditional_variance[in_fit] = error + wandered
    return {
        "mean": fit.coefficients[0] if fit else 0.0,
        "mean_variance": fit.covariance[0, 0] if fit else 0.0,
        "variance": fit.variances[0] if fit else 0.0,
        "effect": effect,
        "conditional_variance": conditional_variance,
        "quarter_variance": quarter_variance,
        "others_variance": _others_variance(weight, quarter_variance) * has_others,
        "set_apart": np.append(~usable, False),
    }


def _others_variance(weight: Floats, quarter_variance: float) -> Floats:
    """The error in a shift that the other units give: the chance in their baseline and in their year, and their own
    wandering, which only many units average away. `weight` is each unit's sum of E(1 - E) in a year."""
    others = weight.sum() - weight
    error = 2 * others + 2 * quarter_variance * (weight @ weight - weight**2)
    return np.asarray(np.divide(error, others**2, out=np.zeros(len(weight)), where=others > 0))
