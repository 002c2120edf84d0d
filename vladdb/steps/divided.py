"""The steps that divide a unit's observed and expected events over time (trends) and by kind of patient
(breakdowns)."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vladdb.engine.steps import step
from vladdb.statistics import comparison, trends
from vladdb.steps.tables import counts_by, numbered, numbers, rows_of, table_of

SPANS = pa.schema(
    {"unit_id": pa.int32(), "span": pa.string(), "peer_group": pa.string()}
    | dict.fromkeys(["last_month", "covered_month"], pa.date32())
    | dict.fromkeys(["months", "cases", "observed"], pa.int64())
    | dict.fromkeys(["expected", "observed_lower", "observed_upper", "all_units_ratio"], pa.float64())
    | dict.fromkeys(["comparable", "is_recalibrated"], pa.bool_())
)
LEVEL = ["indicator", "peer_group", "dimension", "level"]


@step("comparison")
def recalibrated_spans(trend_counts: pa.Table) -> pa.Table:
    """One row per unit and span (a quarter or a rolling year) in which it had cases, with its observed events, and its
    expected events recalibrated to that span."""
    tables = [SPANS.empty_table()]
    for indicator in pc.unique(trend_counts["indicator"]).to_pylist():
        rows = rows_of(trend_counts, indicator).sort_by(
            [(name, "ascending") for name in ("unit_id", "risk_band", "is_compared")]
        )
        unit, unit_ids = numbered(rows, "unit_id")
        new_unit = np.diff(unit, prepend=-1) != 0
        new_pool = new_unit | (np.diff(rows["risk_band"].to_numpy(), prepend=0) != 0)
        month = rows["month"].to_numpy().astype("datetime64[M]").astype(np.intp)
        order = np.argsort(month, kind="stable")  # So that no sum depends on the order of the extract's rows.
        sums = (each[order] for each in numbers(rows, "cases", "events", "expected"))
        counts = trends.Months(
            (new_pool.cumsum() - 1)[order], unit[new_pool], month[order], rows["is_compared"].to_numpy()[order], *sums
        )
        funnel_month = rows["funnel_month"][0].as_py()
        funnel_month = funnel_month and 12 * (funnel_month.year - 1970) + funnel_month.month - 1
        for figures in trends.spans(counts, rows["peer_group"].filter(new_unit).to_pylist(), funnel_month):
            tables.append(table_of(SPANS, unit_id=unit_ids.take(figures.pop("unit")), **figures))
    return pa.concat_tables(tables)


@step("comparison", "monitor.breakdowns")
def level_constants(shared_levels: pa.Table) -> pa.Table:
    """One row per peer group and level of a breakdown, such as weekend admissions. `added` is the intercept that
    recalibrates the level: added to its cases' log odds, it makes their expected events equal the observed."""
    tables = [shared_levels.select(LEVEL).slice(0, 0).append_column("added", pa.array([], pa.float64()))]
    for _, rows, levels, counts in counts_by(shared_levels, "indicator", "level_id"):
        each = (counts.of(np.arange(len(levels)) == level) for level in range(len(levels)))
        added = [comparison.calibrating_intercept(own, own.events.sum()) for own in each]
        firsts = rows.select(LEVEL).take(np.unique(counts.unit, return_index=True)[1])
        tables.append(firsts.append_column("added", pa.array(added)))
    return pa.concat_tables(tables)


@step("comparison", "monitor.breakdowns")
def level_tails(unit_levels: pa.Table) -> pa.Table:
    """One row per unit and level of a breakdown, with the exact Poisson interval of its events. `tail` is the smaller
    binomial tail probability of those events, given the unit's total (`among`) and the level's expected `share`."""
    from scipy.special import bdtr, bdtrc

    observed, among, share = (unit_levels[name].to_numpy() for name in ("observed", "among", "share"))
    lower, upper = comparison.exact_interval(observed.astype(float))
    tail = np.minimum(bdtr(observed, among, share), bdtrc(observed - 1, among, share))
    for name, values in {"observed_lower": lower, "observed_upper": upper, "tail": tail}.items():
        unit_levels = unit_levels.append_column(name, pa.array(values, pa.float64()))
    return unit_levels
