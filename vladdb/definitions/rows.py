"""Definitions as flat tables, so that one pass of the SQL serves every indicator, unit and limit."""

import hashlib
import json
import math
import tomllib
from collections import defaultdict
from pathlib import Path

from vladdb.definitions import wording
from vladdb.definitions.codes import parse_range
from vladdb.definitions.needs import STANDARD_FLAGS, Needs
from vladdb.definitions.schema import Indicator, Monitor, Settings
from vladdb.definitions.variations import variations

Row = dict[str, object]
Tables = defaultdict[str, list[Row]]
_SEX = {"m": "male", "1": "male", "f": "female", "2": "female"}


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]


def as_rows(settings: Settings, indicators: dict[str, Indicator], needs: Needs) -> Tables:
    """The rows of each table in sql/definitions.sql."""
    tables: Tables = defaultdict(list)
    ends = {
        "episodes_complete_to": settings.inputs.episodes.complete_to,
        "deaths_complete_to": settings.inputs.deaths.complete_to if settings.inputs.deaths else None,
    }
    tables["settings"] = [{"max_rejected": settings.max_rejected, **ends}]
    tables["responses"] = [
        {"level": level, "response": text} for level, text in enumerate(settings.responses.model_dump().values(), 1)
    ]
    for base, indicator in indicators.items():
        tables["limits"] += limit_rows(base, indicator.monitor)
        for variation, definition in [(None, indicator), *variations(indicator).items()]:
            own = _indicator_rows(definition, needs)
            own["definitions"][0] |= {"base_indicator": base, "variation": variation}
            for table, rows in own.items():
                tables[table] += [{"indicator": f"{base}:{variation}" if variation else base} | row for row in rows]
    for group_id, group in enumerate(tables["code_groups"], 1):
        group["group_id"] = group_id
        codes = group.pop("codes")
        assert isinstance(codes, list)
        tables["code_ranges"] += [
            {"group_id": group_id, "first_code": first, "last_code": last} for first, last in map(parse_range, codes)
        ]
    return tables


def limit_rows(indicator: str, monitor: Monitor) -> list[Row]:
    rows: list[Row] = []
    for direction in ("worse", "better") if monitor.enabled else ():
        limits = [limit for limit in monitor.limits if (limit.odds_ratio > 1) == (direction == "worse")]
        # Ties in the odds ratio are ordered by h in thresholds.sql, once every h is known.
        rows += [
            {
                "indicator": indicator,
                "direction": direction,
                "listed": listed,
                "odds_ratio": limit.odds_ratio,
                "h": limit.h,
                "run_length": limit.run_length,
                "alarm_probability": limit.false_alarm and limit.false_alarm.probability,
                "alarm_months": limit.false_alarm and limit.false_alarm.months,
            }
            for listed, limit in enumerate(sorted(limits, key=lambda limit: abs(math.log(limit.odds_ratio))), 1)
        ]
    return rows


def _indicator_rows(indicator: Indicator, needs: Needs) -> Tables:
    cohort, outcome, risk = indicator.cohort, indicator.outcome, indicator.risk
    tables: Tables = defaultdict(list)
    tables["definitions"] = [_definition(indicator, needs)]
    tables["cohort_rules"] = [
        {"rule_order": order, "code": code, "rule": rule}
        for order, (code, rule) in enumerate(wording.rules(indicator), 1)
    ]
    tables["flag_rules"] = [
        {
            "rule_order": order,
            "column_name": flag,
            "slot": needs.number(flag),
            "wanted": int(flag in cohort.require),
            "optional": flag in STANDARD_FLAGS,
        }
        for order, flag in enumerate(cohort.require + cohort.exclude, 1)
    ]
    tables["needed_values"] = [
        {"column_name": column, "number_slot": needs.number(column)}
        for column in dict.fromkeys(filter(None, [outcome.column, risk.expected, *risk.numeric]))
    ]
    tables["needed_values"] += [
        {"column_name": column, "label_slot": needs.label(column)} for column in dict.fromkeys(indicator.unit_columns)
    ]
    tables["age_bands"] = [{"lower_edge": edge} for edge in risk.age_bands]
    tables["restarts"] = [{"restart_on": day} for day in sorted(set(indicator.monitor.restart))]
    tables["risk_variables"] = _variables(indicator, needs)
    tables["code_groups"] = _code_groups(indicator)
    if profile := indicator.profile:
        outer, inner = [*profile.unit_types, None][:2]
        tables["profiles"] = [
            {"outer_type": outer, "outer_slot": needs.label(outer), "inner_type": inner}
            | {"inner_slot": needs.label(inner)}
            | profile.model_dump(include={"risk_groups", "method", "seed", "chains", "draws"})
            | {f"{name}_threshold": value for name, value in profile.thresholds}
        ]
        tables["profile_variables"] = [
            {
                "variable": name,
                "from_model": model,
                "reference": _reference(name, reference),
                "volume_of": volume_of,
                "slot": None if volume_of else needs.label(name),
            }
            for model, terms in ((2, profile.patient), (4, profile.context))
            for name, reference in terms.items()
            for volume_of in [profile.volumes.get(name) if model == 4 else None]
        ]
    return tables


def _definition(indicator: Indicator, needs: Needs) -> Row:
    cohort, outcome, risk, monitor = indicator.cohort, indicator.outcome, indicator.risk, indicator.monitor
    baseline = indicator.baseline
    words, event_name = wording.outcome_words(outcome)
    # Defaults are left out, so that a key added in a later release changes no stored model's hash.
    written = indicator.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    model = [written.get(key) for key in ("cohort", "outcome", "risk", "baseline")]
    return {
        "title": indicator.title,
        "definition": indicator.model_dump_json(by_alias=True, exclude_none=True),
        "model_hash": digest([*model, indicator.minimum_column if cohort.min_unit_cases else None]),
        "by_diagnosis": bool(cohort.principal_diagnosis),
        "linked": bool(cohort.first_in_years or risk.look_back_years)
        or outcome.kind in ("death_within", "readmission"),
        "min_age": cohort.age and cohort.age[0],
        "max_age": cohort.age and cohort.age[1],
        "min_stay": cohort.stay_days and cohort.stay_days[0],
        "max_stay": cohort.stay_days and cohort.stay_days[1],
        "min_stay_if_survived": cohort.min_stay_if_survived or None,
        "first_in_years": cohort.first_in_years,
        "min_unit_cases": cohort.min_unit_cases or None,
        "minimum_slot": needs.label(indicator.minimum_column),
        "outcome_kind": outcome.kind,
        "outcome": words,
        "event_name": event_name,
        "outcome_days": outcome.days,
        "outcome_from": outcome.start,
        "overnight_only": outcome.overnight_only,
        "outcome_slot": needs.number(outcome.column),
        "look_back_years": risk.look_back_years,
        "select_backward": bool(risk.select),
        "expected_slot": needs.number(risk.expected),
        "baseline_from": baseline and baseline.start,
        "baseline_to": baseline and baseline.end,
        "rolling_months": baseline and baseline.rolling_months,
        "monitored": monitor.enabled,
        "monitor_from": monitor.start,
        "monitor_to": monitor.end,
        "unit_type": monitor.unit,
        "unit_slot": needs.label(monitor.unit),
        "reset": monitor.reset,
        "head_start": monitor.head_start,
        "provisional_months": monitor.provisional_months,
    }


def _reference(column: str, level: str) -> str:
    return _SEX.get(level.lower(), level.lower()) if column == "sex" else level


def _variables(indicator: Indicator, needs: Needs) -> list[Row]:
    risk = indicator.risk
    if risk.expected:
        return [
            {"variable_order": 1, "variable": risk.expected, "kind": "supplied", "slot": needs.number(risk.expected)}
        ]
    details: dict[str, Row] = {
        **{name: {"kind": "principal"} for name in risk.principal_diagnosis},
        **{name: {"kind": "comorbidity"} for name in risk.comorbidities},
        **{name: {"kind": "number", "slot": needs.number(name)} for name in risk.numeric},
        **{
            name: {"kind": "category", "slot": needs.label(name), "reference": _reference(name, level)}
            for name, level in risk.categorical.items()
        },
    }
    if risk.age_bands:
        reference = risk.age_bands[0] if risk.age_reference is None else risk.age_reference
        details["age"] = {"kind": "band", "reference": str(reference)}
    if risk.charlson:
        details["charlson"] = {"kind": "charlson"}
    return [{"variable_order": order, "variable": name} | details[name] for order, name in enumerate(risk.variables, 1)]


def _code_groups(indicator: Indicator) -> list[Row]:
    cohort, risk = indicator.cohort, indicator.risk
    named = {
        "cohort": {"diagnosis": cohort.principal_diagnosis},
        "earlier": {"diagnosis": cohort.first_in_years and cohort.principal_diagnosis},
        "outcome": {"outcome": indicator.outcome.codes},
        "principal": risk.principal_diagnosis,
        "comorbidity": risk.comorbidities,
    }
    years = {"earlier": cohort.first_in_years, "comorbidity": risk.look_back_years, "charlson": risk.look_back_years}
    groups: list[Row] = [
        {"role": role, "name": name, "codes": codes}
        for role, by_name in named.items()
        for name, codes in by_name.items()  # type: ignore[attr-defined]
        if codes
    ]
    if risk.charlson:
        conditions = tomllib.loads(Path(__file__).with_name("charlson.toml").read_text(encoding="utf-8"))
        groups += [{"role": "charlson", "name": name, "family": name} | row for name, row in conditions.items()]
    return [group | {"look_back_years": years.get(str(group["role"]))} for group in groups]
