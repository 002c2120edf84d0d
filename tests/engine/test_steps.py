"""The graph of steps."""

import json
from pathlib import Path

import duckdb

from vladdb.engine.steps import all_steps


def nodes(tree):
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            yield from nodes(branch)


def test_each_step_reads_the_tables_that_duckdb_finds_in_it():
    steps = [step for step in all_steps().values() if isinstance(step.source, Path)]
    assert steps
    for step in steps:
        ((text,),) = duckdb.execute("select json_serialize_sql(?)", [step.source.read_text("utf-8")]).fetchall()
        parsed = list(nodes(json.loads(text)))
        own = {entry["key"] for node in parsed for entry in node.get("cte_map", {}).get("map", [])}
        named = {node["table_name"] for node in parsed if node.get("type") == "BASE_TABLE"}
        assert (step.name, set(step.reads)) == (step.name, named - own)
