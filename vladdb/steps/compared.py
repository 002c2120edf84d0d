"""The steps that compare units with one another."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vladdb.engine.steps import step
from vladdb.statistics import comparison
from vladdb.statistics.comparison import Levelled, RiskCounts
from vladdb.steps.tables import counts_by, rows_of, table_of

SCHEMA = pa.schema(
    dict.fromkeys(["indicator", "peer_group", "unit"], pa.string())
    | dict.fromkeys(["is_own", "comparable", "is_recalibrated"], pa.bool_())
    | dict.fromkeys(["cases", "observed", "counted_cases", "counted_observed"], pa.int64())
    | dict.fromkeys(["levelled_by", "modelled", "expected", "information", "counted_expected"], pa.float64())
    | dict.fromkeys(["variance", "reliability", "probability_worse"], pa.float64())
    | {name + end: pa.float64() for name in ("effect", "predicted") for end in ("", "_lower", "_upper")}
)


@step("comparison")
def comparisons(compared_counts: pa.Table) -> pa.Table:
    """One row per unit and comparison that it takes part in. `modelled` is what the risk model expects before it is
    recalibrated to the comparison period, and `information` is the variance of the unit's events."""
    tables = [SCHEMA.empty_table()]
    for indicator, rows, units, counts in counts_by(compared_counts, "indicator", "unit"):
        tables += _compared(indicator, rows, units, counts)
    return pa.concat_tables(tables)


@step("comparison", "baseline")
def baseline_comparisons(alerted_baseline_counts: pa.Table) -> pa.Table:
    """The same over each baseline, which tells whether a unit always differed."""
    tables = [SCHEMA.empty_table().append_column("baseline_id", pa.array([], pa.int32()))]
    for baseline_id in pc.unique(alerted_baseline_counts["baseline_id"]):
        compared = comparisons(rows_of(alerted_baseline_counts, baseline_id, "baseline_id"))
        tables.append(compared.append_column("baseline_id", pa.repeat(baseline_id, len(compared))))
    return pa.concat_tables(tables)


def _compared(indicator: str, rows: pa.Table, units: pa.Array, counts: RiskCounts) -> list[pa.Table]:
    peers = rows["peer_group"].take(np.unique(counts.unit, return_index=True)[1]).to_pylist()
    tables = []
    for peer_group, inside, is_own, levelled in comparison.comparisons(counts, peers):
        own, risks = levelled.counts, levelled.counts.risks_with(levelled.levelled_by)
        counted_cases, counted_events = (
            rows[f"counted_{name}"].to_numpy()[inside[counts.unit]] for name in ("cases", "events")
        )
        counted = replace(own, cases=counted_cases.astype(float), events=counted_events.astype(float))
        # What is left of an indicator that overlaps others is recalibrated again, so that it too adds up.
        is_cut = levelled.is_recalibrated and counted.cases.sum() < own.cases.sum()
        counted_risks = own.risks_with(Levelled.among(counted, levelled.comparable).levelled_by) if is_cut else risks
        shared = {
            "indicator": indicator,
            "peer_group": peer_group,
            "is_recalibrated": levelled.is_recalibrated,
            "levelled_by": levelled.levelled_by,
        }
        figures = comparison.effects(levelled) | {
            "cases": own.by_unit(own.cases),
            "observed": own.by_unit(own.events),
            "modelled": own.expected_with(0),
            "expected": own.by_unit(own.cases * risks),
            "information": own.by_unit(own.cases * risks * (1 - risks)),
            "counted_cases": own.by_unit(counted_cases),
            "counted_observed": own.by_unit(counted_events),
            "counted_expected": own.by_unit(counted_cases * counted_risks),
        }
        flags = {"is_own": is_own[inside], "comparable": levelled.comparable}
        tables.append(table_of(SCHEMA, unit=units.filter(inside), **shared, **figures, **flags))
    return tables
