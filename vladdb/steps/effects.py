"""Each unit's past: its effect on top of the baseline's risks, in logit P = logit E + μ + u, by Laplace."""

import numpy as np
import pyarrow as pa

from vladdb.engine.steps import step
from vladdb.statistics.comparison import RiskCounts
from vladdb.statistics.multilevel import laplace
from vladdb.statistics.multilevel.counts import Counts
from vladdb.steps.tables import counts_by_indicator, table_of

_FIGURES = dict.fromkeys(["mean", "variance", "effect", "conditional_variance"], pa.float64())
BASELINE = pa.schema({"indicator": pa.string(), "unit": pa.string(), "mean_variance": pa.float64()} | _FIGURES)
GROUPS = pa.schema({"indicator": pa.string(), "chart_id": pa.int32()} | _FIGURES)
LEAST_GROUP_VARIANCE = 0.3**2


@step("monitor")
def fitted_baseline_effects(baseline_counts: pa.Table) -> pa.Table:
    """One row per unit, and one with no unit for any that has no cases in the baseline."""
    tables = [BASELINE.empty_table()]
    for indicator, _, units, counts in counts_by_indicator(baseline_counts):
        mean, mean_variance, variance = _fit(counts)
        figures = {"mean": mean, "mean_variance": mean_variance, "variance": variance} | _modes(counts, mean, variance)
        tables.append(table_of(BASELINE, indicator=indicator, unit=_and_none(units), **figures))
    return pa.concat_tables(tables)


@step("monitor", "monitor.by_group")
def group_effects(group_counts: pa.Table) -> pa.Table:
    """The same for each chart by diagnosis group, from its one row of counts, and for any with no baseline.

    If most charts were alike, the fitted variance would be near zero, and the few that always differed would seem to
    have changed. So it is held at LEAST_GROUP_VARIANCE or more.
    """
    tables = [GROUPS.empty_table()]
    for indicator, _, charts, counts in counts_by_indicator(group_counts, "chart_id"):
        mean, _, variance = _fit(counts)
        variance = max(variance, LEAST_GROUP_VARIANCE)
        figures = {"mean": mean, "variance": variance} | _modes(counts, mean, variance)
        tables.append(table_of(GROUPS, indicator=indicator, chart_id=_and_none(charts), **figures))
    return pa.concat_tables(tables)


def _fit(counts: RiskCounts) -> tuple[float, float, float]:
    """μ, its variance, and that of u. All are zero if no case, or every case, had the event."""
    if not 0 < counts.events.sum() < counts.cases.sum():
        return 0.0, 0.0, 0.0
    fit = laplace.fit(
        Counts(np.ones((len(counts.unit), 1)), counts.cases, counts.events, (counts.unit,), counts.log_odds)
    )
    return fit.coefficients[0], fit.covariance[0, 0], fit.variances[0]


def _modes(counts: RiskCounts, mean: float, variance: float) -> dict[str, object]:
    effect, conditional_variance = counts.modes(mean, variance)
    return {"effect": np.append(effect, 0), "conditional_variance": np.append(conditional_variance, variance)}


def _and_none(keys: pa.Array) -> pa.Array:
    return pa.concat_arrays([keys, pa.nulls(1, keys.type)])
