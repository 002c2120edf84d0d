"""The SQL that creates the definition tables, empty."""

from datetime import date
from functools import cache
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from vladdb.definitions.cohort import Cohort, Outcome
from vladdb.definitions.fields import Range, Table, annotations
from vladdb.paths import SQL
from vladdb.text import identifier

_TYPES = {bool: "boolean", int: "integer", float: "double", str: "varchar", date: "date"}


@cache
def create_tables() -> str:
    """A rule's SQL reads its key as a field, so a misspelt one is an error and never a rule that does nothing."""
    return (
        (SQL / "definitions.sql").read_text(encoding="utf-8")
        + f"create table cohort_definitions (indicator varchar, cohort {_struct(Cohort)});"
        + f"create table outcome_definitions (indicator varchar, outcome {_struct(Outcome)});"
    )


def _struct(model: type[Table]) -> str:
    return f"struct({', '.join(f'{identifier(key)} {_type(kind)}' for key, kind in annotations(model).items())})"


def _type(annotation: Any) -> str:
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated and any(isinstance(mark, Range) for mark in parts):
        end = _type(get_args(parts[0])[0])
        return f"struct(lowest {end}, highest {end})"
    if origin in (Annotated, Union, UnionType):
        return _type(parts[0])
    if origin is list:
        return f"{_type(parts[0])}[]"
    if origin is dict:
        return f"map(varchar, {_type(parts[1])})"
    return "varchar" if origin is Literal else _TYPES[annotation]
