"""`vladdb check` refuses whatever a build would, in the same words, and does less."""

import inspect

import pytest
from helpers import copy_project, write_project

import vladdb
from vladdb.commands.check import checked, checked_tables
from vladdb.engine.planning import plan
from vladdb.engine.steps import all_steps

TOML = """
inputs.episodes = "episodes.csv"
baseline = { from = 2021-01-01, to = 2021-12-31 }
[indicators.x]
outcome.kind = "in_hospital_death"
risk.expected = "risk"
"""


def assert_both_refuse(folder, words):
    with pytest.raises(vladdb.VladdbError, match=words) as refused, checked(folder):
        pass
    with pytest.raises(vladdb.VladdbError) as built:
        vladdb.build(folder)
    assert refused.value.problems == built.value.problems


@pytest.mark.parametrize(
    ("limit", "risk", "words"),
    [
        ("run_length = 10", 0.01, "cannot be as short as 10 cases"),
        ("run_length = 500", 0, "every baseline risk is 0 or 1"),
    ],
)
def test_a_limit_that_cannot_be_met(tmp_path, limit, risk, words):
    episodes = f"episode_id,hospital,discharged,risk,died\n1,a,2021-05-01,{risk},0\n2,a,2022-05-01,0.1,1\n"
    write_project(tmp_path, f"{TOML}monitor.limits = [{{ odds_ratio = 2, {limit} }}]", episodes=episodes)
    assert_both_refuse(tmp_path, words)


def test_a_lost_state_whose_reviews_are_only_in_the_results(rebuilt, tmp_path):
    folder = copy_project(rebuilt.folder, tmp_path / "project")
    (folder / "state.duckdb").unlink()
    assert_both_refuse(folder, "last copy of its reviews")


def can_refuse(step):
    if isinstance(step.source, str):
        return step.is_audit or "error(" in step.source
    return "VladdbError" in inspect.getsource(inspect.getmodule(step.source))


def test_a_check_runs_every_step_that_can_refuse_and_no_profile():
    steps = all_steps()
    given = {table for step in steps.values() for table in step.reads} - set(steps)
    planned = {step.name for step in plan(checked_tables(), given)}
    assert "limit_designs" in {name for name, step in steps.items() if can_refuse(step)} <= planned
    assert not planned & {"profile_fits", "alerts"}
