"""The graph of steps."""

import json
import re
import runpy

import duckdb
import pytest
from step_helpers import Steps

from vladdb.definitions.cohort import OUTCOME_KINDS
from vladdb.definitions.schema import Indicator
from vladdb.engine import parsing
from vladdb.engine.catalogue import result_tables
from vladdb.engine.planning import plan
from vladdb.engine.steps import all_steps
from vladdb.paths import SQL, STAGES

STARTS = {table for step in all_steps().values() for table in step.reads if table not in all_steps()}


def files(step):
    return [each for part in step.parts for each in files(part)] or [step]


FILES = [each for step in all_steps().values() for each in files(step)]
RULES = ["outcomes.parts/[a-z]*.sql", "rules/*_rule.sql", "rules/*/**/*.sql"]


def test_no_step_reads_a_later_stage():
    steps, order = all_steps(), list(STAGES)
    edges = [(step, steps[table]) for step in steps.values() for table in step.reads if table in steps]
    assert len(edges) > len(steps)
    later = [(a.name, b.name) for a, b in edges if order.index(b.stage) > order.index(a.stage)]
    assert later == [("ranked_risks", "profile_risk_counts")]  # One set of steps draws every ROC curve.


@pytest.mark.parametrize(
    ("query", "tables"),
    [
        ("select 'from x' from a cross join b -- join c", ["a", "b"]),
        ("with own (n) as (from a) select 1 from own where n is distinct from m and n in (from b)", ["a", "b"]),
        ("select 1 from range(3) left join (select 1 from a) on true", ["a"]),
    ],
)
def test_a_step_reads_the_tables_that_it_names(query, tables):
    assert [mention.table for mention in parsing.mentions(query)] == tables


def test_the_tables_found_in_each_file_are_those_that_duckdb_parses():
    for step in (each for each in FILES if isinstance(each.source, str)):
        tree = duckdb.execute("select json_serialize_sql(?)", [step.source]).fetchone()[0]
        assert not json.loads(tree)["error"], step.name
        own = set(re.findall(r'"key":"(\w+)"', tree))
        assert set(step.reads) == set(re.findall(r'"table_name":"(\w+)"', tree)) - own, step.name


def test_each_need_is_a_key_a_kind_of_outcome_or_a_column():
    sections = Indicator.model_json_schema()["$defs"]
    known = {f"{name.lower()}.{key}" for name, table in sections.items() for key in table.get("properties", ())}
    known |= {*Indicator.model_fields, *(f"outcome.{kind}" for kind in OUTCOME_KINDS), "patient_id"}
    needs = {key for each in FILES for key in each.needs}
    assert needs
    assert needs - known == set()


def test_a_feature_that_is_not_configured_runs_no_step():
    def run_steps(toml):
        keys = (
            Steps('[indicators.hf]\nextends = "heart_failure_mortality"\n' + toml)
            .sql("from keys_in_use")["key"]
            .to_pylist()
        )
        return {step.name for step in plan(list(result_tables()), STARTS, keys) if step.kept_as != "empty"}

    assert not {name for name in run_steps("") if name.startswith("profile_")}
    assert "profile_fits" in run_steps("[indicators.hf.profile]")


def test_the_funnel_waits_for_no_cusum_unless_signals_are_asked_for_too():
    def run_steps(*targets):
        return {step.name for step in plan(targets, STARTS) if step.kept_as != "empty"}

    assert {"cusums", "limit_designs"} <= run_steps("funnel", "signals")
    assert {"cusums", "limit_designs"}.isdisjoint(run_steps("funnel", "unit_checks"))


def test_the_findings_about_inputs_wait_for_no_fit():
    assert "fits" not in {step.name for step in plan(["input_findings"], STARTS)}


@pytest.mark.parametrize(
    "path",
    sorted(
        [
            *SQL.glob("2_cohort/outcomes.parts/[a-z]*.sql"),
            *SQL.glob("2_cohort/rules/*_rule.sql"),
            *SQL.glob("2_cohort/rules/*/**/*.sql"),
        ]
    ),
)
def test_each_rule_and_outcome_names_its_source_and_is_in_the_guide(path):
    assert "\n-- Source: " in path.read_text("utf-8")
    assert path.name.startswith("empty_", 4) or path.name in (SQL / "README.md").read_text("utf-8")


def test_the_guide_has_the_current_diagram():
    writer = runpy.run_path(str(SQL.parent / "docs" / "write_stages.py"))
    assert re.findall(writer["DIAGRAM"], (SQL / "README.md").read_text("utf-8")) == [writer["diagram"]()]
