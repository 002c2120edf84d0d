"""Adding an indicator changes no other's cases."""

import pytest
from helpers import rows
from step_helpers import Steps

EPISODES = """
    episode_id,hospital,discharged,principal_diagnosis,died,age,score,sex
    sound,A,2020-01-05,I21,0,70,1,F
    bad score,A,2020-01-05,I21,1,70,high,F
    score of 2.5,A,2020-01-05,I21,1,70,2.5,F
    bad age,A,2020-01-05,I21,1,7001,1,F
    bad sex,A,2020-01-05,I21,1,70,0,3
    bad died,A,2020-01-05,I21,maybe,70,1,F
    twice,A,2020-01-05,I21,1,70,1,F
    twice,A,2020-01-05,I21,1,71,1,F
    no date,A,,I21,1,70,1,F
    """
# Each indicator's keys, and the episodes that a fault keeps from it.
INDICATORS = {
    "plain": ("", set()),
    "number": ('risk.numeric = ["score"]', {"bad score"}),
    "risk": ('risk.expected = "score"', {"bad score", "score of 2.5"}),
    "category": ('risk.categorical.score = "1"', set()),
    "age": ("cohort.age = [0, 110]", {"bad age", "twice"}),
    "sex": ('risk.categorical.sex = "male"', {"bad sex"}),
}


def project(*names):
    common = 'outcome.kind = "in_hospital_death"\ncohort.principal_diagnosis = ["I21"]'
    indicators = "".join(f"[indicators.{name}]\n{common}\n{INDICATORS[name][0]}\n" for name in names)
    return Steps(f'max_rejected = 1\ninputs.episodes = "episodes.csv"\n{indicators}', episodes=EPISODES)


@pytest.fixture(scope="module")
def together():
    return project(*INDICATORS)


@pytest.mark.parametrize("name", INDICATORS)
def test_a_faulty_value_costs_only_the_indicators_that_use_it(together, name):
    usable = {"sound", "bad score", "score of 2.5", "bad age", "bad sex", "twice"}
    cases = rows(together, "select episode_id from cases where indicator = ?", [name])
    assert sorted(cases) == sorted((episode,) for episode in usable - INDICATORS[name][1])


@pytest.mark.parametrize("name", ["plain", "age"])
def test_the_flow_is_the_same_alone(together, name):
    flow = f"from cohort_flow where indicator = '{name}' order by step"
    assert rows(project(name), flow) == rows(together, flow)


def test_every_faulty_row_is_listed_and_counted_once(together):
    assert rows(together, "select rows_read, rows_used, rows_excluded, rows_rejected from row_counts") == [(9, 1, 0, 8)]
    assert rows(together, "from audit_row_balance") == []
