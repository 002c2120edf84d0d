"""A review closes only what its writer saw, and nothing reopens on the same cases."""

import pytest
from alert_helpers import Runs

ONE = "limits = [{ odds_ratio = 2, h = 3 }]"
STATUS = "alert_id, state, review_status"


def closed(picture, limits=ONE):
    runs = Runs()
    runs.chart(picture, limits)
    runs.review(1, "closed")
    return runs


def test_a_corrected_alert_that_signals_on_later_cases_is_reopened():
    runs = closed("XXXXXX")
    assert (1, "reopened") in runs.chart("XXX.XX" + "." * 12 + "XXXX", ONE)
    assert runs.alerts(STATUS) == [(1, "active", "reopened")]
    runs.chart("XXXXXX", ONE)
    assert runs.alerts(STATUS) == [(1, "active", "closed")]


@pytest.mark.parametrize(
    ("second", "status"), [("investigating", (2, "investigating")), (None, (1, "reopened")), ("closed", (1, "closed"))]
)
def test_a_merge_with_a_closed_alert_closes_no_other_cases(second, status):
    runs = closed("XXXXXXXXXXXX")
    if second:
        runs.review(2, second)
    runs.chart("XXXXXXXXXXXX", "limits = [{ odds_ratio = 2, h = 3 }, { odds_ratio = 3, h = 9.5 }]")
    assert [alert[::2] for alert in runs.alerts(STATUS) if alert[1] == "active"] == [status]


def test_an_alert_takes_over_the_owner_and_due_date_of_one_merged_into_it():
    runs = Runs()
    runs.chart("XXXXXXXXXXXX", ONE)
    runs.review(1, "investigating")
    runs.review(2, "investigating", owner="Quality team", due_on="2020-03-01")
    runs.chart("XXXXXXXXXXXX", "limits = [{ odds_ratio = 2, h = 3 }, { odds_ratio = 3, h = 9.5 }]")
    assert runs.alerts("state, owner, due_on::varchar")[0] == ("active", "Quality team", "2020-03-01")


def test_new_episode_ids_change_nothing():
    runs = closed(picture := "..XX.XXXX" + "." * 70)
    assert runs.chart(picture, ONE, ids="new") == set()
    assert runs.alerts(STATUS) == [(1, "active", "closed")]


def test_an_alert_that_is_withdrawn_under_review_keeps_its_review_and_says_so():
    runs = Runs()
    runs.chart("XXXXXX")
    runs.review(1, "investigating", owner="Ward lead")
    runs.chart("......")
    assert runs.alerts("state, review_status, owner") == [("withdrawn", "investigating", "Ward lead")]
    detail = runs.latest.sql("select detail from alert_changes")["detail"].to_pylist()
    assert detail == ["The alert was withdrawn, because its cases no longer signal after a correction of its cases."]


def test_a_looser_limit_neither_raises_nor_reopens():
    runs = closed("XXXXXX")
    assert runs.chart("XXXXXX", "limits = [{ odds_ratio = 2, h = 3 }, { odds_ratio = 1.5, h = 1 }]") == {(1, "moved")}
    assert runs.alerts("level, is_new, review_status") == [(2, False, "closed")]


def test_a_correction_and_its_undoing_reopen_nothing():
    limits = "limits = [{ odds_ratio = 2, h = 3 }, { odds_ratio = 1.5, h = 1 }]"
    runs = closed("XXXXXX", limits)
    for picture in ("XXXXX.", "XXXXXX"):
        assert (1, "reopened") not in runs.chart(picture, limits)
        assert runs.alerts("review_status")[0] == ("closed",)


def test_a_late_survivor_reopens_no_better_alert_but_a_later_signal_does():
    limits = "limits = [{ odds_ratio = 0.5, h = 1 }, { odds_ratio = 0.25, h = 3 }]"
    runs = closed("." * 10 + " " + "." * 10, limits)
    runs.chart("." * 21, limits)
    assert runs.alerts(STATUS) == [(1, "active", "closed")]
    assert (1, "reopened") in runs.chart("." * 40, limits)
