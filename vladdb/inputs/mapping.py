"""Runs users' mapping SQL over their [sources], in a schema of its own."""

import re
from collections.abc import Callable, Mapping, Set
from functools import partial
from pathlib import Path

import duckdb

from vladdb.definitions.fields import column_key
from vladdb.definitions.sources import Source
from vladdb.errors import VladdbError
from vladdb.inputs.catalog import SCHEMA, Catalog, damaged, is_database, typed_columns
from vladdb.inputs.files.paths import find_files
from vladdb.inputs.problems import brief
from vladdb.inputs.query import Query
from vladdb.inputs.table import Column, Table
from vladdb.inputs.values.readers import Cell
from vladdb.text import identifier, literal

_TOKEN = re.compile(r"""--[^\n]*|/\*.*?\*/|'[^']*'|"([^"]+)"|([^\W\d]\w*)""", re.DOTALL)


# The tables that the sources offer: for each one's name in a query, its full name in SQL.
Offered = dict[str, str]


def is_mapping(source: Source) -> bool:
    return any(path.lower().endswith(".sql") for path in source.paths)


def read_query(folder: Path, key: str, source: Source) -> str:
    path, *others = find_files(folder, key, source.paths[0])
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


def create_source(catalog: Catalog, name: str, source: Source, queries: list[Query], expected: Set[str]) -> Offered:
    """Make a source available under its name."""
    mentioned = names_in("\n".join(query.text for query in queries))
    offered = {}
    key = f"sources.{name}"
    if not source.table and key not in catalog.handed and is_database(path := catalog.folder / source.path):
        inside = catalog.attach(path, name)
        offered = {f"{name}.{table}": catalog.in_database(path, table) for table in inside}
        if len(inside) != 1 and name.lower() not in map(str.lower, inside):
            return offered
    is_used = partial(_is_used, name, queries)
    tables = catalog.tables(key, source, expected | set(map(column_key, mentioned)), is_used)
    columns = {key: column for table in tables for key, column in table.columns.items()}
    # A name with a space is offered with an underscore, unless the query quotes it as it is.
    aliases = {key: column.name if column.name.lower() in mentioned else key for key, column in columns.items()}
    uneven = {key: alias for key, alias in aliases.items() if any(key not in table.columns for table in tables)}
    optional = {key for key, alias in uneven.items() if any(query.picks_by_pattern(alias) for query in queries)}

    def select(table: Table) -> str:
        whole = _whole_numbers(catalog, table, is_used)
        picked = [
            f"{_value(table, key, columns[key], key in optional, whole)} as {identifier(aliases[key])}"
            for key in aliases
        ]
        return f"select {', '.join(picked)} from {table.rows}"

    view = f"{SCHEMA}.{identifier(name)}"
    try:
        catalog.connection.execute(f"create view {view} as {' union all '.join(map(select, tables))}")
    except duckdb.Error as error:
        raise VladdbError(f"vladdb.toml: sources.{name}: {brief(error)} Check its name and its files.") from None
    return {name: view, **offered}


def _is_used(source: str, queries: list[Query], column: str) -> bool:
    spellings = {column, column_key(column)}
    return any(
        not names.isdisjoint(map(str.lower, spellings))
        or query.uses_unnamed_columns(source)
        or any(map(query.picks_by_pattern, spellings))
        for query in queries
        if source.lower() in (names := names_in(query.text))
    )


def _value(table: Table, key: str, elsewhere: Column, optional: bool, whole: Set[str]) -> str:
    """A column that is missing or repeated is an error only if the query uses it. An optional one may be missing."""
    if optional and key not in table.columns:
        return f"null::{elsewhere.type}"
    if fault := table.fault(key):
        return f"error({literal(fault)})::{elsewhere.type}"
    column = table.columns[key]
    if key in whole:
        return f"try_cast({column.sql} as bigint)"
    return f"as_name({column.sql})" if column.type == "VARCHAR" else column.sql


def _whole_numbers(catalog: Catalog, table: Table, is_used: Callable[[str], bool]) -> set[str]:
    """The columns of fractions that hold only whole numbers. As text, a code of 51 would otherwise be 51.0."""
    cells = {key: Cell(column.sql, column.type) for key, column in table.columns.items()}
    fractions = {key: cell.sql for key, cell in cells.items() if cell.is_fraction and is_used(table.columns[key].name)}
    if not fractions:
        return set()
    test = "bool_and(isnan({0}) or {0} = coalesce(try_cast({0} as bigint), 0))"
    tests = ", ".join(map(test.format, fractions.values()))
    try:
        (found,) = catalog.connection.execute(f"select {tests} from {table.rows}").fetchall()
    except duckdb.Error as error:
        raise damaged(table.file, error) from None
    return {key for key, is_whole in zip(fractions, found, strict=True) if is_whole is not False}


def mapped_table(catalog: Catalog, key: str, source: Source, mapping: Query, offered: Offered) -> Table:
    connection = catalog.connection
    view = f"{SCHEMA}.{identifier(key)}"
    try:
        query = mapping.anchored(catalog.folder)
        catalog.paths += mapping.paths(catalog.folder)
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
            remedy = f"The [sources] of vladdb.toml offer: {', '.join(list(offered)[:30]) or 'nothing'}."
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


def source_counts(queries: Mapping[str, Query], offered: Offered) -> str:
    """A SELECT of each input's sources with their rows. A source that serves two inputs is counted once."""
    selects = ["select null::varchar as input, null::varchar as source, null::bigint as source_rows where false"]
    for source, table in offered.items():
        if inputs := [literal(name) for name, query in queries.items() if source.lower() in query.tables]:
            selects.append(f"select unnest([{', '.join(inputs)}]), {literal(source)}, count(*) from {table}")
    return " union all ".join(selects)
