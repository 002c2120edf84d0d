"""The manual's invariants of alerts and reviews, over late records, corrections, new limits, reviews and rebuilds."""

import pytest
from alert_helpers import Runs, as_cases
from helpers import rows

LIMITS = [
    "limits = [{ odds_ratio = 2, h = 1.5 }]",
    "limits = [{ odds_ratio = 2, h = 1.5 }, { odds_ratio = 3, h = 4 }]",
    "limits = [{ odds_ratio = 1.3, h = 0.6 }, { odds_ratio = 2, h = 1.5 }, { odds_ratio = 3, h = 4 }]",
]
ANNOUNCED = {"appeared", "returned", "reopened", "merged", "withdrawn"}


class Monitoring:
    """Each event changes something and builds. A case's day is its identity here, whatever its episode_id."""

    def __init__(self, picture):
        self.runs, self.picture, self.limits, self.ids = Runs(), "XXX" + picture, LIMITS[1], ""
        self.alerts, self.statuses, self.seen = {}, {}, {}
        self.build()

    def a_month_passes(self, more):
        self.picture += more
        self.build()

    def a_record_arrives_late_or_is_corrected(self, day, mark):
        self.picture = self.picture[:day] + mark + self.picture[day + 1 :]
        self.build()

    def the_limits_change(self, limits):
        self.limits = limits
        self.build()

    def the_same_records_are_built_again(self, new_ids):
        self.ids += "n" * new_ids
        before = self.alerts
        assert self.build() == set()
        assert self.alerts == before

    def someone_reviews(self, which, status):
        alert = list(self.alerts.values())[which]
        self.runs.review(alert["alert_id"], status)
        self.statuses[alert["alert_id"]] = status
        if status == "closed":
            self.seen.setdefault(alert["alert_id"], []).append(alert["cases"])
        self.build()
        assert self.alerts[alert["alert_id"]]["review_status"] == status

    def build(self):
        changes, before = self.runs.chart(self.picture, self.limits, self.ids), self.alerts
        results, cases = self.runs.latest, as_cases(self.picture)
        found = results.sql("select alert_id, state, merged_into, from_case, to_case, review_status from alerts")
        self.alerts = {alert["alert_id"]: alert for alert in found.to_pylist()}
        for alert_id, alert in self.alerts.items():
            window = {(case[2], case[3]) for case in cases[alert["from_case"] - 1 : alert["to_case"]]}
            alert["cases"] = window if alert["state"] == "active" else before[alert_id]["cases"]

        assert set(before) <= set(self.alerts)
        assert rows(results, "select count(*) from reviews") == [(len(self.runs.reviews),)]
        holders = """select count(alert_id) from signals
            left join (from alerts where state = 'active') on case_number between from_case and to_case
            group by case_number, signals.level"""
        assert set(rows(results, holders)) <= {(1,)}
        self.check_reviews(before)
        waiting = set(rows(results, "select alert_id, kind from changes where not acknowledged"))
        assert {change for change in rows(results, "select alert_id, change from alert_history")
                if change[1] in ANNOUNCED} <= waiting  # fmt: skip
        return changes

    def check_reviews(self, before):
        closings = [case for alert_id, windows in self.seen.items() if self.statuses[alert_id] == "closed"
                    for window in windows for case in window]  # fmt: skip
        seen_days, seen_events = {day for day, _ in closings}, {day for day, event in closings if event}
        for alert_id, alert in self.alerts.items():
            status, events = self.statuses.get(alert_id, "unreviewed"), {day for day, event in alert["cases"] if event}
            if status != "closed":
                assert alert["review_status"] == status
            elif events <= seen_events:
                assert alert["review_status"] == "closed"
            elif not events <= seen_days:
                assert alert["review_status"] == "reopened"
            if alert["state"] == "merged" != before[alert_id]["state"] and status in ("open", "investigating"):
                assert self.alerts[alert["merged_into"]]["review_status"] != "closed"


def states(monitoring):
    return [(alert["state"], alert["review_status"]) for alert in monitoring.alerts.values()]


@pytest.mark.slow
def test_a_closed_alert_survives_new_identifiers_and_limits_and_reopens_for_new_deaths():
    monitoring = Monitoring("")
    monitoring.someone_reviews(0, "closed")
    monitoring.the_same_records_are_built_again(new_ids=True)
    monitoring.a_month_passes("XXX")
    assert states(monitoring) == [("active", "reopened")]
    monitoring.the_limits_change(LIMITS[0])


@pytest.mark.slow
def test_an_alert_under_review_is_withdrawn_by_a_correction_and_returns_with_late_records():
    monitoring = Monitoring("")
    monitoring.someone_reviews(0, "investigating")
    for day in (1, 2):
        monitoring.a_record_arrives_late_or_is_corrected(day, ".")
    assert states(monitoring) == [("withdrawn", "investigating")]
    monitoring.the_same_records_are_built_again(new_ids=False)
    for day in (1, 2):
        monitoring.a_record_arrives_late_or_is_corrected(day, "X")
    assert states(monitoring) == [("active", "investigating")]


@pytest.mark.slow
def test_an_open_alert_that_merges_with_a_closed_one_leaves_it_open():
    monitoring = Monitoring("." * 12 + "XXX")
    monitoring.someone_reviews(0, "closed")
    monitoring.someone_reviews(1, "open")
    for day in (5, 8, 11):
        monitoring.a_record_arrives_late_or_is_corrected(day, "X")
    monitoring.the_limits_change(LIMITS[2])
    assert sorted(state for state, _ in states(monitoring)) == ["active", "merged"]
