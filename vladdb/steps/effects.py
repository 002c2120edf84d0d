"""The steps behind "did it change?": each unit's past, and the shifts that all units share."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vladdb.engine.steps import step
from vladdb.statistics import baseline_effects
from vladdb.statistics.comparison import RiskCounts
from vladdb.statistics.overdispersion import overdispersion
from vladdb.statistics.period_effects import Cells
from vladdb.steps.tables import counts_by, numbered, table_of

_FIGURES = dict.fromkeys(["mean", "variance", "effect", "conditional_variance"], pa.float64())
BASELINE = pa.schema(
    {"baseline_id": pa.int32(), "unit": pa.string(), "set_apart": pa.bool_(), "cases": pa.int64(), "events": pa.int64()}
    | dict.fromkeys(["mean_variance", "quarter_variance", "others_variance"], pa.float64())
    | _FIGURES
)
OVERDISPERSION = pa.schema({"baseline_id": pa.int32(), "multiplicative": pa.float64(), "additive": pa.float64()})
GROUPS = pa.schema({"baseline_id": pa.int32(), "chart_id": pa.int32()} | _FIGURES)
SHIFTS = pa.schema(
    {"cell_id": pa.int32()}
    | dict.fromkeys(["shift", "month_shift", "diagnosis_shift", "expected", "variance", "shifted"], pa.float64())
)


@step("monitor")
def fitted_baseline_effects(baseline_counts: pa.Table) -> pa.Table:
    """One row per baseline and unit, and one with no unit for any that has no cases in the baseline."""
    tables = [BASELINE.empty_table()]
    for baseline_id, rows, units, counts in counts_by(baseline_counts, "baseline_id", "unit", "quarter"):
        figures = baseline_effects.pasts(counts, rows["quarter"].to_numpy().astype(np.intp), rows["months"][0].as_py())
        totals = {name: np.append(counts.by_unit(getattr(counts, name)), 0) for name in ("cases", "events")}
        tables.append(table_of(BASELINE, baseline_id=baseline_id, unit=_and_none(units), **figures, **totals))
    return pa.concat_tables(tables)


@step("monitor")
def fitted_overdispersion(baseline_quarters: pa.Table) -> pa.Table:
    """One row per baseline: φ as `multiplicative`, and σ² as `additive`."""
    found = []
    for baseline_id, rows, _, counts in counts_by(
        baseline_quarters, "baseline_id", "unit", "quarter", "diagnosis_group"
    ):
        quarter, group = rows["quarter"].to_numpy().astype(np.intp), numbered(rows, "diagnosis_group")[0]
        found.append(
            dict(zip(OVERDISPERSION.names, (baseline_id, *overdispersion(counts, quarter, group)), strict=True))
        )
    return pa.Table.from_pylist(found, OVERDISPERSION)


@step("monitor", "monitor.by_group")
def group_effects(group_counts: pa.Table) -> pa.Table:
    """The same for each chart by diagnosis group, from its one row of counts, and for any with no baseline."""
    tables = [GROUPS.empty_table()]
    for baseline_id, _, charts, counts in counts_by(group_counts, "baseline_id", "chart_id"):
        fit = baseline_effects.fitted(counts)
        mean = fit.coefficients[0] if fit else 0.0
        variance = max(fit.variances[0] if fit else 0, baseline_effects.LEAST_GROUP_VARIANCE)
        effect, conditional = counts.modes(mean, variance)
        figures = {"effect": np.append(effect, 0), "conditional_variance": np.append(conditional, variance)}
        shared = {"baseline_id": baseline_id, "mean": mean, "variance": variance}
        tables.append(table_of(GROUPS, chart_id=_and_none(charts), **shared, **figures))
    return pa.concat_tables(tables)


@step("monitor", "baseline")
def fitted_shifts(period_effect_cells: pa.Table) -> pa.Table:
    """One row per cell, with the figures of Cells.shifts."""
    tables = [SHIFTS.empty_table()]
    in_order = pc.sort_indices(period_effect_cells["cell_id"])
    for indicator in pc.unique(period_effect_cells["indicator"]).to_pylist():
        own = in_order.filter(pc.equal(period_effect_cells["indicator"], indicator).take(in_order))
        tables.append(
            table_of(
                SHIFTS, cell_id=period_effect_cells["cell_id"].take(own), **_cells(period_effect_cells, own).shifts()
            )
        )
    return pa.concat_tables(tables)


def _cells(period_effect_cells: pa.Table, own: pa.Array) -> Cells:
    """A nation has millions, outside DuckDB's memory limit. So one column is copied at a time, and none is kept."""

    def column(name: str) -> pa.Table:
        return period_effect_cells.select([name]).take(own)

    risks = column("risks")[0]
    cell, pooled = np.repeat(np.arange(len(own)), pc.list_value_length(risks).to_numpy()), pc.list_flatten(risks)
    # So that no sum depends on the order of the extract's rows.
    order = np.lexsort((pc.struct_field(pooled, "risk").to_numpy(), cell))
    counts = (pc.struct_field(pooled, name).to_numpy()[order].astype(float) for name in ("cases", "events", "risk"))
    return Cells(
        RiskCounts(cell, *counts),
        unit=numbered(column("unit_id"), "unit_id")[0],
        month=column("month")[0].to_numpy().astype("datetime64[M]").astype(np.intp),
        diagnosis=numbered(column("diagnosis"), "diagnosis")[0],
        **{name: column(name)[0].to_numpy() for name in ("is_new", "has_past", "past_log_odds", "past_variance")},
    )


def _and_none(keys: pa.Array) -> pa.Array:
    return pa.concat_arrays([keys, pa.nulls(1, keys.type)])
