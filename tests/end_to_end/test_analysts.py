"""vladdb.open, vladdb.monitor and the ready-made queries."""

from datetime import date

import duckdb
import ibis
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from helpers import rows

import vladdb
from vladdb.paths import WAREHOUSE

COLUMNS = {"unit": "unit", "order": "discharged", "observed": "observed", "expected": "expected"}
SIGNALS = "select unit, direction, level, case_number, review_from_case, episode_id from signals {} order by all"
STROKE = "where indicator = 'stroke_mortality'"


def test_each_result_table_is_a_lazy_ibis_table(demo):
    with vladdb.open(demo.folder) as results:
        for name in results.tables:
            table = getattr(results, name)
            assert isinstance(table, ibis.Table)
            assert table.to_pyarrow().num_rows == rows(demo, f"select count(*) from {name}")[0][0]
        worse = results.signals.filter(ibis._.direction == "worse").count().execute()
    assert [(worse,)] == rows(demo, "select count(*) from signals where direction = 'worse'")


def test_parameters_stay_text_and_mistakes_are_named(demo):
    assert rows(demo, "select count(*) from units where unit = ?", ["' or true --"]) == [(0,)]
    assert rows(demo, "select distinct unit from units where unit = $unit", {"unit": "H01"}) == [("H01",)]
    with pytest.raises(AttributeError, match="signals"):
        _ = demo.signal
    with pytest.raises(vladdb.VladdbError, match="read-only"):
        demo.sql("delete from signals")


def test_a_chart_shows_in_jupyter(demo):
    assert "text/html" in demo.chart("stroke_mortality", "H03")._repr_mimebundle_()


def in_a_connection(cases):
    connection = duckdb.connect()
    connection.from_arrow(cases).create("my_cases")
    return {"data": "my_cases", "connection": connection}


@pytest.mark.parametrize(
    "given",
    [
        lambda cases: {"data": cases},
        lambda cases: {"data": cases.to_pandas()},
        lambda cases: {"data": pl.from_arrow(cases)},
        in_a_connection,
    ],
    ids=["arrow", "pandas", "polars", "connection"],
)
def test_monitor_gives_the_signals_of_a_build(demo, given):
    cases = demo.sql(f"select unit, episode_id, discharged, observed, expected from vlad {STROKE} order by expected")
    results = vladdb.monitor(**given(cases), **COLUMNS, episode_id="episode_id")
    assert rows(results, SIGNALS.format("")) == rows(demo, SIGNALS.format(STROKE)) != []
    for table, column in (("vlad", "vlad"), ("vlad_limits", "limit_value")):
        query = f"select {column} from {table} {{}} order by unit, case_number, 1"
        expected = [value for (value,) in rows(demo, query.format(STROKE))]
        assert [value for (value,) in rows(results, query.format(""))] == pytest.approx(expected)


def test_monitor_takes_numbered_cases_of_one_unit_and_its_own_limits():
    # Each death at a risk of 0.1 adds ln(2 / 1.1) = 0.598, so the fourth crosses h = 2.
    cases = pd.DataFrame({"number": [10, 9, 8, 7, 11], "died": [True, True, True, True, False], "risk": 0.1})
    cases["unused"] = pd.cut(cases["number"], 2)
    results = vladdb.monitor(
        cases, order="number", observed="died", expected="risk", limits=[{"odds_ratio": 2, "h": 2}]
    )
    assert rows(results, "select case_number, direction from signals") == [(4, "worse")]
    assert results.chart("monitor", "all").to_dict()["layer"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"expected": [0.1, 35.0]}, "Row 2 has '35.0' in expected"),
        ({"observed": [None, 1]}, "Row 1 has nothing in observed"),
        ({"discharged": ["01/02/2020", "02/02/2020"]}, "Row 1 has '01/02/2020' in discharged"),
        ({"unit": ["A", None]}, "Row 2 has nothing in unit"),
    ],
)
def test_monitor_refuses_a_value_that_it_would_have_to_guess(change, message):
    cases = {"unit": ["A", "A"], "discharged": [date(2020, 1, 1)] * 2, "observed": [0, 1], "expected": [0.1, 0.2]}
    with pytest.raises(vladdb.VladdbError, match=message):
        vladdb.monitor(pa.table(cases | change), **COLUMNS)


@pytest.mark.parametrize("query", sorted((WAREHOUSE / "queries").iterdir()), ids=lambda path: path.name)
def test_each_ready_made_query_finds_rows(demo, query):
    assert demo.sql(query.read_text()).num_rows


def test_the_cases_to_pull_are_the_events_of_the_latest_worse_signal(demo):
    pulled = demo.sql((WAREHOUSE / "queries" / "cases_to_pull.sql").read_text())
    latest = (
        "select window_observed from signals where direction = 'worse' order by discharged desc, level desc limit 1"
    )
    assert rows(demo, latest) == [(pulled.num_rows,)]
    assert pulled["risk"].to_pylist() == sorted(pulled["risk"].to_pylist())
