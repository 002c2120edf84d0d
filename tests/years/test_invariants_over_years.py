"""A project goes through years of events, by its commands. Nobody's work is lost, or reaches another hospital."""

import json
import random
import re
from datetime import date, timedelta

import openpyxl
import pytest
from helpers import build_project, rows, run
from report_helpers import everything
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
    "earlier records": {"correction"},
    "a change to the records": {"correction", "months"},
}


KINDS = {"months", "correction", "limits", "merger", "undone merger", "renewal", "review", "answer", "retraction"}


class Years:
    """Each public method is an event. The invariants are checked after each."""

    def __init__(self, folder, chance):
        self.folder, self.chance, self.until = folder, chance, date(2021, 6, 30)
        self.renew, self.limits, self.mergers, self.corrected = [], LIMITS, {}, set()
        self.reviews, self.awaited, self.listed, self.retracted, self.drawn = [], set(), {}, set(), set()
        self._build("months")
        self.someone_reviews(["--notified", "2021-07-15"])

    def months_pass(self):
        self.until = (self.until + timedelta(self.chance.choice([32, 185]))).replace(day=1) - timedelta(1)
        self._build("months")

    def deaths_are_corrected(self):
        self.corrected ^= {self.chance.choice("AB")}
        self._build("correction")

    def the_limits_change(self):
        self.limits = f"[{{ odds_ratio = 2, h = {self.chance.choice([2, 30])} }}]"
        self._build("limits")

    def a_merger_is_made_and_answered_or_is_undone(self):
        self.drawn.add("undone merger" if self.mergers else "merger")
        self.mergers = {} if self.mergers else {self.chance.choice("AB"): self.chance.choice("CD")}
        self._build("merger")
        for successor in self.mergers.values():
            self.a_unit_answers(successor)

    def the_baseline_is_renewed(self):
        self.renew.append((self.until - timedelta(self.chance.choice([0, 150]))).replace(day=1))
        self._build("renewal")

    def someone_reviews(self, options=None):
        options = options or self.chance.choice(
            [["--owner", "QA"], ["--status", "investigating"], ["--status", "closed"]]
        )
        chosen = sorted(self.chance.sample(list(self.listed), 2))
        run("review", ",".join(map(str, chosen)), self.folder, *options, "--note", "Words of the office")
        self.drawn.add("review")
        self._recorded(chosen, options[1] if options[0] == "--status" else None)

    def a_unit_answers(self, unit=None):
        asked = [alert["unit"] for alert in self.listed.values() if alert["is_open"] and alert["state"] == "active"]
        if not asked or (unit := unit or asked[0]) not in asked:
            return
        run("report", self.folder, "--unit", unit)
        path = self.folder / "build" / "unit-reports" / f"unit-{unit}.xlsx"
        book, answer = openpyxl.load_workbook(path), self.chance.choice(["Finished", "Still investigating"])
        words = f"Words of {unit} in review {len(self.reviews) + 1}"
        for cell, value in {"C5": "Yes", "C10": words, "C12": answer, "C13": "Lead"}.items():
            book["Response"][cell] = value
        book.save(path)
        is_overtaken = "A later answer" in run("import-reviews", path, self.folder).stdout
        status = None if is_overtaken else {"Finished": "closed"}.get(answer, "investigating")
        self.drawn.add("answer")
        self._recorded([int(number) for number in book["Response"]["A5"].value.split(",")], status)

    def a_review_is_retracted(self):
        with vladdb.open(self.folder) as results:
            standing = "select review_id, alert_id, note from reviews where stands order by answers is null, 1 desc"
            review_id, alert_id, note = rows(results, standing)[0]
            is_only_copy = rows(results, "select count(*) from reviews where note = ?", [note]) == [(1,)]
        run("review", str(alert_id), self.folder, "--retract", str(review_id))
        self.retracted |= {note} if is_only_copy else set()
        self.drawn.add("retraction")
        self.reviews.append(alert_id)
        self.awaited.discard(alert_id)
        self._check()

    def _recorded(self, alert_ids, status):
        self.reviews += alert_ids
        for alert_id in alert_ids:
            if status == "closed":
                self.awaited.discard(alert_id)
            elif status or self.listed[alert_id]["review_status"] != "closed":
                self.awaited.add(alert_id)
        self._check()

    def _build(self, cause):
        self.found = [
            row | {"died": 0} if row["hospital"] in self.corrected and row["age"] > 64 else row
            for row in records(self.until, count=3600)
        ]
        files = {"episodes": as_csv(self.found), "hospitals": hospitals(**self.mergers)}
        with build_project(self.folder, project(self.renew, self.limits), **files) as results:
            latest = "run_id = (select max(run_id) from runs)"
            for (reason,) in rows(results, f"select detail from alert_history where change = 'withdrawn' and {latest}"):
                given = [causes for words, causes in CAUSES.items() if words in reason]
                assert given, reason
                assert all(cause in causes for causes in given), reason
            # What was recorded for another hospital, before a merger was undone, no longer keeps an alert open.
            self.awaited &= {alert_id for (alert_id,) in rows(results, "select alert_id from reviews where stands")}
        self.drawn.add(cause)
        self._check()

    def _check(self):
        listed = json.loads(run("alerts", self.folder, "--format", "json").stdout)
        self.listed = {alert["alert_id"]: alert for alert in listed}
        assert self.awaited <= {alert["alert_id"] for alert in listed if alert["is_open"]}
        assert all(bool(alert["reason"]) == (alert["state"] != "active") for alert in listed)
        with vladdb.open(self.folder) as results:
            assert [alert_id for (alert_id,) in rows(results, "select alert_id from reviews")] == self.reviews
            units = dict(rows(results, "select alert_id, unit from alerts"))
        self._check_letters(units)

    def _check_letters(self, units):
        owners = {row["episode_id"]: self.mergers.get(row["hospital"], row["hospital"]) for row in self.found}
        addressed = sorted(set("ABCD") - set(self.mergers))
        run("report", self.folder, *(word for unit in addressed for word in ("--unit", unit)))
        for unit in addressed:
            letter = everything(self.folder / "build" / "unit-reports" / f"unit-{unit}.html")
            assert set(re.findall(r"Words of (\w+)", letter)) <= {unit}
            assert not self.retracted & set(re.findall(r"Words of \w+ in review \d+", letter))
            assert {owners[episode] for episode in re.findall(r"\b1-\d{6}\b", letter)} <= {unit}
            assert {units[int(number)] for number in re.findall(r"\b[Aa]lert\s(\d+)", letter)} <= {unit}


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_every_kind_of_event_in_a_random_order(tmp_path, seed):
    years = Years(tmp_path, chance := random.Random(seed))
    events = [event for name, event in vars(Years).items() if not name.startswith("_")]
    events.append(Years.a_merger_is_made_and_answered_or_is_undone)
    for event in chance.sample(events, len(events)):
        event(years)
    assert years.drawn == KINDS
