"""Does a hospital's excess survive its objections? Each is tried alone, and beside a real rise. All is synthetic."""

import random
from datetime import date, timedelta
from functools import cache

import pytest
from helpers import rows
from step_helpers import Steps
from synthetic import BASELINE_2020, as_csv

TOML = f"""
inputs.episodes = "episodes.csv"
{BASELINE_2020}
[indicators.x]
outcome.kind = "in_hospital_death"
risk = {{ by_diagnosis.min_events = 20, flags = ["emergency"], age_bands = [0, 70] }}
monitor.limits = [{{ odds_ratio = 2, h = 99 }}]
"""
ODDS = {"I50": 0.08, "J18": 0.1, "I21": 0.1}
SPECIALISTS = [f"S{number}" for number in range(12)]
# What each hospital is like, by the first part of its name. One whose name ends in + also has tripled odds.
HOSPITALS = ["planned", "planned+", "recoded", "recoded+", "keeps", "keeps+", "S+", "harm+", *SPECIALISTS]
HOSPITALS += [f"G{number}" for number in range(30)]


def stay(draw, hospital, day):
    kind, is_urgent, age = hospital.rstrip("+0123456789"), draw.random() < 0.7, draw.choice([60, 80])
    code = {"S": "I21", "recoded": draw.choice(["J18"] * 5 + ["I50"])}.get(kind) or draw.choice(
        ["I50"] * 8 + ["J18", "I21"]
    )
    odds = ODDS[code] * (1 if is_urgent else 0.1) * (1.5 if age > 70 else 1) * (3 if hospital.endswith("+") else 1)
    odds *= {"S": 2.5, "keeps": 1.9}.get(kind, 1) * (2.5 if code == "J18" and day.year > 2020 else 1)
    died = draw.random() < odds / (1 + odds)
    return {"hospital": hospital, "discharged": day, "principal_diagnosis": code, "age": age, "died": died} | {
        "emergency": is_urgent and kind != "planned",
        "transfer_out": not died and kind != "keeps" and draw.random() < 0.5,
    }


@cache
def built():
    draw, cases = random.Random(1), 1800
    records = [
        stay(draw, hospital, date(2020, 1, 1) + timedelta(case * 731 // cases))
        for hospital in HOSPITALS
        for case in range(cases)
    ]
    return Steps(TOML, episodes=as_csv([record | {"episode_id": number} for number, record in enumerate(records)]))


def ratios(unit):
    found = rows(built(), "select check_name, observed / expected from unit_checks where unit = ?", [unit])
    return dict(found)


@pytest.mark.parametrize(
    ("unit", "check"), [("planned", "basic_model"), ("recoded", "current_rates"), ("keeps", "without_transfers")]
)
def test_each_check_takes_away_the_excess_that_its_objection_gives(unit, check):
    assert ratios(unit)[check] < 0.7 * ratios(unit)["as_published"]
    assert rows(built(), "select verdict from priorities where unit = ?", [unit])[0][0] != "high"


def test_specialist_centres_are_compared_with_each_other():
    found = [ratios(unit) for unit in SPECIALISTS]
    assert sum(each["similar_hospitals"] for each in found) / len(found) == pytest.approx(1, abs=0.15)


def test_a_real_rise_beside_each_objection_survives_and_is_ranked_by_what_survives():
    found = rows(built(), "select unit, verdict, robust_excess, excess from priorities order by rank")
    assert {unit for unit, verdict, *_ in found if verdict == "high"} == {each for each in HOSPITALS if "+" in each}
    assert [robust for *_, robust, _ in found] == sorted((robust for *_, robust, _ in found), reverse=True)
    assert all(0 <= robust / excess <= 1 for *_, robust, excess in found)


def test_the_reason_names_the_plain_cause():
    ((verdict, reason, question),) = rows(
        built(), "select verdict, reason, question from priorities where unit = 'planned'"
    )
    assert verdict == "check_data"
    assert 'It records "emergency" for 0% of its patients, against ' in reason
    assert "Using only the main diagnosis, age and sex, " in reason
    assert reason.endswith("Any difference that remains could be chance.")
    assert question.startswith("Do you record emergencies")


def test_transfers_are_blamed_only_for_their_own_part_of_a_check():
    check = "select description, question from unit_checks where unit = ? and check_name = 'without_transfers'"
    ((keeps, _),), ((recoded, question),) = (rows(built(), check, [unit]) for unit in ("keeps", "recoded"))
    assert keeps.startswith("It moved 0.0% of its patients")
    assert recoded.startswith("Going by these months") and "the principal diagnosis" in question
