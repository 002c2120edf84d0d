"""A unit's volume counts only the time in which it could have had cases."""

from datetime import date, timedelta

import pytest
from helpers import rows
from step_helpers import Steps
from synthetic import as_csv

TOML = """
inputs.episodes = "episodes.csv"
baseline = { from = 2021-01-01, to = 2021-12-31 }
[indicators.x]
outcome = { kind = "column", column = "event" }
risk.expected = "risk"
"""


def volumes(keys="", flagged=lambda hospital, day: False, every=None):
    """A has a case every day, and B every tenth day."""
    records = [
        {"episode_id": f"{hospital}{day}", "hospital": hospital, "discharged": day, "event": 0, "risk": 0.1}
        | {"paused": flagged(hospital, day)}
        for hospital, gap in (every or {"A": 1, "B": 10}).items()
        for day in (date(2021, 1, 1) + timedelta(number) for number in range(0, 400, gap))
    ]
    return dict(rows(Steps(TOML + keys, episodes=as_csv(records)), "select unit, 12 * cases_per_month from volumes"))


@pytest.mark.parametrize(
    ("keys", "flagged"),
    [
        ("", lambda hospital, day: False),
        ("cohort.exclude_dates = [[2021-04-01, 2021-08-31], [2021-12-24, 2021-12-27]]", lambda hospital, day: False),
        ('cohort.exclude = ["paused"]', lambda hospital, day: date(2021, 3, 15) <= day <= date(2021, 8, 10)),
        ('cohort.exclude = ["paused"]', lambda hospital, day: day.month <= 5),
        ('cohort.exclude = ["paused"]', lambda hospital, day: hospital == "A" and day.month in (2, 3, 11, 12)),
    ],
    ids=["whole year", "dates", "flag", "flag from the start", "one hospital"],
)
def test_days_that_are_left_out_do_not_shrink_a_volume(keys, flagged):
    # B is left with some 20 cases, so one more or fewer is 5%.
    assert volumes(keys, flagged) == {"A": pytest.approx(365, rel=0.02), "B": pytest.approx(36.5, rel=0.05)}


def test_the_gaps_of_a_small_unit_count():
    assert volumes(every={"A": 1, "B": 100})["B"] == pytest.approx(4)
