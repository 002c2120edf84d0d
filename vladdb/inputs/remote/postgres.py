"""Streams a table or query from PostgreSQL."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from vladdb.connections.postgres import rows, session
from vladdb.inputs.remote.fetching import WIDEST_DECIMAL, Remote, write_batches
from vladdb.inputs.remote.selection import Selection
from vladdb.text import identifier

_TABLES = """
select nullif(table_schema::text, current_schema::text), table_name::text
from information_schema.tables where table_schema not in ('pg_catalog', 'information_schema')
"""
_NO_NUMBERS = "('NaN', 'Infinity', '-Infinity')"


@contextmanager
def opened(asked: Selection) -> Iterator[Remote]:
    with session(asked.where, asked.url) as cursor:
        with asked.describing():
            cursor.execute("set transaction read only")
            if not asked.query and rows(cursor, "select to_regclass($1) is null", asked.rows) == [(True,)]:
                raise asked.missing(rows(cursor, _TABLES))
            # Nothing runs yet, so the account needs no right to the columns that are not used.
            described = cursor.adbc_execute_schema(f"select * from {asked.rows}")

        def save(names: list[str], path: Path) -> None:
            values, types = zip(*(_readable(described.field(name)) for name in names), strict=True)
            picked = ", ".join(f"{value} as {identifier(name)}" for value, name in zip(values, names, strict=True))
            with asked.describing():
                cursor.execute(f"select {picked} from {asked.rows}")
            write_batches(pa.schema(zip(names, types, strict=True)), cursor.fetch_record_batch(), path)

        yield Remote(described.names, save, asked.url)


def _readable(field: pa.Field) -> tuple[str, pa.DataType]:
    """A column's SQL, and its type in the copy. The driver hands on decimals as text, and rarer types as bytes."""
    name, kind = identifier(field.name), field.metadata[b"POSTGRESQL:type"]
    if kind in (b"numeric", b"money"):
        modifier = int(field.metadata.get(b"POSTGRESQL:typmod", -1)) - 4
        digits, scale = modifier >> 16, modifier & 0xFFFF
        digits, scale = (
            (digits, scale) if 0 <= scale <= digits <= 38 else (WIDEST_DECIMAL.precision, WIDEST_DECIMAL.scale)
        )
        value = f"{name}::numeric({digits}, {scale})::text"
        return f"case when {name}::text not in {_NO_NUMBERS} then {value} end", pa.decimal128(digits, scale)
    if pa.types.is_list(field.type):
        return (f"{name}::text[]", pa.list_(pa.string())) if _is_odd(field.type.value_field) else (name, field.type)
    return (f"{name}::text", pa.string()) if _is_odd(field) else (name, field.type)


def _is_odd(field: pa.Field) -> bool:
    """As text, char(n) loses the padding that PostgreSQL ignores and DuckDB would not."""
    is_padded = field.metadata[b"POSTGRESQL:type"] == b"bpchar"
    return is_padded or isinstance(field.type, pa.BaseExtensionType) or pa.types.is_interval(field.type)
