"""The keys of an indicator's risk model."""

from itertools import pairwise
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, PrivateAttr, Tag, model_validator

from vladdb.definitions.fields import (
    READS_SECONDARY_CODES,
    Codes,
    Column,
    Count,
    Level,
    Name,
    NamesColumns,
    Reads,
    Table,
    Text,
    Years,
    column_key,
)
from vladdb.definitions.sources import Source
from vladdb.errors import suggestion

MAX_TERMS = 500
CHAPTER = "diagnosis_chapter"  # The further variable of the diagnosis group `other`.


class GroupedCode(NamedTuple):
    prefix: str
    diagnosis_group: str
    title: str | None


class PublishedTerm(NamedTuple):
    diagnosis_group: str | None
    term: str
    estimate: float


class Lookup(Source):
    """A file, and the columns in it that give each code's group."""

    code: Column = "code"
    group: Column = "group"
    title: Column | None = None


class ByDiagnosis(Table):
    min_events: Annotated[int, Field(ge=1, le=1_000_000)] = 50
    lookup: Lookup | None = None


def _switched(value: object) -> object:
    return ({} if value else None) if isinstance(value, bool) else value


def _rising(knots: list[float]) -> list[float]:
    if not 3 <= len(knots) <= 20 or any(low >= high for low, high in pairwise(knots)):
        raise ValueError("a spline needs 3 to 20 knots in rising order, such as [48, 60, 67, 77], or their number.")
    return knots


def _known_charlson(value: object) -> object:
    if not isinstance(value, bool) and value not in ("quan_2011", "shmi"):
        raise ValueError('write true for the weights of 1987, or "quan_2011" or "shmi".')
    return value


Knots = Annotated[
    Annotated[int, Field(ge=3, le=7), Tag("[number]")] | Annotated[list[float], AfterValidator(_rising), Tag("[list]")],
    Discriminator(lambda value: "[list]" if isinstance(value, list) else "[number]"),
]
Pair = Annotated[list[Text], Field(min_length=2, max_length=2)]


class Risk(Table):
    age_bands: Annotated[list[Count], Reads("age")] = []
    age_reference: Count | None = None
    categorical: Annotated[dict[Column, Level], NamesColumns("category")] = {}
    flags: Annotated[list[Column], NamesColumns("flag")] = []
    numeric: Annotated[list[Column], NamesColumns("number")] = []
    splines: Annotated[dict[Column, Knots], NamesColumns("number")] = {}
    comorbidities: Annotated[dict[Name, Codes], READS_SECONDARY_CODES] = {}
    principal_diagnosis: Annotated[dict[Name, Codes], Reads("principal_diagnosis")] = {}
    charlson: Annotated[
        bool | Literal["quan_2011", "shmi"], BeforeValidator(_known_charlson), READS_SECONDARY_CODES
    ] = False
    charlson_bands: list[Count] = []
    elixhauser: Annotated[bool, READS_SECONDARY_CODES] = False
    frailty: Annotated[bool, READS_SECONDARY_CODES] = False
    interactions: list[Pair] = []
    if_present: list[Column] = []
    look_back_years: Annotated[Years | None, Reads("patient_id", "admitted", "principal_diagnosis")] = None
    # The columns that are read if present give the context of a hospital's figure.
    by_diagnosis: Annotated[
        ByDiagnosis | None,
        BeforeValidator(_switched),
        Reads("principal_diagnosis", if_present=("secondary_diagnoses", "transfer_out")),
    ] = None
    select: Literal["backward"] | None = None
    expected: Annotated[Column | None, NamesColumns("risk")] = None
    coefficients: Source | None = None
    recalibrate: bool = False
    resamples: Annotated[int, Field(ge=10, le=100_000)] | None = Field(default=None, alias="validate")

    # What the files named above hold, once inputs/model_files.py has read them.
    _grouped_codes: list[GroupedCode] = PrivateAttr([])
    _published_terms: list[PublishedTerm] = PrivateAttr([])
    _published_knots: dict[str, list[float]] = PrivateAttr({})

    @property
    def indexes(self) -> list[str]:
        return [name for name in ("charlson", "elixhauser", "frailty") if getattr(self, name)]

    @property
    def numbers(self) -> list[str]:
        """A spline takes the place of a straight line in the same column."""
        return [*self.numeric, *(name for name in self.splines if name not in self.numeric)]

    @property
    def bands(self) -> dict[str, list[int]]:
        edges = {"age": self.age_bands, "charlson": self.charlson_bands if self.charlson else []}
        return {name: lower_edges for name, lower_edges in edges.items() if lower_edges}

    @property
    def variables(self) -> list[str]:
        """The model's variables, apart from interactions, in the order in which collinear ones are kept."""
        return [
            *(["age"] if self.age_bands else []),
            *self.categorical,
            *self.flags,
            *self.numbers,
            *self.principal_diagnosis,
            *self.comorbidities,
            *self.indexes,
        ]

    @property
    def pairs(self) -> list[list[str]]:
        """The interactions, with a column's name spelt as the other keys read it."""
        return [[name if name in self.variables else column_key(name) for name in pair] for pair in self.interactions]

    @model_validator(mode="after")
    def _is_one_model(self) -> Self:
        for name, edges in self.bands.items():
            if any(low >= high for low, high in pairwise(edges)):
                raise ValueError(f"{name}_bands = {edges} must rise. List each band's lower edge once, in order.")
        if self.age_bands and self.age_reference not in [None, *self.age_bands]:
            raise ValueError(f"age_reference = {self.age_reference} is not a band. Choose from {self.age_bands}.")
        if self.expected and self.variables:
            raise ValueError(
                f'expected = "{self.expected}" brings its own risk, so it cannot stand beside the term '
                f'"{self.variables[0]}". Remove the terms, or set inherited ones to false.'
            )
        if self.age_bands and "age" in self.splines:
            raise ValueError("age has both bands and a spline. Keep one. For inherited bands, write age_bands = false.")
        names = ["intercept", *self.variables, *(":".join(sorted(pair)) for pair in self.pairs)]
        names += [CHAPTER] if self.by_diagnosis else []
        if len(names) > MAX_TERMS:
            raise ValueError(f"{len(names)} terms are past the limit of {MAX_TERMS}. Merge or remove some.")
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f'"{twice[0]}" would name two terms. Rename or remove one.')
        return self

    @model_validator(mode="after")
    def _interactions_are_of_terms(self) -> Self:
        for first, second in self.pairs:
            if first == second:
                raise ValueError(f'"{first}" cannot interact with itself. For a curve, use `splines`.')
            for name in {first, second} - set(self.variables):
                raise ValueError(f'`interactions` names "{name}", which is no term. {suggestion(name, self.variables)}')
        return self

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        given = {"by_diagnosis": self.by_diagnosis, "coefficients": self.coefficients, "validate": self.resamples}
        for key in (key for key, value in given.items() if value and self.expected):
            raise ValueError(f'expected = "{self.expected}" brings its own risk, so `{key}` has no use. Remove one.')
        if self.coefficients and self.resamples:
            raise ValueError(
                "`validate` refits a model, and `coefficients` are not fitted. Remove it: model_fit tests them."
            )
        if self.recalibrate and not self.coefficients:
            raise ValueError("`recalibrate` refits the intercept of a published model. Add `coefficients`.")
        return self
