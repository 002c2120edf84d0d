"""What an indicator's page says: its limits, funnel, cohort, risk model and multilevel profile."""

from vladdb.charts import cohort, comparison, risk
from vladdb.charts.reading import QUERIES as CHART_QUERIES
from vladdb.records import Row, grouped, rows
from vladdb.report.contents import QUERIES, Contents

_PROFILE_ORDER = {
    "profile_reading": "depth",
    "profile_models": "model",
    "profile_auc": "model, unit_type",
    "profile_variances": "model, depth",
    "profile_effects": "position, model",
    "profile_risk_terms": "term",
    "profile_characteristics": "position, stratum <> 'all', stratum",
    "profile_causes": "position",
    "profile_diagnostics": "model, kind, parameter",
}


def indicator_values(contents: Contents, about: Row) -> Row:
    key, results = about["indicator"], contents.results
    values: Row = {
        "about": about,
        "rules": [row for row in _table(contents, "cohort_flow", key, "step") if row["step"]],
        "terms": [] if about["problem"] else rows(results, CHART_QUERIES / "terms.sql", indicator=key),
        "flow": contents.figure(cohort.flow, about),
        "findings": [found for found in contents.findings if found["indicator"] == key and found["unit"] is None],
    }
    if about["problem"]:
        return values
    return values | {
        "limits": [row for row in rows(results, QUERIES / "limits.sql") if row["indicator"] == key],
        "drift": _table(contents, "drift", key, "month"),
        "models": _table(contents, "models", key, "model_id"),
        "fits": _table(contents, "model_fit", key, "period_to, period_from desc, period, refitted"),
        "funnel_units": contents.placed(CHART_QUERIES / "funnel.sql", indicator=key),
        "funnel": contents.figure(comparison.funnel, about),
        "odds_ratios": contents.figure(risk.odds_ratios, about),
        "roc": contents.figure(risk.roc, about),
        "calibration": contents.figure(risk.calibration, about),
        "profile": _profile(contents, about) if about["settings"].get("profile") else None,
    }


def _profile(contents: Contents, about: Row) -> Row:
    key = about["indicator"]
    tables = {name.removeprefix("profile_"): _table(contents, name, key, by) for name, by in _PROFILE_ORDER.items()}
    ranked = grouped(contents.placed(CHART_QUERIES / "league.sql", indicator=key), "unit_type")
    return tables | {
        "effects": grouped(tables["effects"], "term"),
        "strata": list(grouped(tables["characteristics"], "stratum")),
        "characteristics": grouped(tables["characteristics"], "position"),
        "leagues": [(contents.figure(comparison.league, about, kind), units) for kind, units in ranked.items()],
        "roc": contents.figure(risk.profile_roc, about),
    }


def _table(contents: Contents, table: str, indicator: str, order: str) -> list[Row]:
    return rows(contents.results, f"from {table} where indicator = $indicator order by {order}", indicator=indicator)
