"""The steps that compare units with one another."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from threadpoolctl import threadpool_limits

from vladdb.engine.steps import step
from vladdb.fitting import comparison
from vladdb.fitting.comparison import RiskCounts
from vladdb.fitting.tables import rows_of

SCHEMA = pa.schema(
    dict.fromkeys(["indicator", "peer_group", "unit"], pa.string())
    | dict.fromkeys(["is_own", "comparable", "is_levelled"], pa.bool_())
    | dict.fromkeys(["cases", "observed", "counted_cases", "counted_observed"], pa.int64())
    | dict.fromkeys(["levelled_by", "modelled", "expected", "counted_expected"], pa.float64())
    | dict.fromkeys(["variance", "reliability", "probability_worse"], pa.float64())
    | {name + end: pa.float64() for name in ("effect", "predicted") for end in ("", "_lower", "_upper")}
)


@step("monitor")
def comparisons(compared_counts: pa.Table) -> pa.Table:
    """One row per unit and comparison that it takes part in. `modelled` is what the risk model expects, unlevelled."""
    tables = [SCHEMA.empty_table()]
    with threadpool_limits(1, "blas"):
        for indicator in sorted(pc.unique(compared_counts["indicator"]).to_pylist()):
            rows = rows_of(compared_counts, indicator).sort_by([("unit", "ascending"), ("risk", "ascending")])
            tables += _compared(indicator, rows)
    return pa.concat_tables(tables)


@step("monitor")
def baseline_comparisons(alerted_baseline_counts: pa.Table) -> pa.Table:
    """The same over the baseline, which tells whether a unit always differed."""
    return comparisons(alerted_baseline_counts)


def _compared(indicator: str, rows: pa.Table) -> list[pa.Table]:
    units = rows["unit"].combine_chunks().dictionary_encode()
    numbers = (rows[name].to_numpy().astype(float) for name in ("cases", "events", "risk"))
    counts = RiskCounts(units.indices.to_numpy().astype(np.intp), *numbers)
    peers = rows["peer_group"].take(np.unique(counts.unit, return_index=True)[1]).to_pylist()
    tables = []
    for peer_group, inside, is_own, levelled in comparison.comparisons(counts, peers):
        own, risks = levelled.counts, levelled.counts.risks_with(levelled.levelled_by)
        counted_cases, counted_events = (
            rows[f"counted_{name}"].to_numpy()[inside[counts.unit]] for name in ("cases", "events")
        )
        shared = {"indicator": indicator, "peer_group": peer_group}
        shared |= {"is_levelled": levelled.is_levelled, "levelled_by": levelled.levelled_by}
        figures = comparison.effects(levelled) | {
            "cases": own.by_unit(own.cases),
            "observed": own.by_unit(own.events),
            "modelled": own.expected_with(0),
            "expected": own.by_unit(own.cases * risks),
            "counted_cases": own.by_unit(counted_cases),
            "counted_observed": own.by_unit(counted_events),
            "counted_expected": own.by_unit(counted_cases * risks),
        }
        columns = {name: pa.array(values, mask=np.isnan(values)) for name, values in figures.items()}
        columns |= {name: [value] * inside.sum() for name, value in shared.items()}
        columns |= {
            "unit": units.dictionary.filter(inside),
            "is_own": is_own[inside],
            "comparable": levelled.comparable,
        }
        tables.append(pa.table(columns, schema=SCHEMA))
    return tables
