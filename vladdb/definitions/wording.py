"""Outcomes and cohort rules in words."""

from collections.abc import Iterator

from vladdb.definitions.schema import Indicator, Outcome


def outcome_words(outcome: Outcome) -> tuple[str, str]:
    """What counts as an event, and the plural noun for events."""
    return {
        "in_hospital_death": ("Death in hospital", "deaths"),
        "death_within": (f"Death within {outcome.days} days of {outcome.start}", "deaths"),
        "readmission": (f"Emergency readmission to any hospital within {outcome.days} days", "readmissions"),
        "long_stay": (f"A stay of more than {outcome.days} days", "long stays"),
        "diagnosis": (f"A secondary diagnosis in {', '.join(outcome.codes or [])}", "complications"),
        "column": (f"{outcome.column} is true", "events"),
    }[outcome.kind]


def rules(indicator: Indicator) -> Iterator[tuple[str, str]]:
    """The cohort rules in order: the code by which the SQL knows each, and its words.

    A rule whose code starts with `empty` is shown in the flow only if it excludes something.
    """
    cohort, outcome, risk = indicator.cohort, indicator.outcome, indicator.risk
    if cohort.principal_diagnosis:
        yield "diagnosis", f"principal diagnosis not in {', '.join(cohort.principal_diagnosis)}"
    yield "period", "discharged outside the period"
    yield "empty age", "age is empty"
    if cohort.age:
        yield "age", f"age outside {cohort.age[0]}-{cohort.age[1]}"
    for flags, fault in ((cohort.require, "false"), (cohort.exclude, "true")):
        for flag in flags:
            yield f"empty flag {flag}", f"{flag} is empty"
            yield f"flag {flag}", f"{flag} is {fault}"
    yield "empty admitted", "admitted is empty"
    if cohort.stay_days:
        yield "stay", f"stay outside {cohort.stay_days[0]}-{cohort.stay_days[1]} days"
    yield "empty died", "died is empty"
    if cohort.min_stay_if_survived:
        yield "survivor's stay", f"survived with a stay under {cohort.min_stay_if_survived} days"
    yield "empty patient_id", "patient_id is empty"
    if cohort.first_in_years:
        yield "first", f"had the diagnosis in the previous {cohort.first_in_years} years".replace(" 1 years", " year")
    yield "empty died_on", "the date of death cannot be read"
    if outcome.kind in ("death_within", "readmission"):
        yield "dead before", "death recorded before admission"
    if outcome.kind in ("readmission", "long_stay"):
        yield "not at risk", "died, so not at risk"
    if outcome.kind == "death_within":
        yield "follow-up", "follow-up runs past the end of the deaths data"
    if outcome.kind == "readmission":
        yield "follow-up", "follow-up runs past the end of the extract"
    yield "empty later stay", "a later episode that may hold the outcome is rejected or undated"
    if risk.principal_diagnosis:
        yield "empty principal_diagnosis", "principal_diagnosis is empty"
    for column in dict.fromkeys(filter(None, [outcome.column, risk.expected, *risk.numeric, *indicator.unit_columns])):
        yield f"empty value {column}", f"{column} is empty"
    if outcome.kind == "readmission":
        yield "same stay", "part of the same stay as a later case"
    if cohort.min_unit_cases:
        yield "unit minimum", f"{indicator.minimum_column} has fewer than {cohort.min_unit_cases} cases"
