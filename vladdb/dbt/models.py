"""The text of dbt models and tests, made from steps."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from vladdb.engine.database import Connection
from vladdb.engine.steps import Step
from vladdb.text import identifier, literal


def node(table: str) -> str:
    """A table's name in dbt, where the host's models share one namespace with ours."""
    return f"vladdb_{table}"


def ref(table: str) -> str:
    return f"{{{{ ref('{node(table)}') }}}}"


def verbatim(text: str) -> str:
    """Text that Jinja leaves as it is."""
    return re.sub(r"\{(?=[{%#])", "{{ '{' }}", text)


def from_step(parser: Connection, step: Step, after: Sequence[str]) -> tuple[str, str]:
    """A file's name and text. `after` holds tables that the step must wait for, though it does not read them."""
    if isinstance(step.source, Path):
        waits = "".join(f"-- depends_on: {ref(table)}\n" for table in after)
        return f"{node(step.name)}.sql", waits + with_refs(parser, step.source.read_text(encoding="utf-8"), step.reads)
    arguments = [f"{table}.to_arrow_table()" for table in step.reads]
    return f"{node(step.name)}.py", python_model(step.source.__module__, step.name, [*step.reads, *after], arguments)


def with_refs(parser: Connection, query: str, reads: Sequence[str]) -> str:
    """The query with a ref in each place where DuckDB's parser finds one of the tables."""
    found = []

    def note(part: dict[str, Any]) -> dict[str, Any]:
        if part.get("type") == "BASE_TABLE" and part["table_name"] in reads:
            found.append((part["query_location"], part["table_name"], part["alias"]))
        return part

    ((tree,),) = parser.execute(f"select json_serialize_sql({literal(query)})").fetchall()
    json.loads(tree, object_hook=note)
    # The parser counts in bytes.
    source, done, pieces = query.encode(), 0, []
    for start, table, alias in sorted(set(found)):
        assert source.startswith(table.encode(), start), f"{table} is quoted or qualified"
        pieces += [verbatim(source[done:start].decode()), ref(table), "" if alias else f" as {table}"]
        done = start + len(table)
    return "".join([*pieces, verbatim(source[done:].decode())])


def python_model(module: str, function: str, tables: Iterable[str], arguments: Iterable[str]) -> str:
    refs = "".join(f'    {table} = dbt.ref("{node(table)}")\n' for table in tables)
    listed = "".join(f"        {argument},\n" for argument in arguments)
    return (
        f"from {module} import {function}\n\n\ndef model(dbt, session):\n{refs}    return {function}(\n{listed}    )\n"
    )


def column_types(connection: Connection, table: str) -> dict[str, str]:
    relation = connection.sql(f"from {table}")
    return dict(zip(relation.columns, map(str, relation.types), strict=True))


def no_rows(connection: Connection, table: str) -> str:
    """A SELECT with the table's columns."""
    columns = (f"    null::{kind} as {identifier(name)}" for name, kind in column_types(connection, table).items())
    return "select\n" + ",\n".join(columns) + "\nwhere false\n"
