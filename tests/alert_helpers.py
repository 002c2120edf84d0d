"""A unit's cases as a picture: one a day at 10% risk. X had the event, a dot did not, a space is yet to come."""

from datetime import date, timedelta

from synthetic import as_csv

LIMITS = "limits = [{ odds_ratio = 2, h = 1.5 }, { odds_ratio = 3, h = 4 }]"
SUPPLIED = f"""
inputs.episodes = "episodes.csv"
monitor.{LIMITS}
[indicators.x]
outcome = {{ kind = "column", column = "event" }}
risk.expected = "risk"
"""


def as_cases(picture):
    days = [(day, mark) for day, mark in enumerate(picture) if mark != " "]
    return [("A", day, date(2020, 1, 1) + timedelta(day), int(mark == "X"), 0.1) for day, mark in days]


def as_episodes(picture):
    columns = ["hospital", "episode_id", "discharged", "event", "risk"]
    return as_csv([dict(zip(columns, case, strict=True)) for case in as_cases(picture)])
