"""A project goes through years of ordinary events, by its commands, and nobody's work is lost."""

import json
import shutil
import tempfile
from datetime import date, timedelta
from pathlib import Path

import openpyxl
import pytest
from helpers import build_project, rows, run
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule
from synthetic import as_csv
from years_helpers import LIMITS, hospitals, records
from years_helpers import settings as project

import vladdb

# What each reason may say, only if that has happened since the last build.
CAUSES = {
    "monitor.limits": {"limits"},
    "baseline.renew": {"renewal"},
    "mergers": {"merger"},
    "a correction of its cases": {"correction"},
    "a change to the records": {"correction", "months"},
}


class Years(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.until = Path(tempfile.mkdtemp()), date(2021, 6, 30)
        self.renew, self.limits, self.mergers, self.corrected = [], LIMITS, {}, set()
        self.reviews, self.awaited, self.listed = [], set(), {}
        self.build("months")
        self.someone_reviews([0, 1], ["--notified", "2021-07-15"])

    def teardown(self):
        shutil.rmtree(self.folder)

    @rule(days=st.sampled_from([31, 184]))
    def months_pass(self, days):
        self.until = (self.until + timedelta(days + 1)).replace(day=1) - timedelta(1)
        self.build("months")

    @rule(hospital=st.sampled_from("AB"))
    def deaths_are_corrected(self, hospital):
        self.corrected ^= {hospital}
        self.build("correction")

    @rule(h=st.sampled_from([2, 30]))
    def the_limits_change(self, h):
        self.limits = f"[{{ odds_ratio = 2, h = {h} }}]"
        self.build("limits")

    @rule(merged=st.sampled_from("AB"), into=st.sampled_from("CD"))
    def a_merger_is_made_or_undone(self, merged, into):
        self.mergers = {} if self.mergers else {merged: into}
        self.build("merger")

    @rule(back=st.sampled_from([0, 150]))
    def the_baseline_is_renewed(self, back):
        self.renew.append((self.until - timedelta(back)).replace(day=1))
        self.build("renewal")

    @precondition(lambda self: self.listed)
    @rule(
        which=st.lists(st.integers(0, 9), min_size=1, max_size=2),
        options=st.sampled_from([["--owner", "QA"], ["--status", "investigating"], ["--status", "closed"]]),
    )
    def someone_reviews(self, which, options):
        chosen = sorted({list(self.listed)[each % len(self.listed)] for each in which})
        run("review", ",".join(map(str, chosen)), self.folder, *options)
        self.recorded(chosen, options[1] if options[0] == "--status" else None)

    @precondition(lambda self: any(alert["is_open"] and alert["state"] == "active" for alert in self.listed.values()))
    @rule(answer=st.sampled_from(["Finished", "Still investigating"]))
    def a_unit_answers(self, answer):
        unit = next(alert["unit"] for alert in self.listed.values() if alert["is_open"] and alert["state"] == "active")
        run("report", self.folder, "--unit", unit)
        path = self.folder / "build" / "unit-reports" / f"unit-{unit}.xlsx"
        book = openpyxl.load_workbook(path)
        for cell, value in {"C5": "Yes", "C10": f"Answer {len(self.reviews)}", "C12": answer, "C13": "Lead"}.items():
            book["Response"][cell] = value
        book.save(path)
        is_overtaken = "A later answer" in run("import-reviews", path, self.folder).stdout
        status = None if is_overtaken else {"Finished": "closed"}.get(answer, "investigating")
        self.recorded([int(number) for number in book["Response"]["A5"].value.split(",")], status)

    def recorded(self, alert_ids, status):
        self.reviews += alert_ids
        for alert_id in alert_ids:
            if status == "closed":
                self.awaited.discard(alert_id)
            elif status or self.listed[alert_id]["review_status"] != "closed":
                self.awaited.add(alert_id)
        self.check()

    def build(self, cause):
        found = [
            row | {"died": 0} if row["hospital"] in self.corrected and row["age"] > 64 else row
            for row in records(self.until, count=3600)
        ]
        files = {"episodes": as_csv(found), "hospitals": hospitals(**self.mergers)}
        with build_project(self.folder, project(self.renew, self.limits), **files) as results:
            latest = "run_id = (select max(run_id) from runs)"
            for (reason,) in rows(results, f"select detail from alert_history where change = 'withdrawn' and {latest}"):
                given = [causes for words, causes in CAUSES.items() if words in reason]
                assert given, reason
                assert all(cause in causes for causes in given), reason
        self.check()

    def check(self):
        listed = json.loads(run("alerts", self.folder, "--format", "json").stdout)
        self.listed = {alert["alert_id"]: alert for alert in listed}
        assert self.awaited <= {alert["alert_id"] for alert in listed if alert["is_open"]}
        assert all(bool(alert["reason"]) == (alert["state"] != "active") for alert in listed)
        with vladdb.open(self.folder) as results:
            assert [alert_id for (alert_id,) in rows(results, "select alert_id from reviews")] == self.reviews


Years.TestCase.settings = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=2,
    stateful_step_count=10,
    suppress_health_check=list(HealthCheck),
)
TestYears = pytest.mark.slow(Years.TestCase)
