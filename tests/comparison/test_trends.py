"""A unit's ratio over time."""

from datetime import date

import pytest
from helpers import rows
from step_helpers import Steps
from synthetic import BASELINE_2020, HEART_FAILURE, as_csv, episodes

from vladdb.charts import trends
from vladdb.errors import VladdbError

EIGHT = "ABCDEFGH"


def odds(hospital, day):
    """All get worse in 2022, A more so, and H records almost no death then."""
    return {"A": 6, "H": 0.02}.get(hospital, 2) if day.year == 2022 else 1


@pytest.fixture(scope="module")
def built():
    return Steps(HEART_FAILURE + BASELINE_2020, episodes=as_csv(episodes(9000, hospitals=EIGHT, odds=odds)))


def test_the_last_rolling_year_is_the_funnel(built):
    figures = "unit, from_date, to_date, cases, observed, round(expected, 9), comparable, compared_with"
    latest = f"select {figures} from unit_trends where span = 'year' and to_date = '2022-12-31' order by unit"
    assert rows(built, latest) == rows(built, f"select {figures} from funnel order by unit")
    assert rows(built, "from audit_trends") == []


def test_each_span_is_levelled_so_that_what_all_share_is_only_in_their_own_line(built):
    spans = """select span, count(distinct to_date), max(abs(gap)) from (
        select span, to_date, sum(observed - expected) as gap from unit_trends where comparable group by all
    ) group by span order by span"""
    assert rows(built, spans) == [("quarter", 12, pytest.approx(0, abs=1e-6)), ("year", 36, pytest.approx(0, abs=1e-6))]
    years = "select ratio, all_units_ratio from unit_trends where unit = 'B' and span = 'year' and to_date = ?"
    assert rows(built, years, ["2020-12-31"])[0][1] == pytest.approx(1)
    ((own, everyone),) = rows(built, years, ["2022-12-31"])
    assert own < 1.1 < 1.4 < everyone


def test_quarters_add_up_to_their_year_and_share_its_setting_apart(built):
    quarters = "from unit_trends where span = 'quarter' and year(to_date) = 2022"
    summed = rows(built, f"select unit, sum(cases), sum(observed) {quarters} group by unit order by unit")
    assert summed == rows(built, "select unit, cases, observed from funnel order by unit")
    apart = f"select comparable {quarters} and unit = 'H' order by to_date"
    assert rows(built, apart)[::3] == [(True,), (False,)]


def test_the_audit_refuses_a_trend_that_contradicts_the_funnel():
    figures = "indicator,unit,from_date,to_date,observed,comparable,expected"
    steps = Steps(
        unit_trends=f"{figures},span\nx,A,2022-01-01,2022-12-31,5,true,4.0,year",
        funnel_years="indicator\nx",
        compared_units=f"{figures},is_own\nx,A,2022-01-01,2022-12-31,5,true,4.1,true",
    )
    with pytest.raises(VladdbError, match="contradicts the funnel"):
        steps.sql("from audit_trends")


def test_while_few_months_are_monitored_the_last_year_is_still_the_funnel():
    toml = HEART_FAILURE + BASELINE_2020.replace("12-31", "12-15")
    steps = Steps(toml, episodes=as_csv(episodes(2000, hospitals=EIGHT, days=486)))
    last = "select unit, from_date, cases, round(expected, 9) from {} order by unit"
    latest = last.format("unit_trends where span = 'year' and to_date = '2021-04-30'")
    assert rows(steps, latest) == rows(steps, last.format("funnel"))
    assert rows(steps, "select distinct from_date from funnel") == [(date(2020, 12, 16),)]


def test_a_gap_is_drawn_as_a_gap():
    records = [row for row in episodes(3000, hospitals=EIGHT) if row["discharged"].year != 2021]
    records = [row for row in records if row["hospital"] != "B" or not 5 <= row["discharged"].month <= 8]
    steps = Steps(HEART_FAILURE + BASELINE_2020, episodes=as_csv(records))
    assert rows(steps, "select count(*) from unit_trends where year(to_date) = 2021") == [(0,)]
    assert rows(steps, "select distinct months from unit_trends where span = 'year' and to_date = '2022-03-31'") == [
        (3,)
    ]
    steps.sql("from units, alerts, reviews, funnel, monthly_outcomes limit 0")
    drawn = trends.trends(steps, steps.sql("from indicators").to_pylist()[0])
    stretches = {row["day"][:7]: row["stretch"] for row in drawn["B"].datasets["years"]}
    assert (stretches["2020-04"], "2020-06" in stretches, stretches["2020-09"]) == (0, False, 1)
    years = drawn["A"].datasets["years"]
    assert {(date.fromisoformat(row["day"]).year, row["stretch"]) for row in years} == {(2020, 0), (2022, 1)}


def test_an_alert_counts_its_chart_s_cases_since_its_window(built):
    found = """select cases_since, observed_since, expected_since,
        count(case_number), coalesce(sum(vlad.observed), 0), coalesce(sum(vlad.expected), 0)
        from alerts left join vlad on alerts.unit = vlad.unit and case_number > to_case group by alert_id, 1, 2, 3"""
    assert any(row[0] for row in rows(built, found))
    assert all(row[:3] == pytest.approx(tuple(map(float, row[3:]))) for row in rows(built, found))
