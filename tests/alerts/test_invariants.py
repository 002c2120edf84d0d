"""The manual's invariants of alerts and reviews, over late records, corrections, new limits, reviews and rebuilds."""

import pytest
from alert_helpers import Runs, as_cases
from helpers import rows
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

LIMITS = [
    "limits = [{ odds_ratio = 2, h = 1.5 }]",
    "limits = [{ odds_ratio = 2, h = 1.5 }, { odds_ratio = 3, h = 4 }]",
    "limits = [{ odds_ratio = 1.3, h = 0.6 }, { odds_ratio = 2, h = 1.5 }, { odds_ratio = 3, h = 4 }]",
]
pictures = st.lists(st.sampled_from(["X", "XX", "XXX", ".", "X X", " ", "." * 12]), min_size=1, max_size=4).map("".join)
ANNOUNCED = {"appeared", "returned", "reopened", "merged", "withdrawn"}


class Monitoring(RuleBasedStateMachine):
    """Each rule changes something and builds. A case's day is its identity here, whatever its episode_id."""

    @initialize(picture=pictures)
    def start(self, picture):
        self.runs, self.picture, self.limits, self.ids = Runs(), "XXX" + picture, LIMITS[1], ""
        self.alerts, self.statuses, self.seen = {}, {}, {}
        self.build()

    @rule(more=pictures)
    def a_month_passes(self, more):
        self.picture += more
        self.build()

    @rule(day=st.integers(1, 60), mark=st.sampled_from("X. "))
    def a_record_arrives_late_or_is_corrected(self, day, mark):
        day = 1 + day % (len(self.picture) - 1)
        self.picture = self.picture[:day] + mark + self.picture[day + 1 :]
        self.build()

    @rule(limits=st.sampled_from(LIMITS))
    def the_limits_change(self, limits):
        self.limits = limits
        self.build()

    @rule(new_ids=st.booleans())
    def the_same_records_are_built_again(self, new_ids):
        self.ids += "n" * new_ids
        before = self.alerts
        assert self.build() == set()
        assert self.alerts == before

    @precondition(lambda self: self.alerts)
    @rule(which=st.integers(0, 9), status=st.sampled_from(["closed", "closed", "investigating", "open"]))
    def someone_reviews(self, which, status):
        alert = list(self.alerts.values())[which % len(self.alerts)]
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


Monitoring.TestCase.settings = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=3,
    stateful_step_count=8,
    suppress_health_check=list(HealthCheck),
)
TestMonitoring = pytest.mark.slow(Monitoring.TestCase)
