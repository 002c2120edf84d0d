"""Each unit's past: its effect on the baseline's risks, in logit P = logit E + μ + u + q, with a q for each quarter."""

import numpy as np

from vladdb.statistics.comparison import FEWEST_UNITS, RiskCounts, comparable
from vladdb.statistics.multilevel import laplace
from vladdb.statistics.multilevel.counts import Counts, Floats, Ints


def fitted(counts: RiskCounts, quarters: Ints | None = None) -> laplace.LaplaceFit | None:
    """None if no case, or every case, had the event."""
    if not 0 < counts.events.sum() < counts.cases.sum():
        return None
    levels = (counts.unit,) if quarters is None else (counts.unit, quarters)
    return laplace.fit(Counts(np.ones((len(counts.unit), 1)), counts.cases, counts.events, levels, counts.log_odds))


def pasts(counts: RiskCounts, quarter: Ints, months: int) -> dict[str, object]:
    """Figures for each unit, and last for one with no cases. That one, and any that is set apart, is in no fit."""
    usable = comparable(counts)
    kept, quarter = counts.of(usable), quarter[usable[counts.unit]]
    has_others = usable.sum() >= FEWEST_UNITS
    is_nested = has_others and quarter.min() < quarter.max()
    unit_quarter = np.unique(kept.unit * (quarter.max() + 1) + quarter, return_inverse=True)[1]
    fit = fitted(kept, unit_quarter if is_nested else None)
    variance, quarter_variance = (fit.variances[0], fit.variances[1] if is_nested else 0.0) if fit else (0.0, 0.0)
    effect, weight, in_fit = np.zeros(len(usable) + 1), np.zeros(len(usable) + 1), np.append(usable, False)
    conditional_variance = np.full(len(effect), variance)
    if fit:
        effect[in_fit], conditional_variance[in_fit] = fit.residuals[0], fit.conditional_variances()[0]
        weight[in_fit] = kept.by_unit(kept.cases * kept.risk * (1 - kept.risk)) * 12 / months
    return {
        "mean": fit.coefficients[0] if fit else 0.0,
        "mean_variance": fit.covariance[0, 0] if fit else 0.0,
        "variance": variance,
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
    return np.divide(error, others**2, out=np.zeros(len(weight)), where=others > 0)
