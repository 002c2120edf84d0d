"""Reads a database through its own driver. Each gives a function from a query to its rows, and writes nothing.

Numbers come as Arrow's, or as text that is then cast, so that none passes through a float. Times are in microseconds,
since 9999-12-31 overflows in nanoseconds.
"""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, count, islice, takewhile
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import TypeAdapter, ValidationError

from vladdb.connections import urls
from vladdb.inputs.remote.fetching import WIDEST_DECIMAL
from vladdb.text import identifier

Rows = tuple[pa.Schema, Iterator[pa.RecordBatch]]
Ask = Callable[[str], Rows]
_ROWS_AT_ONCE = 20_000
_UTC = pa.timestamp("us", "UTC")
LONGEST_TEXT = 16_000  # ODBC needs a bound for a column that has none. A longer value stops the build.
_MYSQL_FLAG = re.compile(r"ssl_(disabled|verify_\w+)|autocommit|local_infile|use_unicode|binary_prefix|defer_connect")
_MYSQL_NUMBER = re.compile(r"port|\w+_timeout|max_allowed_packet|client_flag")


@contextmanager
def mysql(url: str) -> Iterator[Ask]:
    """The server sends every value as text. That is kept for a ZEROFILL column, whose zeros are part of a code."""
    import pymysql
    from pymysql.constants import FIELD_TYPE, FLAG

    whole = (FIELD_TYPE.TINY, FIELD_TYPE.SHORT, FIELD_TYPE.INT24, FIELD_TYPE.LONG, FIELD_TYPE.LONGLONG, FIELD_TYPE.YEAR)
    types = {
        FIELD_TYPE.DOUBLE: pa.float64(),
        FIELD_TYPE.BIT: pa.uint64(),
        FIELD_TYPE.DATE: pa.date32(),
        FIELD_TYPE.DATETIME: pa.timestamp("us"),
        FIELD_TYPE.TIMESTAMP: _UTC,
    }

    def kind(field: Any) -> pa.DataType:
        if field.flags & FLAG.ZEROFILL and field.type_code != FIELD_TYPE.YEAR:
            return pa.string()
        if field.type_code in whole:
            return pa.uint64() if field.flags & FLAG.UNSIGNED else pa.int64()
        if field.type_code == FIELD_TYPE.NEWDECIMAL:
            return _decimal(field.scale)
        return (
            pa.bool_()
            if (field.type_code, field.length) == (FIELD_TYPE.BIT, 1)
            else types.get(field.type_code, pa.string())
        )

    def ask(query: str) -> Rows:
        cursor = connection.cursor(pymysql.cursors.SSCursor)  # It streams.
        cursor.execute(f"select * from ({query}) described limit 0")
        # The text of a FLOAT has only six digits, and that of a DOUBLE all.
        columns = {identifier(field.name, "`"): field.type_code == FIELD_TYPE.FLOAT for field in cursor._result.fields}
        cursor.fetchall()
        widened = ", ".join(f"{name} + 0e0 as {name}" if is_float else name for name, is_float in columns.items())
        cursor.execute(f"select {widened} from ({query}) widened" if any(columns.values()) else query)
        return _from_rows(cursor, [kind(field) for field in cursor._result.fields])

    def dated(text: str) -> str | None:
        return None if text.startswith("0000-00-00") else text

    decoders = dict.fromkeys((FIELD_TYPE.DATE, FIELD_TYPE.DATETIME, FIELD_TYPE.TIMESTAMP), dated)
    conversions = pymysql.converters.encoders | decoders | {FIELD_TYPE.BIT: lambda bits: str(int.from_bytes(bits))}
    with closing(pymysql.connect(**_typed_options(url), conv=conversions)) as connection:
        for statement in ("set time_zone = '+00:00'", "start transaction read only"):
            connection.cursor().execute(statement)
        yield ask


def _typed_options(url: str) -> dict[str, Any]:
    """PyMySQL takes any text for true, so that ssl_disabled=false would turn TLS off."""
    settings = urls.settings(url)
    for name, value in settings.items():
        kind = bool if _MYSQL_FLAG.fullmatch(name) else int if _MYSQL_NUMBER.fullmatch(name) else str
        try:
            settings[name] = TypeAdapter(kind).validate_python(value)
        except ValidationError:
            raise ValueError(f"its option {name} must be {'true or false' if kind is bool else 'a number'}") from None
    return settings


@contextmanager
def odbc(url: str) -> Iterator[Ask]:
    """Each option of the URL is a key of the connection string. With no `driver`, the host names a data source."""
    try:
        import arrow_odbc
    except OSError as error:  # It links to the system's driver manager.
        raise ImportError from error

    def ask(query: str) -> Rows:
        stated: list[pa.Field] = []

        def as_fetched(schema: pa.Schema) -> pa.Schema:
            """A driver's own conversion can lose a bit, the zeros of a code, or decimals that it did not foresee."""
            stated.extend(schema)
            return pa.schema((field.name, _fetched_as(field.type)) for field in schema)

        batches = iter(
            connection.read_arrow_batches(
                query,
                max_bytes_per_batch=1 << 26,
                max_text_size=LONGEST_TEXT,
                max_binary_size=LONGEST_TEXT,
                map_schema=as_fetched,
                payload_text_encoding=arrow_odbc.TextEncoding.UTF16,  # The other depends on the locale.
            )
        )
        first = list(islice(batches, 1))
        schema = pa.schema(
            (field.name, pa.string() if first and _has_zeros(first[0][place], field.type) else _widened(field.type))
            for place, field in enumerate(stated)
        )
        return schema, (_typed(batch.columns, schema) for batch in chain(first, batches))

    # With no commit, whatever a query might change is rolled back.
    connection = arrow_odbc.connect(_connection_string(url), autocommit=False)
    try:
        yield ask
    finally:
        connection.rollback()


def _connection_string(url: str) -> str:
    keys = {key.lower(): value for key, value in urls.settings(url, user="uid", host="server").items()}
    keys |= {"pwd": keys.pop("password")} if "password" in keys else {}
    if urls.scheme(url) == "mssql":
        keys = {"driver": "ODBC Driver 18 for SQL Server"} | keys
        # A port overrides a named instance, as in host\instance, so one is added only if the URL has it.
        keys["server"] = keys.get("server", "localhost") + (f",{keys.pop('port')}" if "port" in keys else "")
        keys = keys if "uid" in keys or "authentication" in keys else {"trusted_connection": "yes"} | keys
        keys["driver"] = keys["driver"].replace("+", " ")
    elif "driver" not in keys and "server" in keys:
        keys = {"dsn": keys.pop("server")} | keys

    def braced(key: str, value: str) -> str:
        """Some drivers take braces for part of a user's name, and read a + in a password without them as a space."""
        return "{" + value.replace("}", "}}") + "}" if key in ("driver", "pwd") or set(value) & set("{};") else value

    return ";".join(f"{key}={braced(key, str(value))}" for key, value in keys.items())


@contextmanager
def oracle(url: str) -> Iterator[Ask]:
    import oracledb

    def kind(column: Any) -> pa.DataType:
        if column.type_code is oracledb.DB_TYPE_NUMBER:  # A plain NUMBER has no precision, and a scale of -127 or 0.
            return _decimal(column.scale) if column.precision and column.scale >= 0 else WIDEST_DECIMAL
        if column.type_code in (oracledb.DB_TYPE_BINARY_FLOAT, oracledb.DB_TYPE_BINARY_DOUBLE):
            return pa.float64()
        if column.type_code == oracledb.DATETIME:
            return pa.timestamp("us")
        return pa.bool_() if column.type_code is oracledb.DB_TYPE_BOOLEAN else pa.string()

    def ask(query: str) -> Rows:
        """The driver drops a timestamp's zone, so such a column is asked for in UTC."""
        cursor = connection.cursor()
        cursor.arraysize = _ROWS_AT_ONCE
        cursor.parse(query)
        with_zones = (oracledb.DB_TYPE_TIMESTAMP_TZ, oracledb.DB_TYPE_TIMESTAMP_LTZ)
        zoned = {identifier(column[0]): column.type_code in with_zones for column in cursor.description}
        types = [_UTC if column.type_code in with_zones else kind(column) for column in cursor.description]
        if any(zoned.values()):
            listed = (f"sys_extract_utc({name}) as {name}" if is_zoned else name for name, is_zoned in zoned.items())
            query = f"select {', '.join(listed)} from ({query}) zoned"
        cursor.execute(query, fetch_decimals=True, fetch_lobs=False)
        return _from_rows(cursor, types)

    settings = urls.settings(url, path=["service_name"])
    with closing(oracledb.connect(**({"host": "localhost"} | settings))) as connection:
        connection.cursor().execute("set transaction read only")
        yield ask


@contextmanager
def snowflake(url: str) -> Iterator[Ask]:
    """Each batch comes in the narrowest types that hold it."""
    from snowflake import connector

    def ask(query: str) -> Rows:
        cursor = connection.cursor()
        cursor.execute(query)
        tables = cursor.fetch_arrow_batches(force_microsecond_precision=True)
        if (first := next(tables, None)) is None:
            return pa.schema((column.name, pa.string()) for column in cursor.description), iter(())
        schema = pa.schema(
            (field.name, field.type if column.scale is None or column.type_code else _decimal(column.scale))
            for field, column in zip(first.schema, cursor.description, strict=True)
        )
        batches = (batch for table in chain([first], tables) for batch in table.to_batches())
        return schema, (_typed(batch.columns, schema) for batch in batches)

    settings = urls.settings(url, host="account", path=["database", "schema"])
    with closing(connector.connect(**settings, arrow_number_to_decimal=True)) as connection:
        yield ask


@contextmanager
def databricks(url: str) -> Iterator[Ask]:
    from databricks import sql

    def ask(query: str) -> Rows:
        cursor = connection.cursor()
        cursor.execute(query)
        first = cursor.fetchmany_arrow(_ROWS_AT_ONCE)
        tables = takewhile(len, chain([first], (cursor.fetchmany_arrow(_ROWS_AT_ONCE) for _ in count())))
        return first.schema, (batch for table in tables for batch in table.to_batches())

    variables = {"server_hostname": "SERVER_HOSTNAME", "http_path": "HTTP_PATH", "access_token": "TOKEN"}
    settings = {key: os.environ.get(f"DATABRICKS_{name}") for key, name in variables.items()}
    settings |= urls.settings(url, host="server_hostname", path=["catalog", "schema"])
    with closing(sql.connect(**settings)) as connection:
        yield ask


# By scheme, with the quotes that its names may take.
DRIVERS = {
    "mysql": (mysql, "`"),
    "mssql": (odbc, '"'),
    "odbc": (odbc, '"`'),
    "oracle": (oracle, '"'),
    "snowflake": (snowflake, '"'),
    "databricks": (databricks, "`"),
}


def _decimal(scale: int) -> pa.DataType:
    return pa.decimal128(38, min(scale, WIDEST_DECIMAL.scale))


def _fetched_as(kind: pa.DataType) -> pa.DataType:
    is_exact = pa.types.is_integer(kind) or pa.types.is_decimal(kind) or pa.types.is_boolean(kind)
    return pa.string() if is_exact else _widened(kind)


def _widened(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_decimal(kind):
        return WIDEST_DECIMAL if kind.scale else _decimal(0)
    return pa.timestamp("us") if pa.types.is_timestamp(kind) else kind


def _has_zeros(column: pa.Array, kind: pa.DataType) -> bool:
    """Whether whole numbers are written with leading zeros."""
    is_whole = pa.types.is_integer(kind) and pa.types.is_string(column.type)
    return is_whole and bool(pc.any(pc.match_substring_regex(column, "^0[0-9]")).as_py())


def _from_rows(cursor: Any, types: Sequence[pa.DataType]) -> Rows:
    schema = pa.schema(zip((column[0] for column in cursor.description), types, strict=True))

    def batches() -> Iterator[pa.RecordBatch]:
        while rows := cursor.fetchmany(_ROWS_AT_ONCE):
            yield _typed([pa.array(column) for column in zip(*rows, strict=True)], schema)

    return schema, batches()


def _typed(columns: Sequence[pa.Array], schema: pa.Schema) -> pa.RecordBatch:
    """A cast that would lose anything fails, but for decimals past the fifteenth."""

    def cast(column: pa.Array, kind: pa.DataType) -> pa.Array:
        if pa.types.is_decimal(kind) and not pa.types.is_integer(column.type):
            column = pc.round(column.cast(pa.string()).cast(pa.decimal256(76, 42)), WIDEST_DECIMAL.scale)
        elif pa.types.is_timestamp(kind) and pa.types.is_string(column.type):
            column = column.cast(pa.timestamp("us"))
        elif pa.types.is_boolean(kind) and pa.types.is_string(column.type):
            column = pc.replace_substring(pc.replace_substring_regex(column, r"^\x00?$", "0"), "\1", "1")  # Or bytes.
        elif _has_zeros(column, kind):
            raise ValueError("its numbers have leading zeros only in later rows. Select it as text")
        return column.cast(kind)

    def named(column: pa.Array, field: pa.Field) -> pa.Array:
        try:
            return cast(column, field.type)
        except ValueError as error:
            is_binary = pa.types.is_binary(column.type)
            cause = "it holds bytes that are no text. Select it as hexadecimal text" if is_binary else error
            raise ValueError(f'column "{field.name}": {cause}') from None

    return pa.record_batch(
        list(map(named, columns, schema)), schema=pa.schema(zip(schema.names, schema.types, strict=True))
    )
