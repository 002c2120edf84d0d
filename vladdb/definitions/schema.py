"""The keys of vladdb.toml, and the rules that their values obey."""

import math
from typing import Annotated, Literal, Self

from pydantic import Discriminator, Field, Tag, field_validator, model_validator

from vladdb.definitions.cohort import Cohort, Outcome
from vladdb.definitions.fields import (
    Column,
    Count,
    Day,
    Level,
    Months,
    Name,
    NamesColumns,
    Share,
    Table,
    Text,
)
from vladdb.definitions.risk import Risk
from vladdb.definitions.sources import Inputs, Source


class Period(Table):
    start: Day | None = Field(default=None, alias="from")
    end: Day | None = Field(default=None, alias="to")

    @model_validator(mode="after")
    def _runs_forwards(self) -> Self:
        if self.start and self.end and self.start > self.end:
            raise ValueError(f"from = {self.start} is after to = {self.end}. Swap them.")
        return self


class Baseline(Period):
    rolling_months: Months | None = None
    renew: Annotated[list[Day], Field(max_length=100)] = []

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if (self.start or self.end) if self.rolling_months else not (self.start and self.end):
            raise ValueError("give both `from` and `to`, or `rolling_months` alone.")
        for day in self.renew:
            if not self.end:
                raise ValueError("`renew` needs `from` and `to`. Rolling models renew themselves.")
            if day <= self.end:
                raise ValueError(f"renew = {day} is not after the baseline, which ends on {self.end}. Move it.")
            if day.day != 1:  # What all units share is worked out by month, and a month's earlier cases must not move.
                raise ValueError(f"renew = {day} is not the first of a month. Write {day.replace(day=1)} or the next.")
        return self


class FalseAlarm(Table):
    probability: Annotated[float, Field(ge=1e-6, le=0.5)]
    months: Months = 12
    per: Literal["chart", "unit"] = "chart"


class Limit(Table):
    odds_ratio: Annotated[float, Field(ge=0.01, le=100)]
    h: Annotated[float, Field(gt=0, le=100)] | None = None
    run_length: Annotated[float, Field(ge=10, le=1e9)] | None = None
    false_alarm: FalseAlarm | None = None

    @model_validator(mode="after")
    def _has_one_purpose(self) -> Self:
        if abs(math.log(self.odds_ratio)) < 0.009:
            raise ValueError(f"odds_ratio = {self.odds_ratio} is no change. Write one such as 1.5 or 0.5.")
        if sum(value is not None for value in (self.h, self.run_length, self.false_alarm)) != 1:
            raise ValueError("give exactly one of `h`, `run_length` and `false_alarm` beside `odds_ratio`.")
        return self


DEFAULT_LIMITS = [
    Limit(odds_ratio=odds_ratio, h=h)
    for odds_ratio, h in [(1.3, 2.8), (1.5, 3.7), (1.75, 5.0), (0.7, 2.6), (0.5, 3.6), (0.25, 4.9)]
]
PATTERN_LIMITS = [Limit(odds_ratio=odds_ratio, false_alarm=FalseAlarm(probability=0.05)) for odds_ratio in (2.0, 0.5)]


class UnitRestart(Table):
    unit: Level
    on: Day


Restart = Annotated[
    Annotated[Day, Tag("[date]")] | Annotated[UnitRestart, Tag("[table]")],
    Discriminator(lambda value: "[table]" if isinstance(value, dict | UnitRestart) else "[date]"),
]


class Funnel(Table):
    poisson: Annotated[float, Field(ge=0.5, le=0.999999)] = 0.998
    overdispersed: Annotated[float, Field(ge=0.5, le=0.999999)] = 0.95


_IDENTIFYING = ("episode_id", "patient_id", "admitted", "discharged", "died_on")
DERIVED_BREAKDOWNS = {"admission_day": "admitted", "age_band": "age"}  # Each with the column that it comes from.


class Monitor(Period):
    enabled: bool = True
    unit: Annotated[Column, NamesColumns("unit")] = "hospital"
    limits: Annotated[list[Limit], Field(min_length=1, max_length=20)] = DEFAULT_LIMITS
    reset: Literal["zero", "half", "carry"] = "zero"
    head_start: Annotated[float, Field(ge=0, lt=1)] = 0.0
    restart: list[Restart] = []
    provisional_months: Annotated[int, Field(ge=0, le=1200)] = 0
    sensitivity: bool = False
    compare: Literal["all_units", "own_past"] = "all_units"
    funnel: Funnel = Funnel()
    by_group: bool = False
    peers: Annotated[Column | None, NamesColumns("category")] = None
    comparison_months: Months = 12
    breakdowns: Annotated[list[Column], Field(max_length=20)] = []

    @field_validator("breakdowns")
    @classmethod
    def _divide_patients_into_kinds(cls, columns: list[str]) -> list[str]:
        if found := [column for column in columns if column in _IDENTIFYING]:
            raise ValueError(f'"{found[0]}" could identify patients. Name a column with few values, such as specialty.')
        return list(dict.fromkeys(columns))

    @model_validator(mode="after")
    def _limits_differ(self) -> Self:
        if len(set(self.limits)) < len(self.limits):
            raise ValueError("the same limit is listed twice. Remove one.")
        return self


class Thresholds(Table):
    rate: Share | None = None
    icc: Share = 0.05
    auc_gain: Share = 0.05


class Profile(Table):
    unit_types: Annotated[list[Column], Field(min_length=1, max_length=2), NamesColumns("unit")] = ["hospital"]
    risk_groups: Annotated[int, Field(ge=0, le=100)] = 10
    patient: Annotated[dict[Column, Level], NamesColumns("category")] = {}
    context: Annotated[dict[Column, Level], NamesColumns("category")] = {}
    method: Literal["laplace", "mcmc"] = "laplace"
    seed: Count = 1
    chains: Annotated[int, Field(ge=2, le=16)] = 4
    draws: Annotated[int, Field(ge=20, le=100_000)] | None = None
    thresholds: Thresholds = Thresholds()

    @property
    def volumes(self) -> dict[str, str]:
        """The context terms that are computed tertiles, each with its unit type."""
        return {f"{unit_type}_volume": unit_type for unit_type in self.unit_types}

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        names = [*self.unit_types, *self.patient, *self.context]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f'"{twice[0]}" stands twice among `unit_types`, `patient` and `context`. Keep one.')
        if self.unit_types == ["ward", "hospital"]:
            raise ValueError('`unit_types` goes from the outer to the inner. Write ["hospital", "ward"].')
        return self


class Indicator(Table):
    """An indicator once `extends` and the project's own [baseline] and [monitor] have been merged into it."""

    title: Text | None = None
    cohort: Cohort = Cohort()
    outcome: Outcome
    risk: Risk = Risk()
    profile: Profile | None = None
    baseline: Baseline | None = None
    monitor: Monitor = Monitor()

    @property
    def minimum_column(self) -> str:
        """The units that `min_unit_cases` counts: a profile's outer ones, or else the monitored ones."""
        return self.profile.unit_types[0] if self.profile else self.monitor.unit

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        if self.outcome.column and self.outcome.column in self.risk.variables:
            raise ValueError(f'the outcome "{self.outcome.column}" is also a risk term. Remove it from `risk`.')
        if outcome := {"died", self.outcome.column} & set(self.monitor.breakdowns):
            raise ValueError(f'"{outcome.pop()}" is an outcome, not a kind of patient. Remove it from `breakdowns`.')
        if self.monitor.enabled and self.monitor.compare == "own_past" and not self.baseline:
            raise ValueError('monitor.compare = "own_past" needs a past. Add a [baseline].')
        if self.monitor.by_group and not self.risk.by_diagnosis:
            raise ValueError("monitor.by_group needs diagnosis groups. Add risk.by_diagnosis = true.")
        if self.profile and not self.profile.risk_groups and self.risk.by_diagnosis:
            raise ValueError("profile.risk_groups = 0 needs one risk model, not one for each diagnosis. Write 10.")
        if self.baseline and self.baseline.end and self.monitor.end and self.monitor.end < self.baseline.end:
            raise ValueError(f"monitor.to = {self.monitor.end} is before the baseline ends. Move or remove it.")
        return self


class Responses(Table):
    level_1: Text = "The clinical lead checks the data and reviews the cases."
    level_2: Text = "The hospital's quality committee reviews the cases and reports what it found."
    level_3: Text = "The hospital's executive commissions a review, with someone from outside the team."
    better: Text = "The clinical lead checks that every event was recorded, and shares what others could learn."
    due_days: Annotated[int, Field(ge=1, le=3650)] = 30

    def by_direction(self) -> dict[str, list[str]]:
        """What levels 1 to 3 call for."""
        return {"worse": [self.level_1, self.level_2, self.level_3], "better": [self.better] * 3}


class Settings(Table):
    """The top level of vladdb.toml."""

    label: Text | None = None
    max_rejected: Share = 0.01
    time_zone: Text | None = None
    sources: dict[Name, Source] = {}
    inputs: Inputs
    baseline: Baseline | None = None
    monitor: Monitor = Monitor()
    responses: Responses = Responses()
    indicators: Annotated[dict[Name, dict[str, object]], Field(min_length=1)]

    @field_validator("sources")
    @classmethod
    def _write_values_alike(cls, sources: dict[str, Source]) -> dict[str, Source]:
        for name, source in sources.items():
            if (
                len(
                    {(each.date_format, each.decimal) for _, each in source.by_path()}
                    | {(source.date_format, source.decimal)}
                )
                > 1
            ):
                raise ValueError(
                    f"a file of {name} has its own date_format or decimal, but a mapping hands on all as one column. "
                    "Make it a source of its own, and convert its values in the mapping."
                )
        return sources
