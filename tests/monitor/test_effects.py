"""Is a unit different, did it change, and whom should a director look at first?"""

import math
from datetime import date

import pytest
from helpers import build_project, rows, run
from step_helpers import Steps
from synthetic import BASELINE_2020, HEART_FAILURE, as_csv, episodes

import vladdb

OWN_PAST = """
[indicators.own]
cohort.principal_diagnosis = ["I50"]
outcome = { kind = "in_hospital_death" }
risk.age_bands = [60, 70]
monitor.compare = "own_past"
monitor.limits = [{ odds_ratio = 2, false_alarm = { probability = 0.01, months = 12 } }]
"""


def odds(hospital, day):
    """A was always worse, and B has been since 2022."""
    return 3 if hospital == "A" or (hospital == "B" and day >= date(2022, 1, 1)) else 1


@pytest.fixture(scope="module")
def built():
    extract = as_csv(episodes(9000, hospitals="ABCDEFGH", odds=odds))
    return Steps(HEART_FAILURE + OWN_PAST + BASELINE_2020, episodes=extract)


def test_effects_are_over_the_last_twelve_months(built):
    period = "select distinct from_date, date_trunc('month', to_date)::date from unit_effects"
    assert rows(built, period) == [(date(2022, 1, 1), date(2022, 12, 1))]
    worse = "select unit from unit_effects where indicator = 'hf' and odds_ratio_lower > 1 and excess_lower > 0"
    assert rows(built, worse) == [("A",), ("B",)]


def test_against_its_own_past_only_the_hospital_that_changed_signals(built):
    signalled = "select distinct indicator, unit from signals where direction = 'worse' and unit in ('A', 'B')"
    assert sorted(rows(built, signalled)) == [("hf", "A"), ("hf", "B"), ("own", "B")]


def test_an_alert_says_whether_it_shows_a_change(built):
    patterns = "select unit, pattern from priorities where rank <= 2 order by unit"
    assert rows(built, patterns) == [("A", "long_standing"), ("B", "changed")]


def test_an_episode_under_two_indicators_counts_once(built):
    both = (
        "select priorities.excess, unit_effects.excess from priorities inner join unit_effects using (indicator, unit)"
    )
    assert len(found := rows(built, both)) == 8
    assert [summed for summed, _ in found] == pytest.approx([own for _, own in found])


def test_differences_between_hospitals_explain_more_signals_than_chance(built):
    counts = "select units_by_chance, units_by_variation from signal_summary where indicator = 'hf' and level = 3"
    assert all(by_chance < by_variation < 8 for by_chance, by_variation in rows(built, counts))


def test_the_chart_behind_a_pattern_runs_at_the_exact_odds_of_the_units_past():
    records = episodes(2400, odds=lambda hospital, day: {"A": 0.4, "B": 1.5}.get(hospital, 1))
    steps = Steps(HEART_FAILURE + BASELINE_2020, episodes=as_csv(records))
    ((log_odds,),) = rows(steps, "select baseline_log_odds from unit_baseline_effects where unit = 'A'")
    own = """select cusum from cusums inner join series using (series_id)
        where chart_kind = 'pattern' and unit = 'A' and direction = 'worse' order by case_number limit 100"""
    cusum, wanted = 0, []
    for observed, risk in rows(steps, "select observed, expected from vlad where unit = 'A' order by case_number")[
        :100
    ]:
        odds = math.exp(log_odds) * risk / (1 - risk)
        cusum = max(0, cusum + observed * math.log(2) - math.log(1 + odds / (1 + odds)))
        wanted.append(cusum)
    assert -1.5 < log_odds < -0.3
    assert [value for (value,) in rows(steps, own)] == pytest.approx(wanted)


def test_a_unit_has_no_past_until_its_baseline_records_arrive():
    records = episodes(2400, odds=lambda hospital, day: 4 if hospital == "A" else 1)
    late = [record for record in records if record["hospital"] != "A" or record["discharged"].year > 2020]
    patterns = "select distinct pattern from alert_patterns inner join found_alerts using (found_id) where unit = 'A'"
    first = Steps(HEART_FAILURE + BASELINE_2020, episodes=as_csv(late))
    assert rows(first, patterns) == [("unclear",)]
    second = Steps(HEART_FAILURE + BASELINE_2020, episodes=as_csv(records)).after(first, "fits", "baseline_effects")
    assert rows(
        second, "select has_usable_baseline, baseline_log_odds - mean > 0.5 from unit_baseline_effects where unit = 'A'"
    ) == [(True, True)]


def test_closing_a_unit_s_alerts_shows_in_priorities_at_once(tmp_path):
    extract = as_csv(episodes(1500, odds=lambda hospital, day: 4 if hospital == "A" else 1))
    results = build_project(tmp_path, HEART_FAILURE + BASELINE_2020, episodes=extract)
    alerts = rows(results, "select alert_id from alerts where unit = 'A' and direction = 'worse'")
    open_alerts = "select open_alerts from priorities where unit = 'A'"
    assert rows(results, open_alerts) == [(len(alerts),)] != [(0,)]
    for (alert_id,) in alerts:
        run("review", str(alert_id), tmp_path, "--status", "closed", "--finding", "none", "--by", "QA")
    assert rows(vladdb.open(tmp_path), open_alerts) == [(0,)]


@pytest.mark.parametrize(("review", "status"), [("open", "worse"), ("closed", "better")])
def test_a_unit_with_an_open_worse_alert_is_not_shown_as_better(review, status):
    steps = Steps(
        alerts=f"indicator,unit,state,kind,direction,review_status,check_data_first\n"
        f"x,A,active,signal,worse,{review},false",
        chart_status="indicator,unit,name,last_direction\nx,A,A,better",
        unit_limits="indicator,unit,direction,could_signal,detectable_odds_ratio\nx,A,worse,true,2",
        funnel="indicator,unit,comparable\nx,A,true",
        indicators="indicator,parent_indicator::varchar\nx,",
        unit_doubts="indicator,unit\nx,B",
    )
    assert rows(steps, "select status from unit_status") == [(status,)]


def test_a_unit_that_always_differed_from_like_ones_keeps_most_of_its_own_past():
    lines = [f"1,U{unit},{quarter},12,50,{16 if unit == 0 else 10},0.2" for unit in range(40) for quarter in range(4)]
    steps = Steps(baseline_counts="\n".join(["baseline_id,unit,quarter,months,cases,events,risk", *lines]))
    ((variance, past),) = rows(steps, "select variance, mean + effect from fitted_baseline_effects where unit = 'U0'")
    assert variance < 0.01
    assert 0.85 < past / math.log((16 / 34) / (10 / 40)) < 1
