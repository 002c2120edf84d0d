"""The steps behind "did it change?": each unit's past, and the shifts that all units share."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vladdb.engine.steps import step
from vladdb.statistics import past
from vladdb.statistics.comparison import RiskCounts
from vladdb.statistics.shifts import Cells
from vladdb.steps.tables import counts_by, numbered, rows_of, table_of

_FIGURES = dict.fromkeys(["mean", "variance", "effect", "conditional_variance"], pa.float64())
BASELINE = pa.schema(
    {"baseline_id": pa.int32(), "unit": pa.string(), "set_apart": pa.bool_()}
    | dict.fromkeys(["mean_variance", "quarter_variance", "others_variance"], pa.float64())
    | _FIGURES
)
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
        figures = past.pasts(counts, rows["quarter"].to_numpy(), rows["months"][0].as_py())
        tables.append(table_of(BASELINE, baseline_id=baseline_id, unit=_and_none(units), **figures))
    return pa.concat_tables(tables)


@step("monitor", "monitor.by_group")
def group_effects(group_counts: pa.Table) -> pa.Table:
    """The same for each chart by diagnosis group, from its one row of counts, and for any with no baseline."""
    tables = [GROUPS.empty_table()]
    for baseline_id, _, charts, counts in counts_by(group_counts, "baseline_id", "chart_id"):
        fit = past.fitted(counts)
        mean = fit.coefficients[0] if fit else 0.0
        variance = max(fit.variances[0] if fit else 0, past.LEAST_GROUP_VARIANCE)
        effect, conditional = counts.modes(mean, variance)
        figures = {"effect": np.append(effect, 0), "conditional_variance": np.append(conditional, variance)}
        shared = {"baseline_id": baseline_id, "mean": mean, "variance": variance}
        tables.append(table_of(GROUPS, chart_id=_and_none(charts), **shared, **figures))
    return pa.concat_tables(tables)


@step("monitor", "baseline")
def fitted_shifts(shift_cells: pa.Table) -> pa.Table:
    """One row per cell, with the figures of Cells.shifts."""
    tables = [SHIFTS.empty_table()]
    for indicator in pc.unique(shift_cells["indicator"]).to_pylist():
        rows = rows_of(shift_cells, indicator).sort_by("cell_id")
        risks = pc.list_flatten(rows["risks"])
        cell = np.repeat(np.arange(len(rows)), pc.list_value_length(rows["risks"]).to_numpy())
        cases, events, risk = (
            pc.struct_field(risks, name).to_numpy().astype(float) for name in ("cases", "events", "risk")
        )
        order = np.lexsort((risk, cell))  # So that no sum depends on the order of the extract's rows.
        cells = Cells(
            RiskCounts(cell[order], cases[order], events[order], risk[order]),
            unit=numbered(rows, "unit_id")[0],
            month=rows["month"].to_numpy().astype("datetime64[M]").astype(np.intp),
            diagnosis=numbered(rows, "diagnosis")[0],
            is_new=rows["is_new"].to_numpy(),
            has_past=rows["has_past"].to_numpy(),
            past_log_odds=rows["past_log_odds"].to_numpy(),
            past_variance=rows["past_variance"].to_numpy(),
        )
        tables.append(table_of(SHIFTS, cell_id=rows["cell_id"], **cells.shifts()))
    return pa.concat_tables(tables)


def _and_none(keys: pa.Array) -> pa.Array:
    return pa.concat_arrays([keys, pa.nulls(1, keys.type)])
