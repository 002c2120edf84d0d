"""The drivers of databases that no test can start, against stand-ins that answer as their documentation says."""

import sys
from datetime import UTC, datetime
from decimal import Decimal
from types import SimpleNamespace
from unittest.mock import MagicMock

import pyarrow as pa
import pytest

from vladdb.definitions.sources import Source
from vladdb.errors import VladdbError
from vladdb.inputs.remote import databases, drivers, expressions
from vladdb.inputs.remote.fetching import fetch

NEVER = datetime(9999, 12, 31)
LONG = 9_223_372_036_854_775_801


def fetched(url, connect, tmp_path):
    """The rows, the settings that the driver was given, and the first word of each statement that it ran."""
    import pyarrow.parquet as pq

    opener = databases.opened("inputs.episodes", Source(url=url, query="select 1"), tmp_path)
    fetch(opener, lambda name: True, "episodes", tmp_path / "copy.parquet")
    ran = [call.args[0].split()[0] for call in connect.return_value.cursor.return_value.execute.call_args_list]
    return pq.read_table(tmp_path / "copy.parquet").to_pylist(), connect.call_args.kwargs, ran


def test_oracle_keeps_a_plain_number_whole(monkeypatch, tmp_path):
    oracledb = pytest.importorskip("oracledb")
    monkeypatch.setattr(oracledb, "connect", connect := MagicMock())
    cursor = connect.return_value.cursor.return_value
    described = [("RISK", oracledb.DB_TYPE_NUMBER), ("ID", oracledb.DB_TYPE_NUMBER), ("DAY", oracledb.DB_TYPE_DATE)]
    cursor.description = [MagicMock(type_code=kind, precision=0, scale=-127) for _, kind in described]
    for column, (name, _) in zip(cursor.description, described, strict=True):
        column.__getitem__.return_value = name
    cursor.fetchmany.side_effect = [[], [(Decimal("0.37"), Decimal(LONG), NEVER), (None, Decimal("1E+3"), None)], []]
    found, settings, ran = fetched("oracle://a%40b:c+d@127.0.0.1:1/pas", connect, tmp_path)
    assert found == [{"RISK": Decimal("0.37"), "ID": LONG, "DAY": NEVER}, {"RISK": None, "ID": 1000, "DAY": None}]
    assert settings == {"user": "a@b", "password": "c+d", "host": "127.0.0.1", "port": 1, "service_name": "pas"}
    assert (ran, cursor.execute.call_args.kwargs["fetch_decimals"]) == (["set", "select", "select"], True)


def test_oracle_is_asked_for_a_zoned_timestamp_in_utc(monkeypatch):
    oracledb = pytest.importorskip("oracledb")
    monkeypatch.setattr(oracledb, "connect", connect := MagicMock())
    cursor = connect.return_value.cursor.return_value
    cursor.description = [MagicMock(type_code=oracledb.DB_TYPE_TIMESTAMP_TZ)]
    cursor.description[0].__getitem__.return_value = "LEFT"
    cursor.fetchmany.side_effect = [[(datetime(2020, 6, 30, 23, 30),)], []]
    with drivers.oracle("oracle://127.0.0.1/pas") as ask:
        (batch,) = ask("select * from stays")[1]
    assert cursor.execute.call_args.args[0].startswith('select sys_extract_utc("LEFT") as "LEFT" from (select *')
    assert batch.to_pylist() == [{"LEFT": datetime(2020, 6, 30, 23, 30, tzinfo=UTC)}]


def test_mysql_options_have_their_types():
    url = "mysql://me:1234@127.0.0.1/pas?ssl_disabled=false&connect_timeout=5&ssl_verify_cert=True"
    assert drivers._typed_options(url) == {
        **{"user": "me", "password": "1234", "host": "127.0.0.1", "database": "pas"},
        **{"ssl_disabled": False, "connect_timeout": 5, "ssl_verify_cert": True},
    }
    with pytest.raises(ValueError, match="ssl_disabled must be true or false"):
        drivers._typed_options(url.replace("false", "never"))


@pytest.mark.parametrize("query", ["-- Stays\nWITH s AS (select 1) select * from s", "select * from s order  by 1"])
def test_sql_server_gets_a_query_that_it_would_refuse_in_brackets_as_it_is(monkeypatch, tmp_path, query):
    monkeypatch.setitem(sys.modules, "arrow_odbc", module := MagicMock())
    batch = pa.record_batch({"id": ["1"], "unused": ["x"]})
    read = module.connect.return_value.read_arrow_batches
    read.side_effect = lambda _, map_schema, **__: map_schema(batch.schema) and [batch]
    opener = databases.opened("inputs.episodes", Source(url="mssql://127.0.0.1/pas", query=query), tmp_path)
    assert fetch(opener, "id".__eq__, "episodes", tmp_path / "copy.parquet") == (["id", "unused"], ["id"])
    assert [call.args[0] for call in read.call_args_list] == [query]


def test_snowflake_only_selects_and_its_batches_may_differ_in_width(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "snowflake", module := MagicMock())
    cursor = module.connector.connect.return_value.cursor.return_value
    cursor.description = [SimpleNamespace(name="ID", type_code=0, scale=0)]
    batches = [pa.table({"ID": pa.array([1], pa.int8())}), pa.table({"ID": [LONG, None]})]
    cursor.fetch_arrow_batches.side_effect = [iter([]), iter(batches)]
    found, settings, ran = fetched("snowflake://me:pw@account/db/pas?role=reader", module.connector.connect, tmp_path)
    assert ([row["ID"] for row in found], ran) == ([1, LONG, None], ["select", "select"])
    assert settings.items() >= {"account": "account", "schema": "pas", "role": "reader"}.items()


def test_databricks_only_selects(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "databricks", module := MagicMock())
    monkeypatch.setenv("DATABRICKS_TOKEN", "dummy")
    table = pa.table({"id": [LONG, None]})
    module.sql.connect.return_value.cursor.return_value.fetchmany_arrow.side_effect = [table[:0], table, table[:0]]
    found, settings, ran = fetched("databricks://127.0.0.1/main?http_path=/sql/1", module.sql.connect, tmp_path)
    assert (found, ran) == (table.to_pylist(), ["select", "select"])
    assert settings == {
        "server_hostname": "127.0.0.1",
        "http_path": "/sql/1",
        "access_token": "dummy",
        "catalog": "main",
    }


@pytest.mark.parametrize(
    ("url", "keys"),
    [
        (
            "mssql://a%40b:c+d%7D;@db:1444/pas?driver=A+B",
            "driver={A B};uid=a@b;server=db,1444;database=pas;pwd={c+d}};}",
        ),
        ("mssql://db/pas", "trusted_connection=yes;driver={ODBC Driver 18 for SQL Server};server=db;database=pas"),
        ("mssql://me@db%5Cpas2/pas?driver=A", "driver={A};uid=me;server=db\\pas2;database=pas"),
        ("odbc://me@warehouse", "dsn=warehouse;uid=me"),
    ],
)
def test_a_url_becomes_an_odbc_connection_string(url, keys):
    assert drivers._connection_string(url) == keys


def test_an_ibis_table_whose_backend_changes_values_is_refused(tmp_path):
    table = MagicMock()
    table.select.return_value.get_backend.return_value.name = "mssql"
    with pytest.raises(VladdbError, match="as it is stored"):
        expressions.remote(table).save(["died"], tmp_path / "copy.parquet")
