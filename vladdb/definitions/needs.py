"""Which input columns the definitions use, and as what."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from vladdb.definitions.schema import Indicator

# The kinds of value that the reader knows. Where a column has two uses, the earlier kind serves both.
Kind = Literal["flag", "risk", "number", "unit", "category"]
_KINDS: tuple[Kind, ...] = ("flag", "risk", "number", "unit", "category")
STANDARD_FLAGS = ("transfer_in", "transfer_out", "acute", "emergency")


@dataclass
class Needs:
    """Columns with a fixed meaning are handed on by name; those that definitions name, by position in two lists."""

    named: set[str] = field(default_factory=lambda: {"episode_id", "discharged"})
    numbers: dict[str, Kind] = field(default_factory=dict)
    labels: dict[str, Kind] = field(default_factory=dict)
    required_by: dict[str, str] = field(default_factory=dict)
    inputs: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, indicators: dict[str, Indicator]) -> "Needs":
        needs = cls(required_by={"episode_id": "every build", "discharged": "every build"})
        for name, indicator in indicators.items():
            for column, key in _named(indicator):
                needs.named.add(column)
                if key:
                    needs.required_by.setdefault(column, f"indicators.{name}.{key}")
            for column, kind, key in _listed(indicator):
                listed = needs.labels if kind in ("unit", "category") else needs.numbers
                listed[column] = min(kind, listed.get(column, kind), key=_KINDS.index)
                if not (column in STANDARD_FLAGS and key.startswith("cohort")):
                    needs.required_by.setdefault(column, f"indicators.{name}.{key}")
            if indicator.outcome.kind == "death_within":
                needs.inputs.setdefault("deaths", f"indicators.{name}.outcome")
        return needs

    def number(self, column: str | None) -> int | None:
        return list(self.numbers).index(column) + 1 if column else None

    def label(self, column: str | None) -> int | None:
        return list(self.labels).index(column) + 1 if column else None


def _named(indicator: Indicator) -> Iterator[tuple[str, str | None]]:
    """Each column with the key that requires it, or None where it is used only if present."""
    cohort, outcome, risk = indicator.cohort, indicator.outcome, indicator.risk
    uses: list[tuple[object, str, list[str]]] = [
        (cohort.principal_diagnosis, "cohort.principal_diagnosis", ["principal_diagnosis"]),
        (cohort.age, "cohort.age", ["age"]),
        (cohort.stay_days, "cohort.stay_days", ["admitted"]),
        (cohort.min_stay_if_survived, "cohort.min_stay_if_survived", ["admitted", "died"]),
        (cohort.first_in_years, "cohort.first_in_years", ["patient_id", "admitted"]),
        (outcome.kind == "in_hospital_death", "outcome", ["died"]),
        (outcome.kind == "death_within", "outcome", ["patient_id"]),
        (outcome.start == "admission", "outcome.from", ["admitted"]),
        (outcome.kind == "readmission", "outcome", ["patient_id", "admitted", "died"]),
        (outcome.kind == "long_stay", "outcome", ["admitted", "died"]),
        (outcome.codes, "outcome.codes", ["secondary_diagnoses"]),
        (risk.age_bands, "risk.age_bands", ["age"]),
        (risk.principal_diagnosis, "risk.principal_diagnosis", ["principal_diagnosis"]),
        (risk.comorbidities, "risk.comorbidities", ["secondary_diagnoses"]),
        (risk.charlson, "risk.charlson", ["secondary_diagnoses"]),
        (risk.look_back_years, "risk.look_back_years", ["patient_id", "admitted", "principal_diagnosis"]),
    ]
    for used, key, columns in uses:
        if used:
            yield from ((column, key) for column in columns)
    optional = ["hospital", "admitted", "patient_id"]
    optional += ["died"] if outcome.kind == "death_within" else []
    optional += ["emergency", "transfer_in", "transfer_out"] if outcome.kind == "readmission" else []
    optional += ["transfer_out", "secondary_diagnoses"] if cohort.principal_diagnosis else []
    yield from ((column, None) for column in optional)
    if "age" in risk.numeric:
        yield "age", "risk.numeric"


def _listed(indicator: Indicator) -> Iterator[tuple[str, Kind, str]]:
    cohort, risk, profile = indicator.cohort, indicator.risk, indicator.profile
    yield indicator.monitor.unit, "unit", "monitor.unit"
    yield from ((column, "flag", "cohort.require") for column in cohort.require)
    yield from ((column, "flag", "cohort.exclude") for column in cohort.exclude)
    yield from ((column, "category", "risk.categorical") for column in risk.categorical)
    yield from ((column, "number", "risk.numeric") for column in risk.numeric)
    if indicator.outcome.column:
        yield indicator.outcome.column, "flag", "outcome.column"
    if risk.expected:
        yield risk.expected, "risk", "risk.expected"
    if profile:
        yield from ((column, "unit", "profile.unit_types") for column in profile.unit_types)
        yield from ((column, "category", "profile.patient") for column in profile.patient)
        yield from ((name, "category", "profile.context") for name in profile.context if name not in profile.volumes)
