"""The text of dbt models and tests, made from steps."""

import json
import re
from collections.abc import Iterable, Sequence

from vladdb.engine.database import Connection
from vladdb.engine.parsing import renamed
from vladdb.engine.planning import select
from vladdb.engine.steps import Step
from vladdb.text import identifier


def node(table: str) -> str:
    """A table's name in dbt, where the host's models share one namespace with ours."""
    return f"vladdb_{table}"


def ref(table: str) -> str:
    return f"{{{{ ref('{node(table)}') }}}}"


def verbatim(text: str) -> str:
    """Text that Jinja leaves as it is."""
    return re.sub(r"\{(?=[{%#])", "{{ '{' }}", text)


def as_yaml(**properties: object) -> str:
    """JSON is YAML too."""
    return json.dumps({"version": 2, **properties}, indent=2, ensure_ascii=False) + "\n"


def from_step(step: Step, after: Sequence[str]) -> tuple[str, str]:
    """A file's name and text. `after` holds tables that the step must wait for, though it does not read them."""
    if isinstance(step.source, str):
        waits = "".join(f"-- depends_on: {ref(table)}\n" for table in after)
        kept_as = "{{ config(materialized='view') }}\n" if step.kept_as == "view" else ""
        return f"{node(step.name)}.sql", kept_as + waits + with_refs(select(step))
    arguments = [f"{table}.to_arrow_table()" for table in step.reads]
    text = python_model(step.source.__module__, step.source.__name__, [*step.reads, *after], arguments)
    return f"{node(step.name)}.py", text


def with_refs(query: str) -> str:
    return renamed(query, ref, verbatim)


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
