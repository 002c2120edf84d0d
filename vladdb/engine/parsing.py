"""Where a query names tables, by DuckDB's own parser."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from platformdirs import user_cache_path

from vladdb.engine.database import Connection, connect
from vladdb.errors import VladdbError
from vladdb.text import literal


class Mention(NamedTuple):
    start: int  # In bytes, as the parser counts.
    table: str
    has_alias: bool


@cache
def _parser() -> Connection:
    """Opening a database takes several times as long as parsing a step."""
    return connect()


def mentions(query: str) -> list[Mention]:
    """Each place where the query reads a table that is not one of its own common table expressions."""
    found: set[Mention] = set()
    own: set[str] = set()

    def note(part: dict[str, Any]) -> dict[str, Any]:
        if part.get("type") == "BASE_TABLE":
            found.add(Mention(part["query_location"], part["table_name"], bool(part["alias"])))
        own.update(entry["key"] for entry in part.get("cte_map", {}).get("map", []))
        return part

    with _parser().cursor() as parser:
        ((text,),) = parser.execute(f"select json_serialize_sql({literal(query)})").fetchall()
    if (tree := json.loads(text, object_hook=note))["error"]:
        raise VladdbError(f"A step is not one SELECT: {tree['error_message']}\n{query[:200]}")
    return sorted(mention for mention in found if mention.table not in own)


def cached_mentions(queries: Iterable[str]) -> dict[str, list[Mention]]:
    """Parsing every step would add half a second to each command, so the results are kept in the user's cache."""
    path = user_cache_path("vladdb") / "mentions.json"
    kept: dict[str, list[Any]] = {}
    with suppress(OSError, ValueError):
        kept = json.loads(path.read_bytes())
    keys = {query: hashlib.sha256(query.encode()).hexdigest() for query in queries}
    if parsed := {key: mentions(query) for query, key in keys.items() if key not in kept}:
        kept |= parsed
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(f".{os.getpid()}")
            draft.write_text(json.dumps(kept), encoding="utf-8")
            draft.replace(path)
    return {query: [Mention(*mention) for mention in kept[key]] for query, key in keys.items()}


def renamed(
    query: str, found: Iterable[Mention], new_name: Callable[[str], str], rest: Callable[[str], str] = str
) -> str:
    """The query with each table under its new name, and `rest` applied to the text between. Columns that are
    qualified by the old name still resolve."""
    source, done, pieces = query.encode(), 0, []
    for start, table, has_alias in found:
        assert source.startswith(table.encode(), start), f"{table} is quoted or qualified"
        pieces += [rest(source[done:start].decode()), new_name(table), "" if has_alias else f" as {table}"]
        done = start + len(table)
    return "".join([*pieces, rest(source[done:].decode())])
