"""One test finds a change in any column that a definition reads. All data is synthetic."""

import random
from datetime import date, timedelta

import pytest
from helpers import rows
from step_helpers import Steps, part
from synthetic import as_csv

TOML = """
inputs.episodes = "episodes.csv"
baseline = { from = 2020-01-01, to = 2020-12-31 }
monitor.limits = [{ odds_ratio = 1.5, h = 5 }]
[indicators.x]
outcome.kind = "in_hospital_death"
cohort.require = ["eligible"]
risk = { age_bands = [0, 70], age_reference = 0, categorical.triage = "routine" }
"""
FLAWS = {
    "age": lambda row: {"age": row["age"] - 30},
    "triage": lambda row: {"triage": "routine"},
    "eligible": lambda row: {"eligible": row["died"] or row["age"] % 3 == 0},
}
FOUND = f"select unit, subject, message from {part('input_checks', 'changed_recording')}"


def state(flaw=lambda row: {}, flawed="A", odds=1):
    """Four alike hospitals. From January 2021, some have the flaw, and A's odds of death are multiplied."""
    draw, found = random.Random(1), []
    for number in range(6000):
        hospital, day = "ABCD"[number % 4], date(2020, 1, 1) + timedelta(number * 731 // 6000)
        age, triage = draw.randint(50, 89), draw.choice(["routine", "urgent"])
        own = 0.03 * (4 if age >= 70 else 1) * (4 if triage == "urgent" else 1)
        own *= odds if (hospital, day.year) == ("A", 2021) else 1
        row = {"episode_id": number, "hospital": hospital, "discharged": day, "age": age, "triage": triage}
        row |= {"eligible": draw.random() < 0.95, "died": draw.random() < own / (1 + own)}
        found.append(row | flaw(row) if hospital in flawed and day.year == 2021 else row)
    return Steps(TOML, episodes=as_csv(found))


def flags(steps):
    query = """select coalesce(bool_or(check_data_first), false) from found_alerts
        left join quantified_caveats using (found_id, unit) where unit = 'A' group by found_id"""
    return [flag for (flag,) in rows(steps, query)]


@pytest.mark.parametrize("column", FLAWS)
def test_a_change_is_named_with_its_hospital_column_and_month_and_flags_its_alerts(column):
    steps = state(FLAWS[column])
    ((unit, subject, message),) = rows(steps, FOUND)
    assert (unit, subject, message.partition(",")[0]) == ("A", column, "From January 2021 to December 2021")
    assert set(flags(steps)) == {True}


@pytest.mark.parametrize("column", FLAWS)
def test_a_real_rise_beside_the_change_is_not_dismissed(column):
    assert False in flags(state(FLAWS[column], odds=3))


@pytest.mark.parametrize("deaths_only", [False, True])
def test_a_real_rise_whose_risk_factor_is_empty_is_not_lost_in_silence(deaths_only):
    steps = state(lambda row: {"age": None} if row["died"] or not deaths_only else {}, odds=3)
    assert rows(steps, f"select subject from {part('input_checks', 'empty_values')} where unit = 'A'") == [("age",)]
    flagged = "select doubt from quantified_caveats where unit = 'A' and check_data_first"
    assert (("lost_episodes",) in rows(steps, flagged)) == deaths_only


def test_a_change_in_care_is_no_change_in_recording():
    assert rows(state(odds=3), FOUND) == []


def test_a_change_at_every_hospital_is_named_once():
    ((unit, _, message),) = rows(state(FLAWS["triage"], flawed="ABCD"), FOUND)
    assert (unit, "of all hospitals' stays" in message) == (None, True)
