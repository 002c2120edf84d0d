"""Reads what a chart draws, or says why there is nothing to draw."""

from pathlib import Path

from vladdb.charts.words import title_words
from vladdb.errors import VladdbError, check_choice
from vladdb.results.records import ResultTables, Row, from_project, rows

QUERIES = Path(__file__).with_name("queries")


def project_label(results: ResultTables) -> str | None:
    if not from_project(results):
        return None
    label: str | None = rows(results, "select arg_max_null(label, run_id) as label from runs")[0]["label"]
    return label


def described(results: ResultTables, indicator: str) -> Row:
    """The indicator's row. The results of `vladdb.monitor` have none, so one is made up for them."""
    if from_project(results):
        found = rows(results, "from indicators")
    else:
        found = rows(results, "select distinct indicator, 'VLAD' as title, 'events' as event_name from vlad")
    known = {row["indicator"]: row for row in found}
    check_choice("indicator", indicator, known)
    return known[indicator] | {"title": title_words(known[indicator])}


def doubts(results: ResultTables, indicator: Row, unit: str) -> list[str]:
    """What a unit's chart says first when it stands alone."""
    if not from_project(results):
        return []
    found = rows(results, QUERIES / "doubts.sql", indicator=indicator["indicator"], unit=unit)
    return [f"POSSIBLE DATA PROBLEM: the way that episodes were recorded could explain {row['what']}" for row in found]


def check_results(indicator: Row) -> None:
    if problem := indicator.get("problem"):
        raise VladdbError(f'The indicator "{indicator["indicator"]}" has no results. {problem}')


def chart_rows(results: ResultTables, indicator: Row, query: str, absent: str) -> list[Row]:
    """The rows that a chart draws. `absent` says what the indicator lacks if there are none."""
    if not from_project(results):
        raise VladdbError("The results of vladdb.monitor have only VLADs. For other charts, build a project.")
    found = rows(results, QUERIES / f"{query}.sql", indicator=indicator["indicator"])
    if not found:
        raise NothingToDrawError(f'The indicator "{indicator["indicator"]}" has {absent}')
    return found


class NothingToDrawError(VladdbError):
    """The indicator has no rows for this kind of chart, so the report leaves it out."""
