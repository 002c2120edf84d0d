"""Holds small tables of episodes to the outcome, or the excluding rule, that each row's `want` gives."""

import csv
from textwrap import dedent

from helpers import rows
from step_helpers import Steps

VERDICTS = "select episode_id, observed::text from cases union all select episode_id, rule from exclusions"


def built(indicator, table, inputs="", **others):
    """With a supplied risk and every earlier stay, hold each episode to its `want`. An empty one is no candidate."""
    header, *lines = dedent(table).strip().splitlines()
    records = list(csv.DictReader([header, *lines]))
    text = "\n".join([f"risk,{header}", *(f"0.1,{line}" for line in lines)])
    inputs = f'inputs.episodes = {{ path = "episodes.csv", complete_from = 1990-01-01 }}\n{inputs}'
    toml = f'{inputs}\n[indicators.x]\nrisk.expected = "risk"\n{dedent(indicator)}'
    results = Steps(toml, episodes=text, **others)
    assert dict(rows(results, VERDICTS)) == {row["episode_id"]: row["want"] for row in records if row["want"]}
    assert rows(results, "from audit_row_balance") == []
    return results
