"""The fits that let a chart compare a unit with its own baseline: each unit's baseline effect, the overdispersion
between quarters, and the period effects that all units share."""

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
PERIOD_EFFECTS = pa.schema(
    {"cell_id": pa.int32()}
    | dict.fromkeys(
        ["period_effect", "month_effect", "diagnosis_effect", "expected", "variance", "adjusted_expected"], pa.float64()
    )
)


@step("monitor")
def fitted_baseline_effects(baseline_counts: pa.Table) -> pa.Table:
    """One row per baseline and unit, with how far its log odds differed from the risk model's: `mean` + `effect`. A
    further row with no unit stands for any unit that had no cases in the baseline."""
    tables = [BASELINE.empty_table()]
    for baseline_id, rows, units, counts in counts_by(baseline_counts, "baseline_id", "unit", "quarter"):
        figures = baseline_effects.unit_effects(
            counts, rows["quarter"].to_numpy().astype(np.intp), rows["months"][0].as_py()
        )
        totals = {name: np.append(counts.by_unit(getattr(counts, name)), 0) for name in ("cases", "events")}
        tables.append(table_of(BASELINE, baseline_id=baseline_id, unit=_with_null(units), **figures, **totals))
    return pa.concat_tables(tables)


@step("monitor")
def fitted_overdispersion(baseline_quarters: pa.Table) -> pa.Table:
    """One row per baseline, with the `multiplicative` and `additive` parts of units' variation between quarters."""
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
    """One row per diagnosis group's chart, with the unit's shrunken baseline effect in that group, on top of its
    overall effect. A further row with no chart stands for any that had no cases in the baseline."""
    tables = [GROUPS.empty_table()]
    for baseline_id, _, charts, counts in counts_by(group_counts, "baseline_id", "chart_id"):
        fit = baseline_effects.fitted(counts)
        mean = fit.coefficients[0] if fit else 0.0
        variance = max(fit.variances[0] if fit else 0, baseline_effects.MIN_GROUP_VARIANCE)
        effect, conditional = counts.modes(mean, variance)
        figures = {"effect": np.append(effect, 0), "conditional_variance": np.append(conditional, variance)}
        shared = {"baseline_id": baseline_id, "mean": mean, "variance": variance}
        tables.append(table_of(GROUPS, chart_id=_with_null(charts), **shared, **figures))
    return pa.concat_tables(tables)


@step("monitor", "baseline")
def fitted_period_effects(period_effect_cells: pa.Table) -> pa.Table:
    """One row per cell (a unit's cases of one diagnosis in one month), with the change in log odds that the other units
    showed in that month and diagnosis."""
    tables = [PERIOD_EFFECTS.empty_table()]
    in_order = pc.sort_indices(period_effect_cells["cell_id"])
    for indicator in pc.unique(period_effect_cells["indicator"]).to_pylist():
        own = in_order.filter(pc.equal(period_effect_cells["indicator"], indicator).take(in_order))
        effects = _cells(period_effect_cells, own).period_effects()
        tables.append(table_of(PERIOD_EFFECTS, cell_id=period_effect_cells["cell_id"].take(own), **effects))
    return pa.concat_tables(tables)


def _cells(period_effect_cells: pa.Table, own: pa.Array) -> Cells:
    """The rows `own` as arrays. National data has millions of cells, and these arrays are outside DuckDB's memory
    limit, so only one column is copied at a time."""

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
        is_new=column("is_new")[0].to_numpy(),
        has_baseline_effect=column("has_usable_baseline")[0].to_numpy(),
        baseline_effect=column("baseline_log_odds")[0].to_numpy(),
        predictive_variance=column("predictive_variance")[0].to_numpy(),
    )


def _with_null(keys: pa.Array) -> pa.Array:
    return pa.concat_arrays([keys, pa.nulls(1, keys.type)])
