"""The fits behind the sensitivity checks, which ask whether a unit's excess remains under other models of its risks."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vladdb.engine.steps import step
from vladdb.statistics.comparison import RiskCounts
from vladdb.statistics.intercepts import with_intercepts
from vladdb.statistics.matrices import Floats, Ints
from vladdb.statistics.period_effects import combinations
from vladdb.steps.tables import numbered, numbers, rows_of, table_of

# Standard deviations of the intercepts' priors, in log odds.
SHRUNKEN_SD, WIDE_SD, FREE_SD = 0.5, 3.0, 1000.0
SIMILAR_UNITS, SIZE_WEIGHT = 10, 0.25
REFITTED = pa.schema({"cell_id": pa.int32(), "refitted_risk": pa.float64()})
SIMILAR = pa.schema(
    dict.fromkeys(["indicator", "peer_group", "unit"], pa.string())
    | dict.fromkeys(["similar_observed", "similar_expected"], pa.float64())
)


@step("comparison")
def refitted_cells(check_cells: pa.Table) -> pa.Table:
    """One row per cell (cases that a check's model gives one risk), with its risk under that model once refitted.

    `basic_model` starts from the overall rate, and fits intercepts for diagnosis group, age and sex. The other checks
    start from the risk model, and fit a shrunken intercept for each diagnosis group.
    """
    tables = [REFITTED.empty_table()]
    for fit_id in pc.unique(check_cells["fit_id"]):
        cells = rows_of(check_cells, fit_id, "fit_id").sort_by("cell_id")
        cases, events, risk = numbers(cells, "cases", "events", "risk")
        group, decade, sex = (numbered(cells, name)[0] for name in ("diagnosis_group", "decade", "sex"))
        if cells["check_name"][0].as_py() == "basic_model":
            risk = np.full(len(cases), events.sum() / cases.sum())
            factors = [(group, WIDE_SD), (decade, WIDE_SD), (sex, WIDE_SD), (combinations(group, decade), SHRUNKEN_SD)]
        else:
            factors = [(group, SHRUNKEN_SD)]
        everyone = np.zeros(len(cases), np.intp)
        refitted = with_intercepts(RiskCounts(everyone, cases, events, risk), [(everyone, FREE_SD), *factors])
        tables.append(table_of(REFITTED, cell_id=cells["cell_id"], refitted_risk=refitted))
    return pa.concat_tables(tables)


@step("comparison", "risk.by_diagnosis")
def similar_units(checked_groups: pa.Table) -> pa.Table:
    """One row per unit, with the total observed and expected events of the ten units most like it in case mix and size.
    Among twenty or fewer units, those would be half of all, so there are no rows."""
    tables, current = [SIMILAR.empty_table()], rows_of(checked_groups, "current_rates", "check_name")
    for comparison in current.group_by(["indicator", "peer_group"]).aggregate([]).to_pylist():
        rows = rows_of(rows_of(current, comparison["indicator"]), comparison["peer_group"], "peer_group")
        rows = rows.sort_by([("unit", "ascending"), ("diagnosis_group", "ascending")])
        (unit, units), (group, groups) = numbered(rows, "unit"), numbered(rows, "diagnosis_group")
        if len(units) > 2 * SIMILAR_UNITS:
            by_group = np.zeros((len(units), len(groups)))
            observed, by_group[unit, group] = numbers(rows, "observed", "expected")
            nearest = _nearest(by_group + 1e-12)
            figures = {
                "similar_observed": np.bincount(unit, observed)[nearest].sum(axis=1),
                "similar_expected": by_group.sum(axis=1)[nearest].sum(axis=1),
            }
            tables.append(table_of(SIMILAR, **comparison, unit=units, **figures))
    return pa.concat_tables(tables)


def _nearest(expected: Floats) -> Ints:
    """The indices of each unit's most similar units, by Euclidean distance. A unit's coordinates are the square roots
    of its shares of expected events by diagnosis group, and the weighted log of its total."""
    totals = expected.sum(axis=1, keepdims=True)
    points = np.hstack([np.sqrt(expected / totals), SIZE_WEIGHT * np.log(totals)])
    lengths, nearest = (points**2).sum(axis=1), []
    for unit, point in enumerate(points):
        distance = (lengths - 2 * (points @ point)).round(12)
        distance[unit] = np.inf
        nearest.append(np.argsort(distance, kind="stable")[:SIMILAR_UNITS])
    return np.array(nearest)
