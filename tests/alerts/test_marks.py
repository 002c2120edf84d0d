"""Whatever puts a unit's alerts in doubt marks them in one place, from which every list and page reads."""

from datetime import date, timedelta

import pytest
from alert_helpers import LIMITS, SUPPLIED, Runs, as_episodes
from helpers import rows
from step_helpers import NO_DOUBTS, Steps


@pytest.mark.parametrize(
    ("days_apart", "gap", "is_marked"), [(300, 10, True), (300, 9, False), (400, 11, False)], ids=str
)
def test_doubted_alerts_mark_those_within_a_year_if_they_hold_a_third_of_the_gaps(days_apart, gap, is_marked):
    doubted, later = f"1,1,worse,2020-01-01,{10 + gap},10", date(2020, 1, 1) + timedelta(days_apart)
    steps = Steps(
        active_alerts=f"alert_id,chart_id,direction,to_date,observed,expected\n{doubted}\n2,1,worse,{later},30,10",
        charts="chart_id,base_indicator,unit\n1,x,A",
        **NO_DOUBTS,
    ).give(alert_doubts="alert_id,check_data_first\n1,true")
    assert rows(steps, "select check_data_first from alert_marks order by alert_id") == [(True,), (is_marked,)]


def test_a_review_that_blames_the_data_marks_only_its_own_alert():
    runs, picture = Runs(), "XXXX" + "." * 40 + "XXX"
    runs.chart(picture)
    runs.review(1, "closed", "data")
    runs.chart(picture)
    assert runs.alerts("check_data_first") == [(True,), (False,)]


@pytest.mark.parametrize(
    ("next_review", "then"), [(("closed", ""), ("closed", False)), (("", "data"), ("reopened", True))], ids=str
)
def test_such_a_review_does_not_excuse_deaths_that_it_never_saw(next_review, then):
    runs, limits = Runs(), LIMITS.replace("3, h = 4", "1.5, h = 1.5")
    runs.chart("XXXXXX", limits)
    runs.review(1, "closed", "data")
    runs.chart("XXXXXX.", limits)
    assert runs.alerts("review_status, check_data_first") == [("closed", True)]
    runs.chart("XXXXXX.XXXXXX", limits)
    assert runs.alerts("review_status, check_data_first") == [("reopened", False)]
    runs.review(1, *next_review)
    runs.chart("XXXXXX.XXXXXX", limits)
    assert runs.alerts("review_status, check_data_first") == [then]


@pytest.mark.parametrize(("period", "is_marked"), [("compared", True), ("alert", False)])
def test_a_doubt_about_its_unit_s_standing_marks_an_alert(period, is_marked):
    steps = Steps(SUPPLIED, episodes=as_episodes("XXX"), **NO_DOUBTS)
    ((unit,),) = rows(steps, "select unit from found_alerts")
    steps.give(weighed_doubts=f"period,indicator,unit,check_data_first\n{period},x,{unit},true")
    assert rows(steps, "select check_data_first from alerts") == [(is_marked,)]
