"""A unit's cases as a picture: one a day at 10% risk. X had the event, a dot did not, a space is yet to come."""

from datetime import date, timedelta

from helpers import rows
from step_helpers import charted
from synthetic import as_csv

LIMITS = "limits = [{ odds_ratio = 2, h = 1.5 }, { odds_ratio = 3, h = 4 }]"
NO_FINDINGS = "kind::varchar,indicator::varchar,unit::varchar,subject::varchar,message::varchar,affected::integer"
SUPPLIED = f"""
inputs.episodes = "episodes.csv"
monitor.{LIMITS}
[indicators.x]
outcome = {{ kind = "column", column = "event" }}
risk.expected = "risk"
"""


def as_cases(picture, ids=""):
    days = [(day, mark) for day, mark in enumerate(picture) if mark != " "]
    return [("A", f"{ids}{day}", date(2020, 1, 1) + timedelta(day), int(mark == "X"), 0.1) for day, mark in days]


def as_episodes(picture):
    columns = ["hospital", "episode_id", "discharged", "event", "risk"]
    return as_csv([dict(zip(columns, case, strict=True)) for case in as_cases(picture)])


class Runs:
    """One unit's chart, run after run."""

    def __init__(self):
        self.latest, self.reviews, self.count = None, [], 0

    def chart(self, picture, limits=LIMITS, ids=""):
        """What the run did to each alert."""
        steps = charted(limits, as_cases(picture, ids)).give(reader_findings=NO_FINDINGS)
        steps.after(self.latest, "alerts", "alert_episodes", "alert_history", "changes", "chart_settings")
        if self.reviews:
            steps.give(stored_reviews=as_csv(self.reviews))
        self.latest, self.count = steps, self.count + 1
        return set(rows(steps, "select alert_id, change from alert_history semi join this_run using (run_id)"))

    def review(self, alert_id, status, finding="", **more):
        """It takes effect in the next run."""
        review = {"review_id": len(self.reviews) + 1, "alert_id": alert_id, "status": status, "finding": finding}
        self.reviews.append(review | {"seen_run_id": self.count} | more)

    def alerts(self, columns):
        return rows(self.latest, f"select {columns} from alerts order by alert_id")
