"""Definitions as flat tables, so that one pass of the SQL serves every indicator, unit and limit."""

import hashlib
import json
import math
from collections import defaultdict
from dataclasses import asdict
from typing import Any

from vladdb.definitions.codes import CHAPTERS, LETTERED_CATEGORIES, in_list_order, parse_procedures, parse_range
from vladdb.definitions.fields import IcdRanges, as_read
from vladdb.definitions.needs import keys_of, used_columns
from vladdb.definitions.risk_rows import index_conditions, risk_rows
from vladdb.definitions.schema import PATTERN_LIMITS, Indicator, Monitor, Profile, Settings, UnitRestart
from vladdb.definitions.variations import REFITTED, variations

Row = dict[str, Any]
Tables = dict[str, list[Row]]
_AGE_EDGES = [0, 1, 15, 45, 55, 65, 75, 85]


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:16]


def as_rows(settings: Settings, indicators: dict[str, Indicator], mapping_hash: str | None = None) -> Tables:
    """The rows of each table in sql/definitions.sql. A sensitivity check is one more indicator in them."""
    ends = {
        "episodes_complete_from": settings.inputs.episodes.complete_from,
        "episodes_complete_to": settings.inputs.episodes.complete_to,
        "deaths_complete_from": settings.inputs.deaths.complete_from if settings.inputs.deaths else None,
        "deaths_complete_to": settings.inputs.deaths.complete_to if settings.inputs.deaths else None,
    }
    varied = [
        ({"indicator": f"{base}:{variation}", "base_indicator": base, "variation": variation}, definition)
        for base, indicator in indicators.items()
        for variation, definition in variations(indicator).items()
    ]
    tables: Tables = {
        "settings": [{"max_rejected": settings.max_rejected, "mapping_hash": mapping_hash, **ends}],
        "responses": [
            {"direction": direction, "level": level, "response": text}
            for direction, texts in settings.responses.by_direction().items()
            for level, text in enumerate(texts, 1)
        ],
        "lettered_categories": [{"category": code, "sorts_as": key} for code, key in LETTERED_CATEGORIES.items()],
        "chapters": [{"chapter": chapter, "first_category": chapter[:3]} for chapter in CHAPTERS],
        "limits": [
            row
            for name, indicator in indicators.items()
            for is_pattern in (False, True)
            for row in limit_rows(name, indicator.monitor, is_pattern)
        ],
        "variations": [row for row, _ in varied],
        "keys_in_use": [{"key": key} for key in sorted({key for each in indicators.values() for key in keys_of(each)})],
    }
    defined = {name: _indicator_rows(indicator) for name, indicator in indicators.items()}
    for row, each in varied:
        defined[row["indicator"]] = _indicator_rows(each, row["variation"] == REFITTED) | {"indicator_definitions": []}
    return tables | _stacked(defined)


def limit_rows(indicator: str, monitor: Monitor, is_pattern: bool = False) -> list[Row]:
    rows: list[Row] = []
    for direction in ("worse", "better") if monitor.enabled else ():
        limits = [
            limit
            for limit in (PATTERN_LIMITS if is_pattern else monitor.limits)
            if (limit.odds_ratio > 1) == (direction == "worse")
        ]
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
                "alarm_per": limit.false_alarm and limit.false_alarm.per,
                "is_pattern": is_pattern,
            }
            for listed, limit in enumerate(sorted(limits, key=lambda limit: abs(math.log(limit.odds_ratio))), 1)
        ]
    return rows


def _stacked(by_indicator: dict[str, Tables]) -> Tables:
    """All the indicators' rows together, with each list of codes numbered and its ranges set apart."""
    tables: Tables = defaultdict(list)
    for indicator, own in by_indicator.items():
        for table, rows in own.items():
            tables[table] += [{"indicator": indicator} | row for row in rows]
    tables["code_ranges"] = numbered_lists(tables["code_lists"])
    return tables


def numbered_lists(code_lists: list[Row]) -> list[Row]:
    """Give each list its number in place of its codes, and return the rows of code_ranges."""
    ranges = []
    for list_id, group in enumerate(code_lists, 1):
        group["list_id"] = list_id
        ranges += [
            {"list_id": list_id, "first_code": in_list_order(first), "last_code": in_list_order(last)}
            for first, last in map(parse_range, group.pop("codes"))
        ]
    return ranges


def _indicator_rows(indicator: Indicator, fits_monitored: bool = False) -> Tables:
    risk, baseline, monitor = indicator.risk, indicator.baseline, indicator.monitor
    procedures = map(parse_procedures, indicator.cohort.procedures or [])
    return {
        "indicator_definitions": [
            {"title": indicator.title, "definition": indicator.model_dump_json(by_alias=True, exclude_none=True)}
        ],
        "used_columns": [{"listed": listed} | asdict(used) for listed, used in enumerate(used_columns(indicator), 1)],
        "cohort_definitions": [{"cohort": indicator.cohort.model_dump()}],
        "outcome_definitions": [{"outcome": indicator.outcome.model_dump()}],
        "period_definitions": [
            {
                "baseline_from": baseline and baseline.start,
                "baseline_to": baseline and baseline.end,
                "rolling_months": baseline and baseline.rolling_months,
                "monitor_from": monitor.start,
                "monitor_to": monitor.end,
                "provisional_months": monitor.provisional_months,
            }
        ],
        "renewals": [{"renewed_on": day} for day in sorted(set(baseline.renew if baseline else []))],
        "unit_definitions": [{"unit_type": monitor.unit, "minimum_unit_type": indicator.minimum_column}],
        "code_lists": _code_lists(indicator),
        "procedure_ranges": [{"first_code": first, "last_code": last} for first, last in procedures],
        **risk_rows(risk, _model_hash(indicator), fits_monitored),
        "monitor_definitions": [
            monitor.model_dump(include={"reset", "head_start", "compare", "by_group", "peers", "comparison_months"})
            | {f"{name}_level": level for name, level in monitor.funnel}
            | {"monitored": monitor.enabled}
        ],
        "breakdown_dimensions": [
            {"dimension": name, "age_edges": risk.age_bands or _AGE_EDGES} for name in monitor.breakdowns
        ],
        "restarts": [
            {"unit": each.unit, "restart_on": each.on} if isinstance(each, UnitRestart) else {"restart_on": each}
            for each in monitor.restart
        ],
        **_profile_rows(indicator.profile),
    }


def _model_hash(indicator: Indicator) -> str:
    """Defaults are left out, so that a key added in a later release changes no stored model's hash."""
    # A file counts by what it holds and not by where it lies, and neither validation nor a renewal changes a model.
    no_part: Any = {
        "risk": {"resamples": True, "coefficients": True, "by_diagnosis": {"lookup"}},
        "baseline": {"renew"},
    }
    written = indicator.model_dump(mode="json", by_alias=True, exclude_defaults=True, exclude=no_part)
    model = [written.get(key) or None for key in ("cohort", "outcome", "risk", "baseline")]
    codes = [(code.prefix, code.diagnosis_group) for code in indicator.risk._grouped_codes]
    files = [sorted(rows) for rows in (codes, indicator.risk._published_terms) if rows]
    return digest([*model, indicator.minimum_column if indicator.cohort.min_unit_cases else None, *files])


def _profile_rows(profile: Profile | None) -> Tables:
    if profile is None:
        return {"profiles": [], "profile_variables": []}
    return {
        "profiles": [
            dict(zip(("outer_type", "inner_type"), profile.unit_types, strict=False))
            | profile.model_dump(include={"risk_groups", "method", "seed", "chains", "draws"})
            | {f"{name}_threshold": value for name, value in profile.thresholds}
        ],
        "profile_variables": [
            {
                "variable": name,
                "from_model": model,
                "reference": as_read(name, reference),
                "volume_of": profile.volumes.get(name) if model == 4 else None,
            }
            for model, terms in ((2, profile.patient), (4, profile.context))
            for name, reference in terms.items()
        ],
    }


def _code_lists(indicator: Indicator) -> list[Row]:
    cohort, risk = indicator.cohort, indicator.risk
    groups: list[Row] = [
        {"used_by": f"{section}.{key}", "name": name, "codes": codes}
        for section, table in (("cohort", cohort), ("outcome", indicator.outcome), ("risk", risk))
        for key, value, _ in table.marked(IcdRanges)
        for name, codes in (value if isinstance(value, dict) else {key: value}).items()
    ]
    if cohort.first_in_years:
        groups.append({"used_by": "cohort.first_in_years", "codes": cohort.principal_diagnosis})
    groups += index_conditions(risk)
    years = {f"risk.{key}": risk.look_back_years for key in ("comorbidities", *risk.indexes)}
    years["cohort.first_in_years"] = cohort.first_in_years
    return [group | {"look_back_years": years.get(group["used_by"])} for group in groups]
