"""Alerts, their history and their reviews, from run to run."""

from alert_helpers import LIMITS, SUPPLIED, Runs, as_episodes
from helpers import rows
from step_helpers import NO_DOUBTS, Steps


def test_an_alert_keeps_its_id_through_every_kind_of_change():
    runs, quiet = Runs(), "." * 30
    assert runs.chart("..X XX") == {(1, "appeared")}
    runs.review(1, "closed", "case_mix")
    assert runs.chart("..X XX..") == set()
    assert runs.chart("..XXXX..") == {(1, "moved"), (1, "reopened")}  # No one has seen the late death.
    assert runs.chart("..XXXXX.") == {(1, "rose")}
    assert runs.alerts("level, is_new") == [(2, True)]
    assert runs.chart("..XXXX..") == {(1, "fell"), (1, "moved")}
    assert runs.chart("..X....." + quiet + "XXX") == {(1, "withdrawn"), (2, "appeared")}
    assert runs.chart("..XXXX.." + quiet + "XXX") == {(1, "returned")}
    assert runs.alerts("alert_id, finding") == [(1, "case_mix"), (2, None)]


def test_a_closed_alert_that_signals_again_is_reopened_until_it_is_reviewed_again():
    runs, status, limits = Runs(), "review_status, is_new, finding", LIMITS.replace("3, h = 4", "1.5, h = 1.5")
    runs.chart("XXXXXX", limits)
    runs.review(1, "closed", "staff")
    runs.chart("XXXXXX.", limits)
    assert runs.alerts(status) == [("closed", False, "staff")]
    assert runs.chart("XXXXXX.XXXXXX", limits) == {(1, "extended"), (1, "reopened")}
    assert runs.alerts(status) == [("reopened", True, "staff")]
    runs.chart("XXXXXX.XXXXXX", limits)
    assert runs.alerts(status) == [("reopened", False, "staff")]
    runs.review(1, "closed", "none")
    runs.chart("XXXXXX.XXXXXX", limits)
    assert runs.alerts(status) == [("closed", False, "none")]


def test_when_a_merge_comes_undone_each_alert_gets_its_own_cases_back():
    runs, picture = Runs(), "XXX" + "." * 20 + "X.X.X.X."
    runs.chart(picture)
    apart = runs.alerts("alert_id, from_case, to_case")
    runs.review(1, "closed", "data")
    assert (2, "merged") in runs.chart(picture, LIMITS.replace("3, h = 4", "1.2, h = 0.65"))
    assert (2, "returned") in runs.chart(picture)
    assert runs.alerts("alert_id, from_case, to_case") == apart


def test_alerts_whose_windows_join_are_merged_into_the_reviewed_one():
    runs = Runs()
    assert runs.chart("XXX      XXX", "limits = [{ odds_ratio = 2, h = 1.5 }]") == {(1, "appeared"), (2, "appeared")}
    runs.review(2, "investigating")
    assert runs.chart("XXX      XXX", LIMITS.replace("h = 4", "h = 5")) == {(1, "merged"), (2, "rose")}
    assert runs.alerts("alert_id, state, merged_into, review_status") == [
        (1, "merged", 2, "unreviewed"),
        (2, "active", None, "investigating"),
    ]


def test_a_shorter_extract_and_a_renamed_indicator_are_named_as_causes_of_withdrawal():
    picture = "XXX" + "." * 20 + "X.X.X.X."
    first = Steps(SUPPLIED, episodes=as_episodes(picture), **NO_DOUBTS)
    second = Steps(SUPPLIED.replace("indicators.x", "indicators.y"), episodes=as_episodes(picture[:9]))
    found = rows(second.after(first, "alerts", "runs"), "select kind from input_findings")
    assert set(found) >= {("extract_shrank",), ("indicator_gone",)}


def test_signals_in_the_latest_months_are_provisional():
    results = Steps("monitor.provisional_months = 1" + SUPPLIED, episodes=as_episodes("XXX" + "." * 60 + "XXX"))
    results.give(**NO_DOUBTS)
    assert rows(results, "select month(discharged), provisional from signals order by 1") == [(1, False), (3, True)]
    assert rows(results, "select provisional from alerts order by from_date") == [(False,), (True,)]
