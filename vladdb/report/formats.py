"""Numbers as the pages print them. A missing value is a dash."""

import math

from vladdb.charts.words import MISSING
from vladdb.results.records import Row


def number(value: float | None, form: str = ",.0f") -> str:
    return MISSING if value is None else format(value, form)


def interval(row: Row, column: str, form: str = ".2f") -> str:
    """A value, with the ends from its `_lower` and `_upper` columns."""
    value, lower, upper = (row[column + end] for end in ("", "_lower", "_upper"))
    if value is None or (lower is None and upper is None):
        return number(value, form)
    ends = "\N{NO-BREAK SPACE}".join([number(lower, form), "to", number(upper, form)])
    return f"{number(value, form)} ({ends})"


def place(ratio: float) -> str:
    """How far along a logarithmic scale from a quarter to four a ratio lies."""
    return f"{50 + 25 * math.log2(min(max(ratio, 0.25), 4)):.0f}%"


def p_value(value: float | None) -> str:
    return "<0.001" if value is not None and value < 0.001 else number(value, ".3f")


def frequency(probability: float | None) -> str:
    """A natural frequency, which readers of a sentence judge better than a small percentage."""
    if probability is None:
        return MISSING
    if probability < 0.001:
        return "under 1 in 1,000"
    if probability > 0.99:
        return "over 99 in 100"
    among = 100 if probability >= 0.01 else 1000
    return f"about {among * probability:.0f} in {among:,}"


def run_length(cases: float | None) -> str:
    return "over 1 billion" if cases is not None and cases > 1e9 else number(cases)


def percentage(probability: float | None) -> str:
    return "under 0.1%" if probability is not None and probability < 0.001 else number(probability, ".1%")


def duration(months: float | None) -> str:
    if months is None:
        return MISSING
    if months > 1200:
        return "over 100 years"
    if months >= 24:
        return f"{months / 12:.0f} years"
    return f"{months:.0f} months" if months >= 1.5 else "a month or less"


def rise(odds_ratio: float) -> str:
    """Rounded up, so that a chart is never said to detect a smaller rise than it can."""
    return f"{math.ceil(odds_ratio * 10 - 1e-6) / 10:g} times the odds"
