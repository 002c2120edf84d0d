"""What an indicator's page says: its limits, funnel, cohort, risk model and multilevel profile."""

from vladdb.charts import cohort, comparison, risk
from vladdb.charts.reading import QUERIES as CHART_QUERIES
from vladdb.charts.words import noun, term_words
from vladdb.report.contents import QUERIES, Contents
from vladdb.results.records import Row, grouped, rows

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
    models = rows(results, QUERIES / "models/latest_models.sql", indicator=key)
    latest = {"indicator": key, "models": [model["model_id"] for model in models]}
    values: Row = {
        "about": about,
        "rules": [row for row in _table(contents, "cohort_flow", key, "step") if row["step"]],
        "terms": [] if about["problem"] else rows(results, CHART_QUERIES / "terms.sql", indicator=key),
        "variables": _variables(about, rows(results, QUERIES / "models/variables.sql", **latest)),
        "flow": contents.figure(cohort.flow, about),
        "findings": [found for found in contents.findings if found["indicator"] == key and found["unit"] is None],
    }
    if about["problem"]:
        return values
    fits = _table(contents, "model_fit", key, "period_to, period_from desc, period, refitted")
    validation = _table(contents, "model_validation", key, "measure <> 'auc', measure desc")
    curved = dict.fromkeys(row["variable"] for row in _table(contents, "spline_curves", key, "variable"))
    by_peers = grouped(contents.placed(CHART_QUERIES / "funnel.sql", indicator=key), "compared_with")
    group_terms = rows(results, QUERIES / "models/group_terms.sql", **latest)
    return values | {
        "group_terms": grouped(group_terms, "model_id") if models and models[0]["diagnosis_group"] else None,
        "few_events": [row for row in contents.analyst_notes if (row["indicator"], row["kind"]) == (key, "few_events")],
        "validation": validation,
        "splines": [contents.figure(risk.spline, about, variable) for variable in curved],
        "odds_ratio_heading": risk.odds_ratio_heading(about),
        "limits": [row for row in rows(results, QUERIES / "limits.sql") if row["indicator"] == key],
        "drift": _table(contents, "drift", key, "month"),
        "models": models,
        "fits": fits,
        "funnels": [(comparison.funnel_of(units, about), units) for _, units in sorted(by_peers.items())],
        "odds_ratios": contents.figure(risk.odds_ratios, about),
        "roc": contents.figure(risk.roc, about),
        "calibration": contents.figure(risk.calibration, about),
        "profile": _profile(contents, about) if about["settings"].get("profile") else None,
    }


def _variables(about: Row, variables: list[Row]) -> list[Row]:
    """Diagnoses are left to a list of their own, which has their codes."""
    risk, found = about["settings"]["risk"], []
    for row in variables:
        name, levels = row["variable"], row["levels"] or []
        if name not in {*risk["comorbidities"], *risk["principal_diagnosis"]}:
            # A level that no case has is at 0 too.
            given = risk["categorical"].get(name) or risk.get(f"{name}_reference")
            wanted = [level for level in levels if level.partition("=")[2] == str(given)] or levels
            is_pair = ":" in name and risk["interactions"]
            reference = term_words(wanted[0], about) if wanted and not is_pair else None
            words = term_words(name, about, "")
            found.append({"words": words, "reference": reference and reference.removeprefix(words).lstrip(": ")})
    return found


def _profile(contents: Contents, about: Row) -> Row:
    key = about["indicator"]
    tables = {name.removeprefix("profile_"): _table(contents, name, key, by) for name, by in _PROFILE_ORDER.items()}
    unconverged = [row["model"] for row in tables["models"] if not row["converged"]]
    for name in ("models", "auc", "variances", "effects"):
        tables[name] = [row for row in tables[name] if row["model"] not in unconverged]
    ranked = grouped(contents.placed(CHART_QUERIES / "league.sql", indicator=key), "unit_type")
    return tables | {
        "unconverged": unconverged,
        "kind": " or ".join(map(noun, tables["reading"])) or "hospital",
        "effects": grouped(tables["effects"], "term"),
        "strata": list(grouped(tables["characteristics"], "stratum")),
        "characteristics": grouped(tables["characteristics"], "position"),
        "leagues": [(contents.figure(comparison.league, about, kind), units) for kind, units in ranked.items()],
        "roc": contents.figure(risk.profile_roc, about),
    }


def _table(contents: Contents, table: str, indicator: str, order: str) -> list[Row]:
    return rows(contents.results, f"from {table} where indicator = $indicator order by {order}", indicator=indicator)
