"""Terms, counts and dates as a reader would say them."""

import json
import re
from datetime import date
from functools import lru_cache
from itertools import pairwise

from vladdb.results.records import Row

MISSING = "\N{EN DASH}"
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_INDEXES = {"charlson": "Charlson index", "elixhauser": "Elixhauser index", "frailty": "Frailty score"}
NO_PROFILE = "no profile. Add a `profile` table to it in vladdb.toml, or see data_quality for why it was not fitted."


def plain(name: str) -> str:
    text = name.replace("_", " ")
    return text[:1].upper() + text[1:]


def noun(row: Row) -> str:
    """What a row's unit is, such as "hospital" or "ward". `vladdb.monitor` is not told."""
    return str(row.get("unit_type") or "hospital").replace("_", " ")


def title_words(indicator: Row) -> str:
    """One that was given no title has its key as one."""
    title, key = str(indicator["title"]), indicator.get("parent_indicator") or indicator["indicator"]
    return plain(key) + title.removeprefix(key) if title.partition(":")[0] == key else title


def risk_settings(indicator: Row) -> Row:
    """The keys of its [risk]. Those of `vladdb.monitor` have none."""
    return _risk_settings(indicator.get("definition") or "{}")


@lru_cache(256)
def _risk_settings(definition: str) -> Row:
    return dict(json.loads(definition).get("risk", {}))


def renewals(indicator: Row) -> list[date]:
    """The days from which its baseline has been renewed so far."""
    listed = json.loads(indicator.get("definition") or "{}").get("baseline", {}).get("renew", [])
    return sorted(day for day in map(date.fromisoformat, listed) if day <= indicator["monitor_to"])


def term_words(term: str, indicator: Row, per: str = ", per 1 more") -> str:
    """`per` follows the name of a number."""
    risk = risk_settings(indicator)
    for pair in risk.get("interactions", []):
        first, second = (re.sub(r"\\ ", "[ _]", re.escape(name)) for name in pair)
        if parts := re.fullmatch(f"({first}(?:[='].*)?):({second}(?:[='].*)?)", term, re.IGNORECASE):
            return " and ".join(term_words(part, indicator, "") for part in parts.groups()) + ", together"
    variable, _, level = term.partition("=")
    name = _INDEXES[variable] if variable in _INDEXES and risk.get(variable) else plain(variable)
    if not level:
        is_number = variable in [*risk["numeric"], *risk.get("splines", []), *filter(risk.get, _INDEXES)]
        return name + per * is_number
    if variable not in risk["categorical"] and (bands := risk.get(f"{variable}_bands")):
        spans = {str(low): f"{low}-{high - 1}" if high > low + 1 else str(low) for low, high in pairwise(bands)}
        return f"{name} {spans.get(level, f'{level} and over')}"
    return f"{name}: {level}"


def compared_with(indicator: Row) -> str:
    """What a unit's VLAD measures it against. `vladdb.monitor` is given its risks, and knows no more."""
    if indicator.get("compare") == "own_past" and indicator.get("has_past") is not False:
        return "its own earlier results"
    return f"all {noun(indicator)}s" if indicator.get("compare") else "the risks given"


def expected_from(indicator: Row) -> str:
    """Where a chart's expected numbers come from, with the dates."""
    return with_days(indicator.get("expected_from") or "the risks given")


def with_days(text: str) -> str:
    """A sentence from the results, with its dates written as the pages write them."""
    text = re.sub(r"\b\d{4}-\d\d-\d\d\b(?=[ .,]|$)", lambda found: day(date.fromisoformat(found[0])), text)
    return re.sub(
        r"\b\d{4}-(0[1-9]|1[012])(?=[ .,]|$)", lambda found: month(date.fromisoformat(f"{found[0]}-01")), text
    )


def counted(number: int, noun: str) -> str:
    """`noun` is a regular plural."""
    return f"{number:,} {noun.removesuffix('s') if number == 1 else noun}"


def month(value: date | None) -> str:
    return MISSING if value is None else f"{_MONTHS[value.month - 1]}\N{NO-BREAK SPACE}{value.year}"


def day(value: date | None) -> str:
    return MISSING if value is None else f"{value.day}\N{NO-BREAK SPACE}{month(value)}"
