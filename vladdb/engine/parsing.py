"""Where a step names tables. DuckDB's parser would add half a second to a command, so a test compares the two."""

import re
from collections.abc import Callable
from typing import NamedTuple

_NOT_CODE = re.compile(r"--.*|'[^']*'")
_TABLE = re.compile(r"(?<!distinct )\b(?:from|join)\s+(?P<table>\w+)\b(?!\()(?P<alias> as )?")
_OWN = re.compile(r"\b(\w+)(?: \([\w, ]+\))? as (?:(?:not )?materialized )?\(")


class Mention(NamedTuple):
    start: int
    table: str
    has_alias: bool


def mentions(query: str) -> list[Mention]:
    """Each table after `from` or `join`, unless it is one of the query's own common table expressions."""
    code = _NOT_CODE.sub(lambda found: "'" * len(found[0]), query)
    own = set(_OWN.findall(code))
    found = (Mention(each.start("table"), each["table"], bool(each["alias"])) for each in _TABLE.finditer(code))
    return [mention for mention in found if mention.table not in own]


def renamed(query: str, new_name: Callable[[str], str], rest: Callable[[str], str]) -> str:
    """The query with each table under its new name, and `rest` applied to the text between. Columns that are
    qualified by the old name still resolve."""
    done, pieces = 0, []
    for start, table, has_alias in mentions(query):
        pieces += [rest(query[done:start]), new_name(table), "" if has_alias else f" as {table}"]
        done = start + len(table)
    return "".join([*pieces, rest(query[done:])])
