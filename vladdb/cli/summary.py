"""What a build or a check found, in words."""

import shutil
import sys
import textwrap
from typing import Any

from vladdb.cli.listing import table
from vladdb.errors import VladdbError
from vladdb.results import Results
from vladdb.text import printable

_BY_INDICATOR = """
select
    indicator,
    cases,
    events,
    (select count(*) from unit_status where base_indicator = indicators.indicator) as charts,
    (select count(*) from signals where base_indicator = indicators.indicator) as signals,
    count(*) filter (where direction = 'worse') as "worse alerts",
    count(*) filter (where direction = 'better') as "better alerts",
    count(*) filter (where is_new) as new
from indicators
left join (
    select base_indicator as indicator, direction, is_new from alerts where state = 'active'
) using (indicator)
where parent_indicator is null
group by indicator, cases, events
order by indicator
"""
# Findings that differ only in their indicator are told once.
_WARNINGS = """
select
    kind,
    unit,
    concat_ws(' ', message, advice) as message,
    string_agg(indicator, ', ' order by indicator) as indicators
from ({})
where kind not in ('no_results', 'not_converged', 'rejected_rows')
group by kind, unit, message, advice
order by unit is not null, kind, unit, indicators, message
"""
_SHOWN_PER_KIND = 3


def of_build(results: Results) -> None:
    ((run_id, seconds, label),) = _rows(results, "select run_id, seconds, label from runs order by run_id desc limit 1")
    print(printable(f"Run {run_id}{f' ({label})' if label else ''} took {seconds:.1f} s."))
    _inputs(results)
    found = results.sql(_BY_INDICATOR)
    rows = [tuple(row.values()) for row in found.to_pylist()]
    print("\n" + table(found.column_names, rows))
    gone = f"select count(*) from alert_history where run_id = {run_id} and change = 'withdrawn'"
    if withdrawn := _rows(results, gone)[0][0]:
        print(f"Alerts withdrawn in this run: {withdrawn:,}. alert_history says why.")
    _findings(results, "from data_quality where audience = 'reader'", "Warnings (data_quality lists them all)")
    if notes := _rows(results, "select count(*) from data_quality where audience = 'analyst'")[0][0]:
        print(f"\nNotes for the analyst: {notes:,}. They are in data_quality, and on the report's Data quality page.")
    loud = """select indicator, concat_ws(' ', message, advice) from data_quality
        where kind in ('no_results', 'not_converged') order by all"""
    for indicator, message in _rows(results, loud):
        print(f"\nWARNING: {indicator}: {printable(message)}", file=sys.stderr)
    assert results.folder
    print(f"\nResults: {results.folder / 'build' / 'results.duckdb'} and {results.folder / 'build' / 'parquet'}")


def of_check(results: Results) -> None:
    """Raises if no indicator would have no results."""
    _inputs(results)
    faults = """select count(*), input, column_name, reason,
            min(concat_ws(', ', file, 'episode ' || episode_id, '"' || value || '"'))
        from rejected_rows group by all order by all desc"""
    for count, name, column, reason, example in _rows(results, faults):
        item(f"{count:,} of {name}: {column} {reason} ({example})")
    sizes = _rows(results, "select indicator, cases, events from indicators where parent_indicator is null")
    print("\n" + table(["indicator", "cases", "events"], sizes))
    found = "from (from input_findings union all by name from model_findings)"
    _findings(results, f"{found} where for_reader", "Warnings (a build lists them all)")
    _findings(results, f"{found} where not for_reader", "Notes for the analyst")
    problems = _rows(results, "select indicator || ': ' || problem from indicators where problem is not null")
    if len(problems) == len(sizes):
        raise VladdbError(*(problem for (problem,) in problems))
    for (problem,) in problems:
        print(f"\nWARNING: {printable(problem)}", file=sys.stderr)
    print("\nReady to build.")


def item(text: str) -> None:
    width = max(shutil.get_terminal_size((120, 0)).columns, 40) if sys.stdout.isatty() else 10_000
    print(textwrap.fill(printable(text), width, initial_indent="  - ", subsequent_indent="    "))


def _inputs(results: Results) -> None:
    mapped = _rows(results, "from source_counts")
    for name, read, used, excluded, rejected in _rows(results, "from row_counts"):
        fate = f"{used:,} in a cohort, {excluded:,} in none, " if name == "episodes" else ""
        print(f"Read {read:,} {name}: {fate}{rejected:,} rejected{' (see rejected_rows)' if rejected else ''}.")
        sources = [f"{count:,} rows of {source}" for of, source, count, _ in mapped if of == name]
        if sources:
            print(printable(f"  A query made them from {' and '.join(sources)}. Rows that it drops are in no result."))


def _findings(results: Results, source: str, heading: str) -> None:
    by_kind: dict[str, list[str]] = {}
    for kind, unit, message, indicators in _rows(results, _WARNINGS.format(source)):
        about = ", ".join(filter(None, [indicators, unit]))
        by_kind.setdefault(kind, []).append(f"{about}: {message}" if about else message)
    if by_kind:
        print(f"\n{heading}:")
    for kind, messages in by_kind.items():
        shown = messages if kind == "skipped_rule" else messages[:_SHOWN_PER_KIND]
        for message in shown:
            item(message)
        if len(messages) > len(shown):
            print(f"    ... and {len(messages) - len(shown):,} more of the kind {kind}.")


def _rows(results: Results, query: str) -> list[tuple[Any, ...]]:
    return list(zip(*(column.to_pylist() for column in results.sql(query).columns), strict=True))
