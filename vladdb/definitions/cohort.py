"""The keys of an indicator's cohort and outcome. Each rule and each outcome has its SQL file in sql/2_cohort."""

from dataclasses import dataclass, field
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from vladdb.definitions.fields import (
    READS_SECONDARY_CODES,
    Codes,
    Column,
    Count,
    Days,
    Level,
    NamesColumns,
    Procedures,
    Reads,
    Span,
    Table,
    Years,
    as_read,
)


def _as_read(levels: dict[str, list[str]]) -> dict[str, list[str]]:
    return {column: [as_read(column, level) for level in listed] for column, listed in levels.items()}


Levels = Annotated[dict[Column, Annotated[list[Level], Field(min_length=1)]], AfterValidator(_as_read)]


class Cohort(Table):
    # Transfers and secondary codes are what an alert's context compares.
    principal_diagnosis: Annotated[
        Codes | None, Reads("principal_diagnosis", if_present=("transfer_out", "secondary_diagnoses"))
    ] = None
    procedures: Annotated[Procedures | None, Reads("procedures")] = None
    exclude_dates: list[Days] | None = None
    age: Annotated[Span | None, Reads("age")] = None
    stay_days: Annotated[Span | None, Reads("admitted")] = None
    require: Annotated[list[Column], NamesColumns("flag")] = []
    exclude: Annotated[list[Column], NamesColumns("flag")] = []
    where: Annotated[Levels | None, NamesColumns("category")] = None
    exclude_diagnoses: Annotated[Codes | None, Reads("principal_diagnosis", "secondary_diagnoses")] = None
    min_stay_if_survived: Annotated[Count | None, Reads("admitted", "died")] = None
    first_in_years: Annotated[Years | None, Reads("patient_id", "admitted")] = None
    min_unit_cases: Count | None = None

    @model_validator(mode="after")
    def _can_hold(self) -> Self:
        if self.first_in_years and not self.principal_diagnosis:
            raise ValueError("`first_in_years` looks for the indicator's diagnosis. Add `principal_diagnosis`.")
        flags = self.require + self.exclude
        if twice := [flag for flag in flags if flags.count(flag) > 1]:
            raise ValueError(f'"{twice[0]}" stands twice in `require` and `exclude`. Keep one.')
        return self


@dataclass(frozen=True)
class OutcomeKind:
    reads: Reads = field(default_factory=Reads)
    needs_key: str | None = None
    other_keys: tuple[str, ...] = ()
    needs_input: str | None = None


OUTCOME_KINDS = {
    "in_hospital_death": OutcomeKind(Reads("died")),
    "death_within": OutcomeKind(
        Reads("patient_id", if_present=("died",)), "days", ("start", "last_stay_only"), needs_input="deaths"
    ),
    "readmission": OutcomeKind(
        Reads("patient_id", "admitted", "died", "emergency", if_present=("transfer_in", "transfer_out")),
        "days",
        ("overnight_only", "same_day_return"),
    ),
    "long_stay": OutcomeKind(Reads("admitted", "died"), "days"),
    "diagnosis": OutcomeKind(needs_key="codes"),
    "column": OutcomeKind(needs_key="column"),
}


class Outcome(Table):
    kind: Literal[*OUTCOME_KINDS]  # type: ignore[valid-type]
    days: Annotated[int, Field(ge=0, le=36500)] | None = None
    start: Literal["discharge", "admission"] = Field("discharge", alias="from")
    last_stay_only: bool | None = None
    overnight_only: bool = True
    same_day_return: bool | None = None
    codes: Annotated[Codes | None, READS_SECONDARY_CODES] = None
    column: Annotated[Column | None, NamesColumns("flag")] = None

    @model_validator(mode="after")
    def _fits_kind(self) -> Self:
        kind = OUTCOME_KINDS[self.kind]
        if kind.needs_key and getattr(self, kind.needs_key) is None:
            raise ValueError(f'kind = "{self.kind}" needs `{kind.needs_key}`. Add it.')
        for key in sorted(self.model_fields_set - {"kind", kind.needs_key, *kind.other_keys}):
            raise ValueError(f'kind = "{self.kind}" takes no `{Outcome.model_fields[key].alias or key}`. Remove it.')
        return self
