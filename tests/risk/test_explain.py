import json
import math

import pytest
from group_helpers import all_diagnoses
from helpers import attempt, build_project, rows, run
from hypothesis import given, settings
from hypothesis import strategies as st
from step_helpers import Steps
from synthetic import BASELINE_2020, HEART_FAILURE, as_csv, episodes

from vladdb.paths import SQL

EXPLAIN = (SQL / "queries" / "explain.sql").read_text(encoding="utf-8")
OPTIONS = [
    'risk.categorical = { sex = "male" }\nrisk.comorbidities.heart = ["I50"]\nrisk.interactions = [["sex", "heart"]]',
    "risk.by_diagnosis.min_events = 8",
    "risk.elixhauser = true",
    'risk.select = "backward"',
    'monitor.compare = "own_past"',
]
AGES = ["risk.splines.age = 3", "risk.age_bands = [0, 45, 60, 88]", 'risk.numeric = ["age"]', ""]


@settings(max_examples=8, derandomize=True, deadline=None)
@given(st.lists(st.booleans(), min_size=5, max_size=5), st.sampled_from(AGES), st.integers(0, 99), st.integers(60, 500))
def test_a_case_s_odds_ratios_multiply_up_to_its_expected_risk(chosen, age, seed, count):
    keys = "\n".join([age, *(option for option, is_on in zip(OPTIONS, chosen, strict=True) if is_on)])
    toml = (
        f'inputs.episodes = "episodes.csv"\n{BASELINE_2020}[indicators.x]\noutcome.kind = "in_hospital_death"\n{keys}'
    )
    steps = Steps(
        toml, episodes=as_csv(all_diagnoses(count, seed, odds=lambda hospital, *_: 1 + 4 * (hospital == "A")))
    )
    charted = rows(steps, "select episode_id, expected from monitored_cases order by hash(episode_id) limit 4")
    assert charted
    for episode_id, expected in charted:
        first, *factors = steps.sql(EXPLAIN, {"episode_id": episode_id}).to_pylist()
        odds = first["risk"] / (1 - first["risk"]) * math.prod(factor["odds_ratio"] for factor in factors)
        assert odds / (1 + odds) == pytest.approx(expected, rel=1e-8)
        assert [first, *factors][-1]["risk"] == pytest.approx(expected, rel=1e-9)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    records = [
        row | {"risk": 0.25}
        for row in episodes(900, odds=lambda hospital, day: 1 + 3 * (hospital == "A" and day.year > 2020))
    ]
    records[-1] |= {"age": 75, "secondary_diagnoses": "N17", "episode_id": "0'7"}
    records[0] |= {"discharged": "soon", "episode_id": "unread"}
    others = """
        [indicators.young]
        extends = "hf"
        cohort.age = [0, 70]
        [indicators.stroke]
        extends = "hf"
        cohort.principal_diagnosis = ["I63"]
        [indicators.supplied]
        outcome.kind = "in_hospital_death"
        risk.expected = "risk"
    """
    return build_project(
        tmp_path_factory.mktemp("explained"), HEART_FAILURE + BASELINE_2020 + others, episodes=as_csv(records)
    )


def test_the_command_gives_each_indicator_s_terms_or_its_rule(results):
    [(risk,)] = rows(results, "select expected from vlad where indicator = 'hf' and episode_id = '0''7'")
    [(renal,)] = rows(results, "select odds_ratio from coefficients where indicator = 'hf' and term = 'renal'")
    told = " ".join(run("explain", "0'7", results.folder).output.split())
    for words in (
        f"Its risk is {risk:.2%}",
        f"Renal {renal:.2f}",
        "Age 70 and over",
        "The risk that came with the data 25.00%",
        "young: not a case: age outside 0-70",
        "stroke: not a case: principal diagnosis not in I63",
    ):
        assert words in told
    listed = json.loads(run("explain", "0'7", results.folder, "--format", "json").output)
    assert [row["risk"] for row in listed if row["indicator"] == "hf"][-1] == pytest.approx(risk)


def test_a_rejected_episode_is_told_from_one_that_is_not_there(results):
    assert (
        "supplied: not a case: its row was rejected, as discharged" in run("explain", "unread", results.folder).output
    )
    done = attempt("explain", "7", results.folder)
    assert (done.returncode, done.stderr.split(".")[0]) == (1, 'The extract has no episode "7"')


def test_an_alert_s_cases_show_their_main_risk_factors(results):
    run("report", results.folder)
    [(renal,)] = rows(results, "select odds_ratio from coefficients where indicator = 'hf' and term = 'renal'")
    [(alert,)] = rows(results, "select min(alert_id) from alerts where indicator = 'hf' and unit = 'A'")
    pages = results.folder / "build" / "report" / "pages"
    assert f"Renal \N{MULTIPLICATION SIGN}{renal:.1f}" in (pages / f"alert-{alert}-cases.csv").read_text(
        encoding="utf-8"
    )
    assert "Main risk factors" in (pages / "vlad-hf.A.html").read_text(encoding="utf-8")
