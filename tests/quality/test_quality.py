"""Each fault planted in an extract is reported, for the unit that has it, and a clean extract has none."""

from datetime import date, timedelta

import pytest
from helpers import build_project, rows
from step_helpers import Steps
from synthetic import BASELINE_2020, HEART_FAILURE, as_csv, episodes

TOML = HEART_FAILURE + BASELINE_2020
DEATHS = TOML.replace("[inputs]", '[inputs]\ndeaths = "deaths.csv"')
ABOUT_THE_EXTRACT = "select kind, unit from data_quality where kind <> 'few_funnel_units'"


def test_a_clean_extract_has_no_findings():
    assert rows(Steps(TOML, episodes=as_csv(episodes(3000))), ABOUT_THE_EXTRACT) == []


def spoiled(record):
    hospital, day = record["hospital"], record["discharged"]
    if (hospital == "A" and (day.year, day.month) == (2021, 5)) or day > date(2022, 12, 10):
        return []
    changes = {
        "B": {"secondary_diagnoses": ""},
        "C": {"secondary_diagnoses": record["secondary_diagnoses"] + ";428.0"},
        "D": {"died": 0},
        "E": {"hospital": "St Ann's" if day.day % 2 else "ST  ANN\u2019S"},
    }
    record = record | {"patient_id": record["episode_id"]} | changes.get(hospital, {})
    if hospital == "F" and record["died"] and day.year == 2020:
        again = {"admitted": day + timedelta(9), "discharged": day + timedelta(9)}
        return [record, record | again | {"episode_id": f"{record['episode_id']}b", "died": 0}]
    return [record]


def test_faults_in_the_extract_are_reported():
    records = [row for record in episodes(6000, hospitals="ABCDEF") for row in spoiled(record)]
    results = Steps(TOML, episodes=as_csv(records))
    assert set(rows(results, ABOUT_THE_EXTRACT)) == {
        ("missing_months", "A"),
        ("low_coding", "B"),
        ("icd9_codes", "C"),
        ("few_deaths", "D"),
        ("similar_names", "St Ann's"),
        ("similar_names", "ST  ANN\u2019S"),
        ("admitted_after_death", "F"),
        ("incomplete_last_month", None),
    }


def test_a_month_in_which_every_unit_is_high_is_drift():
    records = episodes(6000, odds=lambda hospital, day: 4 if (day.year, day.month) == (2021, 7) else 1)
    results = Steps(TOML, episodes=as_csv(records))
    assert rows(results, "select month from drift where drifting") == [(date(2021, 7, 1),)]
    assert ("drift", None) in rows(results, "select file, unit from result_checks")


def test_one_units_bad_month_is_not_blamed_on_the_model():
    records = episodes(6000, odds=lambda hospital, day: 40 if (hospital, day.year, day.month) == ("A", 2021, 7) else 1)
    results = Steps(TOML, episodes=as_csv(records))
    assert rows(results, "select z > 3, drifting from drift where month = '2021-07-01'") == [(True, False)]


def test_a_code_for_dying_is_a_suspect_comorbidity():
    records = [
        record | {"secondary_diagnoses": "N17" if n % (2 if record["died"] else 50) == 0 else "Z86.7"}
        for n, record in enumerate(episodes(3000))
    ]
    assert rows(Steps(TOML, episodes=as_csv(records)), ABOUT_THE_EXTRACT) == [("large_odds_ratio", None)]


@pytest.fixture(scope="module")
def with_empty_indicators(tmp_path_factory):
    others = """
[indicators.stroke]
extends = "stroke_mortality"

[indicators.young]
extends = "heart_failure_mortality"
cohort.age = [18, 29]
risk.age_bands = false
risk.age_reference = false

[indicators.eventless]
outcome = { kind = "diagnosis", codes = ["L89"] }

[indicators.linked]
extends = "heart_failure_30_day"
profile = false
"""
    records = [record | {"patient_id": record["episode_id"]} for record in episodes(1500)]
    deaths = "patient_id,died_on\nnobody,2021-01-01"
    return build_project(tmp_path_factory.mktemp("p"), DEATHS + others, episodes=as_csv(records), deaths=deaths)


@pytest.mark.parametrize(
    ("indicator", "kind", "words"),
    [
        ("stroke", "no_results", "principal diagnosis not in I61-I64"),
        ("young", "no_results", "age outside 18-29"),
        ("eventless", "no_results", "no complications"),
        ("stroke", "skipped_rule", 'does not record "acute"'),
        (None, "unlinked_deaths", "Only 0 of the 1 death records"),
        ("linked", "short_look_back", "5-year look-back"),
    ],
)
def test_an_indicator_says_what_it_lacks(with_empty_indicators, indicator, kind, words):
    found = rows(
        with_empty_indicators,
        "select message from data_quality where indicator is not distinct from ? and kind = ?",
        [indicator, kind],
    )
    assert any(words in message for (message,) in found), found


def test_the_other_indicators_still_build(with_empty_indicators):
    assert rows(with_empty_indicators, "select distinct indicator from vlad order by all") == [("hf",)]


def test_values_that_would_bend_a_chart_unseen_are_named():
    def spoiled(number, record):
        record |= {
            "surgeon": record["hospital"],
            "bmi": 20 + number % 15,
            "priority": ["urgent", "planned"][number % 2],
        }
        late = record["discharged"].year == 2022
        if record["hospital"] == "A" and late and record["died"]:
            record["died"] = ""
        if record["hospital"] == "B" and late:
            record["died"] = 0
        faults = [
            {"principal_diagnosis": "#REF!", "hospital": "C"},
            {"secondary_diagnoses": "PC509"},
            {"bmi": 2500},
            {"priority": "URGENT"},
            {"surgeon": "007"},
            {"surgeon": "7"},
        ]
        return record | (faults[number] if number < len(faults) else {})

    toml = HEART_FAILURE + 'risk.numeric = ["bmi"]\nrisk.categorical.priority = "planned"\nmonitor.unit = "surgeon"\n'
    records = [spoiled(number, record) for number, record in enumerate(episodes(3000))]
    results = Steps(toml + BASELINE_2020, episodes=as_csv(records))
    assert set(rows(results, "select kind, unit from data_quality")) >= {
        ("empty_values", None),
        ("empty_values", "A"),
        ("few_deaths", "B"),
        ("no_principal_code", "C"),
        ("not_codes", None),
        ("extreme_values", None),
        ("similar_levels", None),
        ("similar_names", "007"),
    }
    assert rows(results, "select distinct check_data_first from alerts where unit = 'A' and level = 3") == [(True,)]


def test_a_repeat_of_the_principal_code_is_no_comorbidity_and_no_charts_are_explained():
    toml = HEART_FAILURE.replace('["N17"]', '["I50"]') + BASELINE_2020
    records = [record | {"secondary_diagnoses": "I500" * (record["sex"] == "F")} for record in episodes(300, days=300)]
    results = Steps(toml, episodes=as_csv(records))
    found = rows(results, "select kind, message from model_findings")
    assert ("dropped_term", "renal is constant, and was left out.") in found
    assert ("no_charts",) in rows(results, "select file from result_checks")
