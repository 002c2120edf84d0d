"""Real data against results computed independently, in R."""

import csv

import pyarrow as pa
import pytest
from helpers import copy_project, rows

import vladdb
from vladdb.engine.runner import run, workspace

ALIKE = """*, true as is_own, true as comparable, true as is_recalibrated,
    null::varchar as peer_group, null::date as from_date,
    null::date as to_date, 'all' as compared_with"""
SIGNAL_KEY = ["indicator", "unit", "case_number", "episode_id", "odds_ratio"]


@pytest.fixture(scope="module")
def surgery(shared, tmp_path_factory):
    return vladdb.build(copy_project(shared / "data" / "cardiac_surgery", tmp_path_factory.mktemp("real") / "surgery"))


def value(column, text):
    return text if column in ("indicator", "unit", "episode_id", "term", "provider", "comparable") else float(text)


def read(path):
    with path.open(encoding="utf-8", newline="") as file:
        return [{column: value(column, text) for column, text in row.items()} for row in csv.DictReader(file)]


def assert_same(results, query, path, key):
    wanted = {tuple(row[column] for column in key): row for row in read(path)}
    found = results.sql(query).to_pylist()
    assert sorted(tuple(row[column] for column in key) for row in found) == sorted(wanted)
    for row in found:
        for column, expected in wanted[tuple(row[column] for column in key)].items():
            if column not in key:
                assert row[column] == pytest.approx(expected, abs=1e-5 if column == "std_error" else 1e-6), (
                    row,
                    column,
                )


@pytest.mark.parametrize(
    ("name", "query", "key"),
    [
        ("coefficients", "from coefficients", ["indicator", "term"]),
        ("model_fit", "from model_fit where period = 'baseline'", ["indicator"]),
        ("signals", "from signals", SIGNAL_KEY),
        (
            "totals",
            "select indicator, unit, count(*) as cases, sum(observed)::int as observed, sum(expected) as expected "
            "from vlad group by all",
            ["indicator", "unit"],
        ),
    ],
)
def test_sao_paulo(sao_paulo, shared, name, query, key):
    assert_same(sao_paulo, query, shared / "data" / "sao_paulo" / "expected" / f"{name}.csv", key)


@pytest.mark.parametrize(("name", "key"), [("coefficients", ["indicator", "term"]), ("signals", SIGNAL_KEY)])
def test_cardiac_surgery(surgery, shared, name, key):
    assert_same(surgery, f"from {name}", shared / "data" / "cardiac_surgery" / "expected" / f"{name}.csv", key)


@pytest.mark.slow
def test_sao_paulo_s_unit_effects_are_glmmtmb_s(shared, tmp_path):
    settings = copy_project(shared / "data" / "sao_paulo", tmp_path / "project") / "vladdb.toml"
    # The reference takes in December, whose low volume would make it provisional.
    complete = '{ path = "episodes.sql", complete_to = 2020-12-31 }'
    settings.write_text(settings.read_text("utf-8").replace('"episodes.sql"', complete), "utf-8")
    sao_paulo = vladdb.build(settings.parent)
    wanted = read(shared / "data" / "sao_paulo" / "expected" / "unit_effects.csv")
    found = {(row["indicator"], row["unit"]): row for row in sao_paulo.sql("from unit_effects").to_pylist()}
    assert len(found) == len(wanted)
    for row in wanted:
        own = found[row["indicator"], row["unit"]]
        assert (own["comparable"], own["observed"]) == (row["comparable"] == "TRUE", row["observed"])
        assert own["excess"] == pytest.approx(row["excess"], abs=0.1)
        for name in ("expected", "odds_ratio", "standardised_ratio", "variance"):
            assert own[name] == pytest.approx(row[name], rel=0.01)


def test_differences_between_sao_paulo_s_hospitals_account_for_its_signals(sao_paulo):
    counts = "round(sum(units_by_chance)), sum(units_signalled), round(sum(units_by_variation))"
    assert rows(sao_paulo, f"select {counts} from signal_summary where odds_ratio = 1.5") == [(3, 38, 37)]


def test_charts_that_would_miss_tripled_odds_have_too_few_cases(sao_paulo):
    statuses = "select count(*), count(*) filter (status = 'too few cases to tell') from unit_status"
    assert rows(sao_paulo, statuses) == [(1133, 823)]


def test_the_first_wave_is_drift(sao_paulo):
    drifting = rows(sao_paulo, "select strftime(month, '%Y-%m') from drift where drifting and indicator = 'ami'")
    assert ("2020-05",) in drifting


def test_the_hospital_that_looks_best_has_implausibly_few_deaths(sao_paulo):
    found = rows(sao_paulo, "select message from data_quality where kind = 'few_deaths' and unit = '2077396'")
    assert any("cases coded I50 from" in message and ", 0 ended in death" in message for (message,) in found)


def test_the_funnel_gives_the_published_shmi_limits_and_bands(shared, tmp_path):
    published = read(shared / "data" / "shmi" / "october_2011.csv")
    totals = [
        {
            "indicator": "shmi",
            "unit": row["provider"],
            "poisson_level": 0.998,
            "overdispersed_level": 0.95,
            "cases": 0,
            "information": row["expected"],
            "is_common": False,
            "observed": row["observed"],
            "expected": row["expected"],
        }
        for row in published
    ]
    with workspace(tmp_path) as connection:
        connection.from_arrow(pa.Table.from_pylist(totals)).project(ALIKE).create("compared_units")
        run(connection, ["funnel_bands"])
        funnel = {row["unit"]: row for row in connection.table("funnel_bands").to_arrow_table().to_pylist()}
    assert len(funnel) == len(published) > 100
    for row in published:
        found = funnel[row["provider"]]
        assert found["band"] == {1: "higher", 2: "as_expected", 3: "lower"}[row["band"]]
        for limit in ("poisson_lower", "poisson_upper", "overdispersed_lower", "overdispersed_upper"):
            assert found[limit] == pytest.approx(row[limit], abs=1e-4), (row, limit)
