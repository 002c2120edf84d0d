"""Prints rows of the results as a table, CSV or JSON, with no library but DuckDB."""

import json
import math
import sys
from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from vladdb.errors import VladdbError, check_choice, check_unit
from vladdb.text import literal, printable, write_csv

if TYPE_CHECKING:
    from vladdb.engine.database import Connection

Format = Literal["table", "csv", "json"]
Rows = Sequence[Sequence[Any]]

# A terminal has room for the main columns only. CSV and JSON hold them all.
_SIGNAL_COLUMNS = """indicator, unit, direction, level, discharged, review_from_case as from_case,
    case_number as to_case, window_observed as observed, round(window_expected, 1) as expected,
    concat_ws(', ', if(provisional, 'provisional', null), if(exists(
        from alerts where (alerts.indicator, alerts.unit, alerts.direction, state, check_data_first)
            = (signals.indicator, signals.unit, signals.direction, 'active', true)
            and case_number between alerts.from_case and alerts.to_case
    ), 'possible data problem', null)) as notes"""
_ALERT_COLUMNS = """alert_id as id, indicator, unit, direction, level, from_date, to_date, cases, observed,
    round(expected, 1) as expected,
    if(check_data_first, null, replace(coalesce(pattern, kind), '_', '-')) as pattern,
    review_status as review, owner, due_on as due,
    concat_ws(', ', if(is_new, 'new', null), nullif(state, 'active'), if(provisional, 'provisional', null),
        if(awaiting_data, 'awaiting data', null), if(check_data_first, 'possible data problem', null)) as notes"""

_LISTED = "priorities where (rank <= 10 and excess >= 0.05) or verdict = 'got_worse'"
_FIRST_PRIORITIES = f"""select event_name as events, rank, unit, name, verdict_label as verdict, observed,
    round(expected, 1) as expected, round(excess, 1) as excess,
    format('{{:.1f}} to {{:.1f}}', excess_lower, excess_upper) as "95% interval",
    round(robust_excess, 1) as survives, indicator as "mostly in", open_alerts as "open alerts"
    from {_LISTED}"""
_BASES = f"""select event_name, from_date, to_date, compared_with,
    if(count(*) over (partition by event_name) > 1, string_agg(unit, ', ' order by rank), null)
    from {_LISTED}
    group by event_name, from_date, to_date, compared_with order by event_name, min(rank)"""
_NO_EXCESS = "None has an excess: none had more events than expected, or they differ by no more than chance."


def signals(folder: Path, indicator: str | None, unit: str | None, form: Format) -> None:
    columns, chosen = _SIGNAL_COLUMNS if form == "table" else "*", condition_for(folder, indicator, unit)
    order = " order by direction desc, indicator, unit, case_number, level" if form == "table" else ""
    _with_sources(
        folder,
        f"select {columns} from signals where {chosen}{order}",
        form,
        "No signals.",
        f"unit_status semi join (from signals where {chosen}) using (indicator, unit)",
    )


def alerts(
    folder: Path, new: bool, everything: bool, overdue: bool, indicator: str | None, unit: str | None, form: Format
) -> int:
    """Returns how many it listed."""
    wanted = "is_new" if new else "true" if everything else "(state = 'active' or is_open)"
    if overdue:
        wanted += f" and is_open and due_on < {literal(date.today())}"
    chosen = f"from alerts where {wanted} and {condition_for(folder, indicator, unit)}"
    count = _with_sources(
        folder,
        f"""select {_ALERT_COLUMNS if form == "table" else "*"} {chosen}
        order by {"due_on," if overdue else ""}
            direction desc, is_new desc, review_status = 'closed', abs(observed - expected) desc, alert_id""",
        form,
        f"No {'new ' * new}{'overdue ' * overdue}alerts.",
        f"(select * {chosen})",
    )
    if form == "table":
        _, reasons = fetch(folder, f"select alert_id, reason {chosen} and reason is not null order by 1")
        for alert_id, reason in reasons:
            print(printable(f"Alert {alert_id}: {reason}"))
    return count


def _with_sources(folder: Path, sql: str, form: Format, if_none: str, charts: str) -> int:
    """List rows. A table is followed by where the expected numbers of their `charts` come from."""
    count = query(folder, sql, form, if_none)
    if count and form == "table":
        sources = f"""select expected_from, string_agg(distinct base_indicator, ', ' order by base_indicator)
            from {charts}
            where expected_from is not null group by all order by 2, 1"""
        print()
        for source, indicators in fetch(folder, sources)[1]:
            print(printable(f"Expected is from {source}: {indicators}."))
    return count


def priorities(folder: Path, form: Format) -> None:
    """A table has the first ten of each ranking that have any excess, and all that got worse. Other forms have all."""
    if form != "table":
        query(folder, "from priorities", form)
        return
    if not fetch(folder, "from priorities limit 1")[1]:
        print("Nothing is ranked. That needs an indicator that is monitored, and has cases.")
        return
    if query(folder, _FIRST_PRIORITIES, form, _NO_EXCESS):
        print()
        for unit, reason in fetch(folder, f"select unit, reason from (from {_LISTED}) where verdict <> 'as_expected'")[
            1
        ]:
            print(printable(f"{unit}: {reason}"))
        print()
        for events, first, last, compared_with, units in fetch(folder, _BASES)[1]:
            whose = f" of {units}" if units else ""
            print(printable(f"Expected {events}{whose} are from {compared_with}, {first} to {last}."))
        print("The excess is observed less expected, reduced where there are few cases, if five or more are compared.")
        print("The ranking is by what is left under the strictest check. An excess is not a count of avoidable events.")
    if apart := fetch(folder, "select count(distinct unit) from priorities where not comparable")[1][0][0]:
        print(f"Not ranked, because they have too few events to be comparable: {apart:,}. --format csv lists them.")


def query(folder: Path, sql: str, form: Format, if_none: str | None = None) -> int:
    columns, rows = fetch(folder, sql)
    show(columns, rows, form, if_none)
    return len(rows)


def show(columns: Sequence[str], rows: Rows, form: Format, if_none: str | None = None) -> None:
    if form == "csv":
        write_csv(sys.stdout, columns, rows)
    elif form == "json":
        if len(set(columns)) < len(columns):
            raise VladdbError("Two columns have one name, and JSON would keep only one. Rename the other with AS.")
        records = [dict(zip(columns, map(_json_value, row), strict=True)) for row in rows]
        print(json.dumps(records, default=str, indent=2))
    else:
        print(table(columns, rows) if rows or not if_none else if_none)


def table(columns: Sequence[str], rows: Rows) -> str:
    """Aligned text, with numbers to the right."""
    lines = [[printable(name) for name in columns], *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    numeric = [any(type(row[place]) in (int, float, Decimal) for row in rows) for place in range(len(columns))]
    return "\n".join(
        "  ".join(
            cell.rjust(width) if right else cell.ljust(width)
            for cell, width, right in zip(line, widths, numeric, strict=True)
        ).rstrip()
        for line in lines
    )


def fetch(folder: Path, sql: str) -> tuple[list[str], Rows]:
    from vladdb.results import connect_to_results

    with connect_to_results(folder) as connection:
        return answer(connection, sql)


def answer(connection: "Connection", sql: str) -> tuple[list[str], Rows]:
    import duckdb

    try:
        if not connection.extract_statements(sql):
            raise VladdbError('The query is empty. Try: vladdb query "show tables"')
        connection.execute(sql)
        return [column[0] for column in connection.description], connection.fetchall()
    except duckdb.Error as error:
        raise VladdbError(str(error)) from None


def condition_for(folder: Path, indicator: str | None, unit: str | None) -> str:
    """A condition for the options given. A mistyped name is an error, since an empty list would read as all clear."""
    conditions = ["true"]
    if indicator is not None:
        _, known = fetch(folder, "select indicator from indicators union select indicator from alerts")
        check_choice("indicator", indicator, (name for (name,) in known))
        # An indicator's charts by diagnosis group go with it.
        conditions.append(f"{literal(indicator)} in (indicator, base_indicator)")
    if unit is not None:
        _, known = fetch(folder, "select unit, name from units union select unit, coalesce(name, unit) from alerts")
        check_unit(unit, {code: name for code, name in known})
        conditions.append(f"unit = {literal(unit)}")
    return " and ".join(conditions)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return repr(float(f"{value:.6g}") if abs(value) < 1e5 else round(value, 1))
    return "" if value is None else printable(str(value))


def _json_value(value: object) -> object:
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return float(value) if isinstance(value, Decimal) else value
