"""Tests and limits that need a distribution function, of which DuckDB has none."""

import numpy as np
import pyarrow as pa

from vladdb.engine.steps import step
from vladdb.statistics.logistic import Counts
from vladdb.statistics.matrices import Floats
from vladdb.steps.tables import numbers, rows_of

CALIBRATION = pa.schema(
    [("indicator", pa.string()), ("period", pa.string()), ("refitted", pa.bool_())]
    + [(name, pa.float64()) for name in ("hl_p", "calibration_intercept", "calibration_slope")]
)


@step("risk")
def calibration_tests(hosmer_lemeshow: pa.Table, risk_counts: pa.Table) -> pa.Table:
    """One row per period and model: the Hosmer-Lemeshow p, and the calibration intercept and slope."""
    from scipy.special import chdtrc

    found = hosmer_lemeshow.to_pylist()
    for row in found:
        if row["hl_df"] and row["hl_statistic"] is not None:
            row["hl_p"] = chdtrc(row["hl_df"], row["hl_statistic"])
        own = risk_counts
        for column in ("indicator", "period", "refitted"):
            own = rows_of(own, row[column], column)
        row |= _calibration(*numbers(own.sort_by("risk"), "risk", "cases", "events"))
    return pa.Table.from_pylist(found, CALIBRATION)


def _calibration(risk: Floats, cases: Floats, events: Floats) -> dict[str, float]:
    finite = (risk > 0) & (risk < 1)
    log_odds, cases, events = np.log(risk[finite] / (1 - risk[finite])), cases[finite], events[finite]
    if not 0 < events.sum() < cases.sum():
        return {}
    counts = Counts(np.column_stack([np.ones(len(log_odds)), log_odds]), cases, events)
    found = {"calibration_intercept": counts.intercept_for(log_odds)}
    if len(log_odds) > 1 and (line := counts.finite_maximum()):
        found["calibration_slope"] = line.estimates[1]
    return found


@step("comparison")
def poisson_limits(compared_units: pa.Table) -> pa.Table:
    """Each unit's totals with its Poisson limits, the exact chances of at least and at most its events, and the normal
    score of the overdispersed limits."""
    from scipy.special import gammaincinv, ndtri, pdtr, pdtrc

    observed, expected = numbers(compared_units, "observed", "expected")
    expected[expected == 0] = np.nan
    tail, wider_tail = ((1 - compared_units[f"{name}_level"].to_numpy()) / 2 for name in ("poisson", "overdispersed"))
    figures = {
        "overdispersed_score": -ndtri(wider_tail),
        "poisson_lower": gammaincinv(expected, tail) / expected,
        "poisson_upper": gammaincinv(expected + 1, 1 - tail) / expected,
        "chance_of_more": np.where(observed > 0, pdtrc(np.maximum(observed - 1, 0), expected), 1),
        "chance_of_fewer": pdtr(observed, expected),
    }
    for name, values in figures.items():
        compared_units = compared_units.append_column(name, pa.array(values, mask=np.isnan(values)))
    return compared_units
