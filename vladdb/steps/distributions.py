"""The calibration tests and funnel limits that need a probability distribution function, which DuckDB lacks."""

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
TESTED = pa.schema(
    dict.fromkeys(["indicator", "curve"], pa.string())
    | dict.fromkeys(["tested_cases", "tested_events"], pa.int64())
    | dict.fromkeys(["calibration_intercept", "calibration_slope", "intercept_error", "slope_error"], pa.float64())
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


@step("risk")
def tested_calibration(test_risk_counts: pa.Table) -> pa.Table:
    """One row per curve on which a model is tested: its calibration intercept and slope, with their standard errors."""
    counts = test_risk_counts.sort_by("risk").group_by(["indicator", "curve"], use_threads=False)
    found = counts.aggregate([(name, "list") for name in ("risk", "cases", "events")]).to_pylist()
    for row in found:
        risk, cases, events = (np.array(row[f"{name}_list"], float) for name in ("risk", "cases", "events"))
        row |= {"tested_cases": int(cases.sum()), "tested_events": int(events.sum())} | _calibration(
            risk, cases, events
        )
    return pa.Table.from_pylist(found, TESTED)


def _calibration(risk: Floats, cases: Floats, events: Floats) -> dict[str, float]:
    """The calibration intercept (with the slope held at 1) and slope, from regressing events on the risks' log odds."""
    finite = (risk > 0) & (risk < 1)
    log_odds, cases, events = np.log(risk[finite] / (1 - risk[finite])), cases[finite], events[finite]
    if not 0 < events.sum() < cases.sum():
        return {}
    counts = Counts(np.column_stack([np.ones(len(log_odds)), log_odds]), cases, events)
    found = {"calibration_intercept": counts.intercept_for(log_odds)}
    adjusted = 1 / (1 + np.exp(-log_odds - found["calibration_intercept"]))
    found["intercept_error"] = float(cases @ (adjusted * (1 - adjusted))) ** -0.5
    if len(log_odds) > 1 and (line := counts.finite_maximum()):
        found |= {"calibration_slope": line.estimates[1], "slope_error": line.covariance[1, 1] ** 0.5}
    return found


@step("comparison")
def chance_limits(funnel_points: pa.Table) -> pa.Table:
    """One row per point of the funnel plot, with the limits that chance alone gives its observed over expected events.

    The limits are Poisson, or binomial for a common outcome. The row also has the exact probabilities of at least and
    of at most its observed events, and the normal quantile at which the overdispersed limits are drawn.
    """
    from scipy.special import ndtri

    observed, expected, cases, variance = numbers(funnel_points, "observed", "expected", "cases", "information")
    expected[expected == 0] = np.nan
    tail, wider_tail = ((1 - funnel_points[f"{name}_level"].to_numpy()) / 2 for name in ("poisson", "overdispersed"))
    is_common, rare = funnel_points["is_common"].to_numpy(), _poisson(observed, expected, tail)
    common = _binomial(observed, np.where(is_common, expected, np.nan), tail, cases, variance)
    figures = {name: np.where(is_common, common[name], rare[name]) for name in rare}
    for name, values in (figures | {"overdispersed_score": -ndtri(wider_tail)}).items():
        funnel_points = funnel_points.append_column(name, pa.array(values, mask=np.isnan(values)))
    return funnel_points


def _poisson(observed: Floats, expected: Floats, tail: Floats) -> dict[str, Floats]:
    from scipy.special import gammaincinv, pdtr, pdtrc

    return {
        "poisson_lower": gammaincinv(expected, tail) / expected,
        "poisson_upper": gammaincinv(expected + 1, 1 - tail) / expected,
        "probability_of_more": np.where(observed > 0, pdtrc(np.maximum(observed - 1, 0), expected), 1),
        "probability_of_fewer": pdtr(observed, expected),
    }


def _binomial(observed: Floats, expected: Floats, tail: Floats, cases: Floats, variance: Floats) -> dict[str, Floats]:
    """The limits are those of a binomial distribution with the events' own mean and variance. The tail probabilities
    take every case at the mean risk, which can only overstate them."""
    from scipy.special import betainc, betaincc, betaincinv

    risk = np.clip(1 - variance / expected, 1e-12, 1 - 1e-12)
    others, mean_risk = expected / risk - expected, np.minimum(expected / cases, 1)
    return {
        "poisson_lower": betaincinv(expected, others + 1, tail) / risk,
        "poisson_upper": betaincinv(expected + 1, others, 1 - tail) / risk,
        "probability_of_more": np.where(observed > 0, betainc(observed, cases - observed + 1, mean_risk), 1),
        "probability_of_fewer": np.where(observed < cases, betaincc(observed + 1, cases - observed, mean_risk), 1),
    }
