"""A unit whose events were too few for a part of its baseline has no one past to have got worse from."""

from datetime import date, timedelta
from functools import cache

import pytest
from helpers import rows
from step_helpers import Steps
from synthetic import BASELINE_2020, as_csv

TOML = """
inputs.episodes = "episodes.csv"
[indicators.x]
outcome.kind = "in_hospital_death"
risk.expected = "risk"
monitor.limits = [{ odds_ratio = 1.5, h = 4 }]
"""


@cache
def built(compare, early, late, since):
    """One case in ten dies at B to F. A has so many deaths in twenty in each half of 2020, and since."""
    records = []
    for hospital in "ABCDEF":
        for number in range(2400):
            day = date(2020, 1, 1) + timedelta(number * 731 // 2400)
            deaths = 2 if hospital != "A" else since if day.year > 2020 else late if day.month > 6 else early
            record = {"episode_id": f"{hospital}{number:04}", "hospital": hospital, "discharged": day, "risk": 0.1}
            records.append(record | {"died": int(number * deaths % 20 < deaths)})
    return Steps(f'{TOML}monitor.compare = "{compare}"\n{BASELINE_2020}', episodes=as_csv(records))


@pytest.mark.parametrize(
    ("deaths", "is_marked"),
    [((0.25, 2, 2), True), ((0.25, 2, 6), False), ((2, 5, 6), False)],
    ids=["as in the later half", "far worse than that", "a rise from the usual level"],
)
def test_an_alert_against_a_past_that_had_moved_is_marked(deaths, is_marked):
    assert rows(built("own_past", *deaths), "select distinct unit, check_data_first from alerts") == [("A", is_marked)]


def test_the_doubt_gives_both_parts_of_the_baseline():
    steps = built("own_past", 0.25, 2, 2)
    said = rows(steps, "select message, observed / expected from alert_doubts where doubt = 'baseline_moved'")
    assert (
        "Before July 2020 it had 8 deaths against 60 expected, and from then until December 2020 it had 61 "
        in said[0][0]
    )
    assert said[0][1] == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize(("early", "has_changed"), [(0.25, False), (3, True)])
def test_such_a_past_gives_no_alert_against_all_units_the_pattern_of_a_change(early, has_changed):
    steps = built("all_units", early, 3, 6)
    found = "select bool_or(pattern = 'changed'), bool_or(check_data_first) from alerts where unit = 'A'"
    assert rows(steps, found) == [(has_changed, False)]
    assert bool(rows(steps, "from alert_doubts where contains(message, 'cannot tell whether')")) != has_changed
