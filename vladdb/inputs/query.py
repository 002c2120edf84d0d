"""What a mapping query reads, as DuckDB's parser tells it. A query that cannot be parsed reads nothing."""

import glob
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import duckdb

from vladdb.inputs.files.paths import path_literal
from vladdb.text import literal

Node = dict[str, Any]


class Query:
    def __init__(self, connection: duckdb.DuckDBPyConnection, text: str) -> None:
        self.text = text
        self._connection = connection
        ((tree,),) = connection.execute("select json_serialize_sql(?)", [text]).fetchall()
        self._nodes = list(_nodes(json.loads(tree)))

    @property
    def tables(self) -> set[str]:
        """In lower case: `apc`, or `pas.admissions` for a table of a database."""
        paths = [node["qualified_name"]["path"] for node in self._nodes if node.get("type") == "BASE_TABLE"]
        return {".".join(path).lower().replace(".main.", ".") for path in paths}

    def picks_by_pattern(self, column: str) -> bool:
        """Whether a columns('...') of the query matches this name."""
        stars = [node for node in self._nodes if node.get("type") == "STAR" and node.get("columns")]
        patterns = [text for star in stars if (text := _text(star.get("expr") or {}))]
        query = "select bool_or(try(regexp_matches($1, pattern))) from unnest($2::varchar[]) as patterns (pattern)"
        return self._connection.execute(query, [column, patterns]).fetchall() == [(True,)]

    def uses_unnamed_columns(self, table: str) -> bool:
        """Whether a SELECT straight from the table takes columns that it neither names nor matches, as * does."""
        for select in (node for node in self._nodes if node.get("type") == "SELECT_NODE"):
            joined = list(_joined(select["from_table"]))
            own = [node for node in joined if node.get("table_name", "").lower() == table.lower()]
            rows = {(node.get("alias") or table).lower() for node in own}
            if own and any(_is_unnamed(node, rows) for node in _nodes({**select, "cte_map": None})):
                return True
        return False

    def anchored(self, folder: Path) -> str:
        """The text, with a full path for each of the project's files that it names, as in from 'codes.csv'.

        DuckDB's file_search_path is split at commas, and gives way to a file of that name in the working folder.
        """
        text = self.text.encode()
        for node, written in sorted(self._files(), key=lambda found: -found[0]["query_location"]):
            start = node["query_location"]
            matches = glob.glob(written, root_dir=folder, recursive=True)  # noqa: PTH207
            if matches and text.startswith(quoted := literal(written).encode(), start):
                full = path_literal(folder / written) if matches == [written] else path_literal(folder, written)
                text = text[:start] + full.encode() + text[start + len(quoted) :]
        return text.decode()

    def paths(self, folder: Path) -> list[Path]:
        """The project's files that it names."""
        matches = (glob.glob(written, root_dir=folder, recursive=True) for _, written in self._files())  # noqa: PTH207
        return sorted(path for found in matches for name in found if (path := folder / name).is_file())

    def _files(self) -> Iterator[tuple[Node, str]]:
        for node in self._nodes:
            if node.get("type") == "BASE_TABLE":
                yield node, node["table_name"]
            elif node.get("type") == "TABLE_FUNCTION" and node["function"]["function_name"].startswith("read_"):
                files = _nodes(node["function"]["arguments"][:1])
                yield from ((file, text) for file in files if (text := _text(file)))


def _nodes(tree: object) -> Iterator[Node]:
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            yield from _nodes(branch)


def _joined(source: Node) -> Iterator[Node]:
    """What stands in a FROM clause, outside any subquery."""
    yield source
    for part in ("left", "right", "source"):
        if source.get(part):
            yield from _joined(source[part])


def _is_unnamed(node: Node, rows: set[str]) -> bool:
    """`rows` holds the names that stand for a whole row."""
    if node.get("type") == "STAR":
        return not (node.get("columns") and _text(node.get("expr") or {}))
    if node.get("type") == "COLUMN_REF":
        return node["column_names"][-1].lower() in rows
    renames_by_place = node.get("type") == "BASE_TABLE" and bool(node.get("column_name_alias"))
    return (
        renames_by_place or node.get("ref_type") == "NATURAL" or node.get("type") in ("PIVOT", "POSITIONAL_REFERENCE")
    )


def _text(node: Node) -> str | None:
    constant = node.get("literal") or {}
    return str(constant["text"]) if constant.get("kind") == "STRING" else None
