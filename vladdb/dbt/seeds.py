"""Tables as dbt seeds, with their types stated and their text unchanged."""

import io
from urllib.parse import quote

from vladdb.dbt.models import column_types, node
from vladdb.engine.database import Connection
from vladdb.text import identifier, spreadsheet_safe, write_csv


def seed(connection: Connection, table: str) -> tuple[str, dict[str, object]]:
    """The CSV and its properties. Text that dbt or a spreadsheet would misread is encoded, until loaded."""
    types = column_types(connection, table)
    # A struct or a list goes as DuckDB's own text for it, which DuckDB reads back.
    columns = [identifier(name) + "::varchar" * kind.endswith((")", "]")) for name, kind in types.items()]
    rows = connection.execute(f"select {', '.join(columns)} from {table}").fetchall()
    marked = [identifier(name) for at, name in enumerate(types) if any(_mark(row[at]) != row[at] for row in rows)]
    unmark = [f"update {{{{ this }}}} set {name} = url_decode({name}[2:]) where {name}[1] = ''''" for name in marked]
    text = io.StringIO()
    write_csv(text, list(types), ([_mark(value) for value in row] for row in rows))
    return text.getvalue(), {"name": node(table), "config": {"column_types": types, "post_hook": unmark}}


def _mark(value: object) -> object:
    if not isinstance(value, str):
        return value
    misread = value.strip().lower() in ("", "null") or "\r" in value or spreadsheet_safe(value) != value
    return "'" + quote(value, safe=" ") if misread or value.startswith("'") else value
