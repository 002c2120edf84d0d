"""Scoring with a published model, or with one that another project fitted."""

import math

import pytest
from group_helpers import BY_DIAGNOSIS, all_diagnoses
from helpers import rows, write_project
from step_helpers import Steps
from synthetic import BASELINE_2020, HEART_FAILURE, as_csv, episodes

from vladdb import VladdbError

RISKS = "select episode_id, expected from case_risks where unit = 'A' order by 1"
PUBLISHED = 'risk.coefficients = "model.csv"\n'
MODEL = "term,estimate\n(Intercept),-2\nage=70,0.5\nrenal,0.7\n"


def scored(folder, toml, model, records):
    return Steps.of_project(write_project(folder, toml, episodes=as_csv(records), model=model))


def handed_over(folder, toml, records, table="model_terms", columns="term, estimate"):
    """The risks of hospital A's cases in a project of all hospitals, and in one of its own with that one's model."""
    state = Steps(toml, episodes=as_csv(records))
    model = as_csv(state.sql(f"select {columns} from {table}").to_pylist())
    own = scored(folder, toml + PUBLISHED, model, [row for row in records if row["hospital"] == "A"])
    assert rows(own, "select distinct method from models") == [("published",)]
    return rows(state, RISKS), rows(own, RISKS)


def test_a_published_model_scores_as_written_and_nothing_is_fitted(tmp_path):
    records = episodes(60)
    steps = scored(
        tmp_path, HEART_FAILURE + PUBLISHED + BASELINE_2020, MODEL.replace(",", ";").replace(".", ","), records
    )
    own = [row for row in records if row["hospital"] == "A"]
    log_odds = [-2 + 0.5 * (row["age"] >= 70) + 0.7 * ("N17" in row["secondary_diagnoses"]) for row in own]
    assert [risk for _, risk in rows(steps, RISKS)] == pytest.approx([1 / (1 + math.exp(-each)) for each in log_odds])
    assert rows(steps, "select model_id, method from fits") == [("baseline", "published")]


def test_recalibrating_moves_only_the_intercept_until_the_baseline_s_expected_is_observed(tmp_path):
    steps = scored(tmp_path, f"{HEART_FAILURE}{PUBLISHED}risk.recalibrate = true{BASELINE_2020}", MODEL, episodes(600))
    [(events, expected)] = rows(steps, "select events, expected from model_fit where period = 'baseline'")
    assert expected == pytest.approx(events)
    assert rows(steps, "select estimate from coefficients where term <> 'intercept'") == [(0.5,), (0.7,)]


@pytest.mark.parametrize("table", ["model_terms", "coefficients"])
def test_a_model_is_handed_over_with_its_knots_and_interactions(tmp_path, table):
    toml = HEART_FAILURE.replace("age_bands = [60, 70]\nrisk.age_reference = 60", "splines = { age = 4 }")
    toml += 'risk.categorical = { sex = "male" }\nrisk.interactions = [["sex", "age"], ["sex", "renal"]]\n'
    records = [
        row | {"age": row["age"] + number % 3 / 3 + 5 * (row["hospital"] == "A")}
        for number, row in enumerate(episodes(900))
    ]
    theirs, ours = handed_over(tmp_path, toml, records, table)
    assert ours == theirs != []


def test_a_model_is_handed_over_with_the_terms_that_it_left_out(tmp_path):
    toml = HEART_FAILURE.replace("[60, 70]", "[40, 60, 70, 90]").replace('"N17"]', '"N17"], none = ["B20"]')
    theirs, ours = handed_over(tmp_path, toml, episodes(300))
    assert ours == theirs != []


def test_the_models_of_diagnosis_groups_are_handed_over_together(tmp_path):
    toml = BY_DIAGNOSIS + "risk.age_bands = [0, 50, 70]\n"
    theirs, ours = handed_over(tmp_path, toml, all_diagnoses(1200), columns="diagnosis_group, term, estimate")
    assert ours == theirs != []


@pytest.mark.parametrize(
    ("model", "problem"),
    [
        (MODEL + "diabetes,1\n", 'model.csv: has the term "diabetes", which indicators.hf.risk does not define'),
        (MODEL.replace("renal,0.7\n", ""), 'model.csv: lacks the term "renal"'),
        (MODEL.replace("age=70", "age=75"), 'has the term "age=75"(.|\n)*lacks the term "age=70"'),
        (MODEL + "age=70:renal,1\n", 'has the term "age=70:renal"'),
        (MODEL + "renal,1\n", 'has the term "renal" 2 times'),
        (MODEL.replace("(Intercept),-2\n", ""), 'has no term "intercept"'),
        (MODEL.replace("0.7", "n/a"), 'the estimate of "renal" is empty'),
        (MODEL.replace("estimate", "odds_ratio"), 'has no column "estimate"'),
    ],
)
def test_a_term_that_is_not_shared_is_an_error_that_names_it(tmp_path, model, problem):
    with pytest.raises(VladdbError, match=problem):
        scored(tmp_path, HEART_FAILURE + PUBLISHED, model, episodes(5))


def test_knots_that_differ_are_refused_and_a_level_that_the_file_lacks_is_told(tmp_path):
    toml = HEART_FAILURE.replace("age_bands = [60, 70]\nrisk.age_reference = 60", "splines = { age = [60, 70, 80] }")
    toml += 'risk.categorical = { hospital = "A" }\n' + PUBLISHED
    model = "term,estimate\nintercept,-2\nage,0\nage'(60 70 75),0\nrenal,0\nhospital=B,0\nhospital=C3,1\n"
    with pytest.raises(VladdbError, match=r"has the knots \(60 70 75\) for age"):
        scored(tmp_path, toml, model, episodes(30))
    steps = scored(tmp_path, toml, model.replace("(60 70 75)", ""), episodes(30))
    [(message, advice)] = rows(steps, "select message, advice from result_checks where file = 'unpublished_level'")
    assert '"hospital: C"' in message
    assert advice.endswith("No case has its hospital=C3.")


@pytest.mark.parametrize(
    ("rows_of_group", "problem"),
    [
        ("I63,intercept,-1\n", 'lacks the term "age" for the group I63'),
        ("73,intercept,-1\n73,age,0\n", 'no code can fall in the group "73"'),
    ],
)
def test_each_group_needs_every_term_and_some_code(tmp_path, rows_of_group, problem):
    model = f"diagnosis_group,term,estimate\nother,intercept,-3\nother,age,0.01\n{rows_of_group}"
    with pytest.raises(VladdbError, match=problem):
        scored(tmp_path, f'{BY_DIAGNOSIS}risk.numeric = ["age"]\n{PUBLISHED}', model, all_diagnoses(5))
