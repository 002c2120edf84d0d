"""Terms, counts and dates as a reader would say them."""

import json
from datetime import date
from itertools import pairwise

from vladdb.records import Row

MISSING = "\N{EN DASH}"
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
NO_PROFILE = "no profile. Add a `profile` table to it in vladdb.toml, or see data_quality for why it was not fitted."


def plain(name: str) -> str:
    text = name.replace("_", " ")
    return text[:1].upper() + text[1:]


def term_words(term: str, indicator: Row) -> str:
    variable, _, level = term.partition("=")
    risk = json.loads(indicator["definition"])["risk"]
    if not level:
        return plain(variable) + (", per 1 more" if variable in [*risk["numeric"], "charlson"] else "")
    if variable == "age" and (bands := risk["age_bands"]):
        spans = {str(low): f"{low}-{high - 1}" for low, high in pairwise(bands)}
        return f"Age {spans.get(level, f'{level} and over')}"
    return f"{plain(variable)}: {level}"


def compared_with(indicator: Row) -> str:
    """What a unit's VLAD measures it against. `vladdb.monitor` is given its risks, and knows no more."""
    return {"all_units": "all units", "own_past": "its own past", None: "the risks given"}[indicator.get("compare")]


def counted(number: int, noun: str) -> str:
    """`noun` is a regular plural."""
    return f"{number:,} {noun.removesuffix('s') if number == 1 else noun}"


def month(value: date | None) -> str:
    return MISSING if value is None else f"{_MONTHS[value.month - 1]}\N{NO-BREAK SPACE}{value.year}"


def day(value: date | None) -> str:
    return MISSING if value is None else f"{value.day}\N{NO-BREAK SPACE}{month(value)}"


def unit_words(unit: str, name: str | None) -> str:
    """Names need not be unique, so the identifier goes with them."""
    return unit if name in (None, unit) else f"{name} ({unit})"
