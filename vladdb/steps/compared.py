"""The steps that compare each unit's observed and expected events with those of other units in the same period."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vladdb.engine.steps import step
from vladdb.statistics import comparison
from vladdb.statistics.comparison import Recalibration, RiskCounts
from vladdb.steps.tables import counts_by, rows_of, table_of

SCHEMA = pa.schema(
    dict.fromkeys(["indicator", "peer_group", "unit"], pa.string())
    | dict.fromkeys(["is_own", "comparable", "is_recalibrated"], pa.bool_())
    | dict.fromkeys(["cases", "observed", "counted_cases", "counted_observed"], pa.int64())
    | dict.fromkeys(["added_log_odds", "modelled", "expected", "information", "counted_expected"], pa.float64())
    | dict.fromkeys(["variance", "reliability", "probability_worse"], pa.float64())
    | {name + end: pa.float64() for name in ("effect", "predicted") for end in ("", "_lower", "_upper")}
)


@step("comparison")
def comparisons(compared_counts: pa.Table) -> pa.Table:
    """One row per unit and comparison that it takes part in: with its peer group, or with all units.

    `modelled` is the events that the risk model expects. `expected` is the same after recalibration to the comparison
    period, which adds `added_log_odds` to every log odds. `information` is the variance of the unit's events.
    """
    tables = [SCHEMA.empty_table()]
    for indicator, rows, units, counts in counts_by(compared_counts, "indicator", "unit"):
        tables += _compared(indicator, rows, units, counts)
    return pa.concat_tables(tables)


@step("comparison", "baseline")
def baseline_comparisons(alerted_baseline_counts: pa.Table) -> pa.Table:
    """One row per baseline, unit and comparison, for indicators with an alert. It compares units in the baseline, to
    tell whether an alerted unit already differed then."""
    tables = [SCHEMA.empty_table().append_column("baseline_id", pa.array([], pa.int32()))]
    for baseline_id in pc.unique(alerted_baseline_counts["baseline_id"]):
        compared = comparisons(rows_of(alerted_baseline_counts, baseline_id, "baseline_id"))
        tables.append(compared.append_column("baseline_id", pa.repeat(baseline_id, len(compared))))
    return pa.concat_tables(tables)


def _compared(indicator: str, rows: pa.Table, units: pa.Array, counts: RiskCounts) -> list[pa.Table]:
    peers = rows["peer_group"].take(np.unique(counts.unit, return_index=True)[1]).to_pylist()
    tables = []
    for peer_group, inside, is_own, recalibration in comparison.comparisons(counts, peers):
        own, risks = recalibration.counts, recalibration.counts.risks_with(recalibration.intercept)
        counted_cases, counted_events = (
            rows[f"counted_{name}"].to_numpy()[inside[counts.unit]] for name in ("cases", "events")
        )
        counted = replace(own, cases=counted_cases.astype(float), events=counted_events.astype(float))
        # If some cases count under another indicator in the ranking, the rest are recalibrated again so that their
        # expected events still add up to their observed.
        is_partial = recalibration.is_recalibrated and counted.cases.sum() < own.cases.sum()
        counted_risks = (
            own.risks_with(Recalibration.among(counted, recalibration.comparable).intercept) if is_partial else risks
        )
        shared = {
            "indicator": indicator,
            "peer_group": peer_group,
            "is_recalibrated": recalibration.is_recalibrated,
            "added_log_odds": recalibration.intercept,
        }
        figures = comparison.effects(recalibration) | {
            "cases": own.by_unit(own.cases),
            "observed": own.by_unit(own.events),
            "modelled": own.expected_with(0),
            "expected": own.by_unit(own.cases * risks),
            "information": own.by_unit(own.cases * risks * (1 - risks)),
            "counted_cases": own.by_unit(counted_cases),
            "counted_observed": own.by_unit(counted_events),
            "counted_expected": own.by_unit(counted_cases * counted_risks),
        }
        flags = {"is_own": is_own[inside], "comparable": recalibration.comparable}
        tables.append(table_of(SCHEMA, unit=units.filter(inside), **shared, **figures, **flags))
    return tables
