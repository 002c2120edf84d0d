"""Whatever puts a unit's alerts in doubt marks them in one place, from which every list and page reads."""

import pytest
from alert_helpers import LIMITS, SUPPLIED, Runs, as_episodes
from helpers import rows
from step_helpers import NO_DOUBTS, Steps

QUIET = "." * 40


@pytest.mark.parametrize(
    ("blamed", "marks"), [(1, [(True,), (False,)]), (2, [(True,), (True,)])], ids=["the small one", "the large one"]
)
def test_alerts_that_a_review_blames_on_the_data_mark_the_rest_if_they_hold_a_third(blamed, marks):
    runs, picture = Runs(), f"XXX{QUIET}XXXXXXXXXX"
    limit = "limits = [{ odds_ratio = 2, h = 1.5 }, { odds_ratio = 1.2, h = 1.2 }]"
    runs.chart(picture, limit)
    assert runs.alerts("check_data_first") == [(False,), (False,)]
    runs.review(blamed, "investigating", "data")
    runs.chart(picture, limit)
    assert runs.alerts("check_data_first") == marks


def test_such_a_review_does_not_excuse_deaths_that_it_never_saw():
    runs, limits = Runs(), LIMITS.replace("3, h = 4", "1.5, h = 1.5")
    runs.chart("XXXXXX", limits)
    runs.review(1, "closed", "data")
    runs.chart("XXXXXX.", limits)
    assert runs.alerts("review_status, check_data_first") == [("closed", True)]
    runs.chart("XXXXXX.XXXXXX", limits)
    assert runs.alerts("review_status, check_data_first") == [("reopened", False)]


@pytest.mark.parametrize(("period", "is_marked"), [("compared", True), ("alert", False)])
def test_a_doubt_about_its_unit_s_standing_marks_an_alert(period, is_marked):
    steps = Steps(SUPPLIED, episodes=as_episodes("XXX"), **NO_DOUBTS)
    ((unit,),) = rows(steps, "select unit from found_alerts")
    steps.give(weighed_doubts=f"period,indicator,unit,check_data_first\n{period},x,{unit},true")
    assert rows(steps, "select check_data_first from alerts") == [(is_marked,)]
