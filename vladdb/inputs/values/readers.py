"""Chooses which of the macros in sql/macros reads a column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import duckdb

from vladdb.paths import MACROS
from vladdb.text import literal

# Each may call those before it.
_MACRO_FILES = ("text", "flags_and_sex", "numbers", "dates", "zones", "codes")
DAY_NUMBERS = ("excel", "excel_1904")  # As date_format names them.
_INTEGER = re.compile(r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?")
_FRACTION = re.compile(r"FLOAT|DOUBLE|DECIMAL\(.*\)")


def create_macros(connection: duckdb.DuckDBPyConnection) -> None:
    for name in _MACRO_FILES:
        connection.execute((MACROS / f"{name}.sql").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Cell:
    """A user's column, and its type in DuckDB."""

    sql: str
    type: str

    @property
    def is_fraction(self) -> bool:
        return bool(_FRACTION.fullmatch(self.type))

    @property
    def is_number(self) -> bool:
        return self.is_fraction or bool(_INTEGER.fullmatch(self.type))

    @property
    def is_date(self) -> bool:
        return self.type.startswith(("DATE", "TIMESTAMP")) and not self.type.endswith("]")

    @property
    def text(self) -> str:
        if self.is_fraction:
            return f"fraction_as_text({self.sql})"
        return self.sql if self.type == "VARCHAR" else f"{self.sql}::varchar"


@dataclass(frozen=True)
class Reading:
    """The calls that read a column.

    DuckDB works out a macro's argument each time that the macro names it. So a costly one is given as `draft`, which
    becomes a column of its own. Each function below is told that column's name.
    """

    value: str
    draft: str | None = None
    empty: str | None = None  # A NULL value is unreadable unless this holds. Without it, none is.
    reason: str = "null"


def name(cell: Cell, draft: str) -> Reading:
    return Reading(cell.text if cell.is_number else f"as_name({cell.text})")


def label(cell: Cell, draft: str) -> Reading:
    return Reading(cell.text if cell.is_number else f"as_label({cell.text})")


def patient(cell: Cell, draft: str) -> Reading:
    return Reading(cell.text) if cell.is_number else Reading(f"as_patient_id({draft})", f"as_label({cell.text})")


def category(cell: Cell, draft: str) -> Reading:
    if cell.is_number or cell.type == "BOOLEAN":
        return Reading(cell.text)
    return Reading(f"as_category({draft})", f"as_label({cell.text})")


def sex(cell: Cell, draft: str) -> Reading:
    return Reading(f"as_sex({cell.text})", empty=f"is_unknown_sex({cell.text})", reason="why_not_a_sex()")


def flag(cell: Cell, draft: str) -> Reading:
    if cell.type == "BOOLEAN":
        return Reading(cell.sql)
    value = f"number_as_flag({cell.sql})" if cell.is_number else f"as_flag({cell.text})"
    return Reading(value, empty=f"is_empty({cell.text})", reason="why_not_a_flag()")


def onset(cell: Cell, draft: str) -> Reading:
    if cell.is_number or cell.type == "BOOLEAN":
        return flag(cell, draft)
    return Reading(f"as_onset({cell.text})", empty=f"is_unknown_onset({cell.text})", reason="why_not_a_flag()")


def number(cell: Cell, draft: str, decimal_mark: str | None) -> Reading:
    typed = cell.is_number or cell.type == "BOOLEAN"
    amount = f"{cell.sql}::double" if typed else f"as_number({cell.text}, {_setting(decimal_mark)})"
    return Reading(f"if_finite({draft})", amount, f"is_empty({cell.text})", "why_not_a_number()")


def risk(cell: Cell, draft: str, decimal_mark: str | None) -> Reading:
    return replace(number(cell, draft, decimal_mark), value=f"if_risk({draft})", reason="why_not_a_risk()")


def day(cell: Cell, draft: str, date_format: str | None, day_order: str | None) -> Reading:
    if cell.is_date:
        return Reading(f"{cell.sql}::date")
    text, empty = cell.text, f"is_empty({cell.text})"
    if date_format in DAY_NUMBERS:
        value = f"coalesce(day_number_as_date({text}, {literal(date_format)}), as_date({text}, null, {draft}))"
        return Reading(value, f"quick_date({text}, null)", empty, f"why_not_a_date({text})")
    if date_format:
        written = literal(date_format)
        quick = f"date_in_format({f'with_leading_zero({text})' if cell.is_number else text}, {written})"
        reason = f"why_not_a_formatted_date({written})"
        return Reading(f"as_formatted_date({text}, {written}, {draft})", quick, empty, reason)
    order = _setting(day_order)
    quick = f"quick_date({text}, {order})"
    return Reading(f"as_date({text}, {order}, {draft})", quick, empty, f"why_not_a_date({text})")


def in_time_zone(cell: Cell, written_day: Reading) -> Reading:
    """DuckDB itself moves a typed timestamp to the zone."""
    if cell.is_date or cell.is_number:
        return written_day
    return replace(written_day, value=f"as_local_date({cell.text}, {written_day.value})")


def code_text(cell: Cell) -> str:
    return f"list_as_codes({cell.sql})" if cell.type.endswith("]") else cell.text


def codes(texts: Sequence[str], draft: str) -> Reading:
    """The codes of several columns, as one text."""
    joined = texts[0] if len(texts) == 1 else f"concat_ws(';', {', '.join(texts)})"
    return Reading(f"if_few_codes({draft})", joined, f"{draft} is null", "why_too_many_codes()")


def _setting(text: str | None) -> str:
    return "null" if text is None else literal(text)
