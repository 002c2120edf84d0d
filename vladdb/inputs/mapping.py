"""Runs users' mapping SQL over their [sources], in a schema of its own."""

import re
from collections.abc import Set

import duckdb

from vladdb.definitions.fields import column_key
from vladdb.definitions.schema import Source
from vladdb.errors import VladdbError
from vladdb.inputs.catalog import SCHEMA, Catalog, is_database, typed_columns
from vladdb.inputs.files import find_files
from vladdb.inputs.problems import brief
from vladdb.inputs.table import Column, Table
from vladdb.text import identifier, literal

_TOKEN = re.compile(r"""--[^\n]*|/\*.*?\*/|'[^']*'|"([^"]+)"|([^\W\d]\w*)""", re.DOTALL)


def is_mapping(source: Source) -> bool:
    return source.path.lower().endswith(".sql")


def read_query(catalog: Catalog, key: str, source: Source) -> str:
    path, *others = find_files(catalog.folder, key, source.path)
    if others:
        raise VladdbError(f'vladdb.toml: {key}: "{source.path}" matches several queries. Name one.')
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeError:
        raise VladdbError(f"{source.path}: is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise VladdbError(f"{source.path}: cannot be read: {error.strerror}. Check that you may open it.") from None


def names_in(query: str) -> set[str]:
    return {(quoted or bare).lower() for quoted, bare in _TOKEN.findall(query) if quoted or bare}


def create_source(catalog: Catalog, name: str, source: Source, mentioned: Set[str], expected: Set[str]) -> list[str]:
    """Make a source available under its name, and list the tables that it offers."""
    offered = []
    if not source.table and is_database(path := catalog.folder / source.path):
        inside = catalog.attach(path, name)
        offered = [f"{name}.{table}" for table in inside]
        if len(inside) != 1 and name.lower() not in map(str.lower, inside):
            return offered
    tables = catalog.tables(f"sources.{name}", source, expected | set(map(column_key, mentioned)))
    columns = {key: column for table in tables for key, column in table.columns.items()}
    # A name with a space is offered with an underscore, unless the query quotes it as it is.
    aliases = {key: column.name if column.name.lower() in mentioned else key for key, column in columns.items()}
    selects = [
        "select "
        + ", ".join(f"{_value(table, key, columns[key])} as {identifier(alias)}" for key, alias in aliases.items())
        + f" from {table.rows}"
        for table in tables
    ]
    try:
        catalog.connection.execute(f"create view {SCHEMA}.{identifier(name)} as {' union all '.join(selects)}")
    except duckdb.Error as error:
        raise VladdbError(f"vladdb.toml: sources.{name}: {brief(error)} Check its name and its files.") from None
    return [name, *offered]


def _value(table: Table, key: str, elsewhere: Column) -> str:
    """A column that is missing or repeated is an error only if the query uses it."""
    if fault := table.fault(key):
        return f"error({literal(fault)})::{elsewhere.type}"
    column = table.columns[key]
    return f"as_name({column.sql})" if table.is_text else column.sql


def mapped_table(catalog: Catalog, key: str, source: Source, query: str, offered: list[str]) -> Table:
    connection = catalog.connection
    view = f"{SCHEMA}.{identifier(key)}"
    try:
        statements = connection.extract_statements(query)
        if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
            raise VladdbError(f"{source.path}: must hold one SELECT and nothing else. Put earlier steps in a WITH.")
        connection.execute(f"set search_path = '{SCHEMA}'")
        try:
            connection.execute(f"describe {statements[0].query}").fetchall()
            columns = typed_columns(connection.sql(query))
            connection.execute(f"create view {view} as {statements[0].query}")
        finally:
            connection.execute("reset search_path")
    except duckdb.Error as error:
        line = re.search(r"^LINE (\d+):", str(error), re.MULTILINE)
        said, remedy = brief(error), "Mend the query."
        if re.match("Table with name|No files found", said):
            said = re.sub(r" Did you mean.*", "", said)
            remedy = f"The [sources] of vladdb.toml offer: {', '.join(offered[:30]) or 'nothing'}."
        elif "VARCHAR" in said:
            remedy = "The columns of a CSV source are text: compare them with text, or use try_cast."
        raise VladdbError(f"{source.path}: {f'line {line[1]}: ' if line else ''}{said} {remedy}") from None
    return Table(source.path, key, source, view, columns)


def with_settings_of(sources: dict[str, Source], source: Source, query: str) -> Source:
    """Text passes through a query unparsed, so the query inherits the formats on which its sources agree."""
    used = [other for name, other in sources.items() if name.lower() in names_in(query)]
    inherited = {}
    for setting in ("date_format", "decimal"):
        values = {getattr(other, setting) for other in used} - {None}
        if getattr(source, setting) is None and len(values) == 1:
            inherited[setting] = values.pop()
    return source.model_copy(update=inherited)
