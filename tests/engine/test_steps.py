"""The graph of steps."""

import re
import runpy

import pytest

from vladdb.engine import parsing
from vladdb.engine.steps import all_steps, plan
from vladdb.paths import SQL, STAGES


def test_no_step_reads_a_later_stage():
    steps, order = all_steps(), list(STAGES)
    edges = [(step, steps.get(table.removeprefix("varied_"))) for step in steps.values() for table in step.reads]
    between_steps = [(step, read) for step, read in edges if read]
    assert len(between_steps) > len(steps)
    assert [(a.name, b.name) for a, b in between_steps if order.index(b.stage) > order.index(a.stage)] == []


@pytest.mark.parametrize(
    ("query", "tables"),
    [
        ("select extract(year from day), 'from x' from a, b -- join c", ["a", "b"]),
        ("with own (n) as (from a) select 1 from own where n is distinct from m and n in (from b)", ["a", "b"]),
        ("select 1 from range(3) left join (select 1 from a) on true", ["a"]),
    ],
)
def test_a_step_reads_the_tables_that_it_names(query, tables):
    assert [mention.table for mention in parsing.mentions(query)] == tables


def test_a_query_is_parsed_once_and_again_when_it_changes(tmp_path, monkeypatch):
    parsed, parse = [], parsing.mentions
    monkeypatch.setattr(parsing, "user_cache_path", lambda _: tmp_path)
    monkeypatch.setattr(parsing, "mentions", lambda query: parsed.append(query) or parse(query))
    for query in ("from a", "from a", "from b"):
        assert parsing.cached_mentions([query]) == {query: parse(query)}
    assert parsed == ["from a", "from b"]


def test_variations_rerun_the_steps_on_the_same_extract():
    starts = {table for step in all_steps().values() for table in step.reads if table not in all_steps()}
    given = {table for table in starts if not table.startswith("varied_")}
    steps = {step.name: step for step in plan(["sensitivity"], given | {"varied_cohort_definitions"})}
    assert {"varied_cohort_definitions", "episode_codes"} <= set(steps["varied_principal_diagnosis_rule"].reads)
    assert "varied_episodes" not in steps
    assert "varied_cases" not in {step.name for step in plan(["sensitivity"], given)}


@pytest.mark.parametrize("path", sorted(SQL.glob("2_cohort/*/*.sql")) + sorted(SQL.glob("2_cohort/*_rule.sql")))
def test_each_rule_and_outcome_names_its_source_and_is_in_the_guide(path):
    assert "\n-- Source: " in path.read_text("utf-8")
    assert path.name.startswith("empty_", 4) or path.name in (SQL / "README.md").read_text("utf-8")


def test_the_guide_has_the_current_diagram():
    writer = runpy.run_path(str(SQL.parent / "docs" / "write_stages.py"))
    assert re.findall(writer["DIAGRAM"], (SQL / "README.md").read_text("utf-8")) == [writer["diagram"]()]
