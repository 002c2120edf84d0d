"""A unit whose events were too few for a part of its baseline has no one past to have got worse from."""

from datetime import date, timedelta
from functools import cache

import pytest
from helpers import rows
from step_helpers import Steps
from synthetic import BASELINE_2020, HEART_FAILURE, as_csv, episodes

JULY = date(2020, 7, 1)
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


def test_the_doubt_says_when_the_baseline_moved():
    steps = built("own_past", 0.25, 2, 2)
    said = rows(steps, "select message, observed / expected from alert_doubts where doubt = 'baseline_moved'")
    assert "deaths were much more common from July 2020 to December 2020 than before" in said[0][0]
    assert said[0][1] == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize(("early", "has_changed"), [(0.25, False), (3, True)])
def test_such_a_past_gives_no_alert_against_all_units_the_pattern_of_a_change(early, has_changed):
    steps = built("all_units", early, 3, 6)
    found = "select bool_or(pattern = 'changed'), bool_or(check_data_first) from alerts where unit = 'A'"
    assert rows(steps, found) == [(has_changed, False)]
    assert bool(rows(steps, "from alert_doubts where contains(message, 'cannot tell whether')")) != has_changed


def test_a_baseline_that_had_moved_is_remembered_once_its_records_have_left_the_extract():
    toml = f"{HEART_FAILURE}{BASELINE_2020}"
    records = episodes(3600, odds=lambda hospital, day: 1 if hospital != "A" else 0.05 if day < JULY else 4)
    first = Steps(toml, episodes=as_csv(records))
    later = as_csv([record for record in records if record["discharged"].year > 2020])
    second = Steps(toml, episodes=later).after(first, "fits", "baseline_effects", "volumes", "case_mix")
    patterns = "select count(*) > 0, bool_or(pattern = 'changed') from alerts where unit = 'A'"
    assert rows(second, "select is_kept from design_periods") == [(True,)]
    assert rows(second, "select unit, moved_from from baseline_effects where later_factor > 1") == [("A", JULY)]
    assert rows(second, patterns) == rows(first, patterns) == [(True, False)]
