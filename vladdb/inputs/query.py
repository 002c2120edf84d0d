"""What a mapping query reads, as DuckDB's parser tells it. A query that cannot be parsed reads nothing."""

import glob
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import duckdb

from vladdb.inputs.files import path_literal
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


def _text(node: Node) -> str | None:
    constant = node.get("literal") or {}
    return str(constant["text"]) if constant.get("kind") == "STRING" else None
