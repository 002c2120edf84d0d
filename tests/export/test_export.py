"""vladdb export, to DuckDB and to a real PostgreSQL."""

import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import duckdb
import pytest
from helpers import rows, run
from server_helpers import PASSWORD, ask, connect, postgres_server

import vladdb
from vladdb.engine.catalogue import result_tables
from vladdb.export.tables import MARK
from vladdb.text import identifier

pytestmark = pytest.mark.slow

TEXT = '=1+1\'); drop table "x"; -- $1 %s \\N é\n'
LAST = list(result_tables())[-1]
KILLED_HALF_WAY = """
import os
from vladdb.cli import main
from vladdb.export.tables import Exported

commenting = Exported.commenting
Exported.commenting = lambda table, at: os.kill(os.getpid(), 9) if table.name == "alerts" else commenting(table, at)
main()
"""


@pytest.fixture(scope="module")
def postgres():
    with postgres_server() as url:
        yield url


@pytest.fixture(params=["duckdb", "postgres"])
def url(request, tmp_path):
    if request.param == "duckdb":
        return f"duckdb:///{tmp_path / 'main.duckdb'}"
    return request.getfixturevalue("postgres")


@pytest.fixture(scope="module")
def later(rebuilt, tmp_path_factory):
    """Other results: every second row is gone, and there is a new column."""
    folder = shutil.copytree(rebuilt.folder, tmp_path_factory.mktemp("later") / rebuilt.folder.name)
    with duckdb.connect(folder / "build" / "results.duckdb") as connection:
        for name in result_tables():
            connection.execute(f"delete from {name} where rowid % 2 = 1")
        connection.execute("alter table units add remark varchar")
        connection.execute("update units set remark = ?", [TEXT])
    return vladdb.open(folder)


def query(url, *statements):
    if not url.startswith("duckdb"):
        return ask(url, *statements)
    with duckdb.connect(url.removeprefix("duckdb:///")) as connection:
        return [connection.execute(statement).fetchall() for statement in statements][-1]


def holds(url, schema, results):
    """Whether every table has just the rows of these results."""
    with connect(url) if url.startswith("post") else duckdb.connect(url.removeprefix("duckdb:///")) as connection:
        for name in results.tables:
            columns = ", ".join(map(identifier, results.sql(f"from {name} limit 0").column_names))
            with connection.cursor() as cursor:
                cursor.execute(f"select {columns} from {identifier(schema)}.{name}")
                if sorted(map(repr, cursor.fetchall())) != sorted(map(repr, rows(results, f"from {name}"))):
                    return False
    return True


def start(url, results, schema, program=("-m", "vladdb")):
    return subprocess.Popen([sys.executable, *program, "export", url, results.folder, "--schema", schema])


def test_each_table_arrives_with_its_key_and_comments_and_a_view_survives(url, rebuilt, later):
    schema = 'Quality "x"; --\'é'
    place = identifier(schema)
    assert PASSWORD not in run("export", url, rebuilt.folder, "--schema", schema).output
    assert holds(url, schema, rebuilt)
    query(url, f"create view {place}.mine as select unit from {place}.vlad", f"create table {place}.own as select 1")
    run("export", url, later.folder, "--schema", schema)
    assert holds(url, schema, later)
    assert query(url, f"select count(*) from {place}.mine") == rows(later, "select count(*) from vlad") != [(0,)]
    assert query(url, f"select * from {place}.own") == [(1,)]

    keys = query(
        url,
        "select table_name::text, column_name::text from information_schema.key_column_usage "
        "where table_schema like 'Quality%' order by ordinal_position",
    )
    for name, table in result_tables().items():
        assert [column for of, column in keys if of == name] == table.key
    if url.startswith("duckdb"):
        comments = "select comment from duckdb_tables() where table_name = 'signals' union all "
        comments += "select comment from duckdb_columns() where table_name = 'signals' and column_name = 'indicator'"
    else:
        signals = "(select oid from pg_class where relname = 'signals' order by oid desc limit 1)"
        comments = f"select description from pg_description where objoid = {signals} and objsubid < 2 order by objsubid"
    table = result_tables()["signals"]
    assert query(url, comments) == [(f"{table.about} {MARK}",), (table.comments["indicator"],)]


@pytest.mark.parametrize("kind", ["table", "view"])
def test_what_it_did_not_make_is_left_alone(url, rebuilt, kind):
    query(url, f"create schema taken_{kind}", f"create {kind} taken_{kind}.signals as select 1 as mine")
    with pytest.raises(vladdb.VladdbError, match="has signals, which `vladdb export` did not make"):
        run("export", url, rebuilt.folder, "--schema", f"taken_{kind}")
    assert query(url, f"select * from taken_{kind}.signals") == [(1,)]
    assert query(url, f"select count(*) from information_schema.tables where table_schema = 'taken_{kind}'") == [(1,)]


@pytest.mark.parametrize("same_history", [True, False], ids=["a copied folder", "another history"])
def test_a_second_project_is_stopped_and_the_first_is_named(url, rebuilt, tmp_path, same_history):
    schema, name = f"taken_{same_history}".lower(), "second" if same_history else rebuilt.folder.name
    second = shutil.copytree(rebuilt.folder, tmp_path / name)
    with duckdb.connect(second / "build" / "results.duckdb") as connection:
        connection.execute(
            "delete from alerts; update runs set started_at = started_at + to_days(?)", [1 - same_history]
        )
    run("export", url, rebuilt.folder, "--schema", schema)
    with pytest.raises(vladdb.VladdbError, match=f'another project, "{rebuilt.folder.name}"'):
        run("export", url, second, "--schema", schema)
    assert holds(url, schema, rebuilt)
    query(url, f"delete from {schema}.runs")
    run("export", url, second, "--schema", schema)
    assert query(url, f"select * from {schema}.alerts") == []


def test_an_added_index_stays_and_an_added_column_stops_the_export(url, rebuilt):
    run("export", url, rebuilt.folder, "--schema", "added")
    query(url, "alter table added.alerts add ticket text", "update added.alerts set ticket = 'T1'")
    query(url, "create index by_day on added.vlad (discharged)")
    with pytest.raises(vladdb.VladdbError, match=r"alerts\.ticket\. Nothing was written"):
        run("export", url, rebuilt.folder, "--schema", "added")
    assert query(url, "select distinct ticket from added.alerts") == [("T1",)]
    query(url, "alter table added.alerts drop ticket")
    run("export", url, rebuilt.folder, "--schema", "added")
    assert query(url, "select tablename::text from pg_indexes where indexname = 'by_day'") == [("vlad",)]


def test_an_export_killed_half_way_leaves_the_earlier_run_whole(url, rebuilt, later):
    run("export", url, rebuilt.folder, "--schema", "killed")
    assert start(url, later, "killed", ("-c", KILLED_HALF_WAY)).wait() == -9
    assert holds(url, "killed", rebuilt)


def test_readers_see_one_whole_run_and_keep_their_grants(postgres, rebuilt, later, tmp_path):
    folder = shutil.copytree(rebuilt.folder, tmp_path / rebuilt.folder.name)
    with duckdb.connect(folder / "build" / "results.duckdb") as connection:
        connection.execute("alter table units add remark varchar")  # To add a column, an export makes readers wait.
    whole = vladdb.open(folder)
    run("export", postgres, later.folder, "--schema", "busy")
    ask(postgres, "create user reader password 'dummy'", "grant usage on schema busy to reader")
    ask(postgres, "grant select on all tables in schema busy to reader")
    reader = postgres.replace(f"vlad:{PASSWORD}", "reader:dummy") + "?options=-c%20lock_timeout%3D5s"
    with transaction(reader, "set transaction isolation level repeatable read", "select 1") as snapshot:
        with transaction(postgres, f"lock table busy.{LAST} in share mode"):
            exports = [start(postgres, whole, "busy") for _ in range(2)]
            while ask(postgres, "select count(*) from pg_locks where not granted") != [(2,)]:
                assert [export.poll() for export in exports] == [None, None]
                time.sleep(0.3)
            assert holds(reader, "busy", later)
        assert [export.wait() for export in exports] == [0, 0]
        snapshot.execute("select count(*) from busy.vlad")
        assert snapshot.fetchall() == rows(later, "select count(*) from vlad")
    assert holds(reader, "busy", whole)


def test_a_foreign_key_never_costs_its_table_a_row(postgres, rebuilt):
    export = ("export", postgres, rebuilt.folder, "--schema", "tied")
    run(*export)
    ask(postgres, "create table tied.notes as select indicator from tied.indicators")
    tie = "alter table tied.notes add constraint tie foreign key (indicator) references tied.indicators"
    for action in ("on delete cascade", "on delete set null deferrable", ""):
        ask(postgres, f"{tie} {action}")
        with pytest.raises(vladdb.VladdbError, match=r'"tie" of tied.notes refers to indicators.*DEFERRABLE'):
            run(*export)
        ask(postgres, "alter table tied.notes drop constraint tie")
    ask(postgres, f"{tie} deferrable", "alter table tied.indicators drop title")
    run(*export)
    assert ask(postgres, "select count(indicator) from tied.notes") == rows(rebuilt, "select count(*) from indicators")


@contextmanager
def transaction(url, *statements):
    with connect(url, autocommit=False) as connection, connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
            cursor.fetchall()
        yield cursor


def test_an_account_needs_only_its_schema_and_a_nul_is_marked(postgres, later, tmp_path):
    folder = shutil.copytree(later.folder, tmp_path / "project")
    with duckdb.connect(folder / "build" / "results.duckdb") as connection:
        connection.execute("update units set remark = 'a' || chr(0)")
    ask(postgres, "create user writer password 'dummy'", "create schema given authorization writer")
    writer = postgres.replace(f"vlad:{PASSWORD}", "writer:dummy")
    run("export", writer, folder, "--schema", "given")
    assert ask(writer, "select distinct remark from given.units") == [("a\ufffd",)]
    with pytest.raises(vladdb.VladdbError, match=r"permission denied.*No part of a run was written"):
        run("export", writer, folder, "--schema", "not_given")


@pytest.mark.parametrize(
    ("destination", "schema", "message"),
    [
        (".", "s", "The destination is not a URL"),
        (f"mssql://u:{PASSWORD}@127.0.0.1:1/d", "s", "not to mssql://"),
        ("duckdb:///a.duckdb", "s" * 64, "1 to 63 bytes"),
        ("duckdb:///state.duckdb", "s", "the project's own file"),
        ("duckdb:///absent/a.duckdb", "s", "Check that its folder exists"),
    ],
)
def test_a_bad_destination_is_refused(rebuilt, monkeypatch, destination, schema, message):
    monkeypatch.chdir(rebuilt.folder)
    with pytest.raises(vladdb.VladdbError, match=message) as error:
        run("export", destination, "--schema", schema)
    assert PASSWORD not in str(error.value)


def test_a_sources_file_replaces_no_other(rebuilt, tmp_path):
    (tmp_path / "sources.yml").write_text("version: 2")
    arguments = ["--schema", "s", "--dbt-sources", tmp_path / "sources.yml"]
    with pytest.raises(vladdb.VladdbError, match="did not write"):
        run("export", f"duckdb:///{tmp_path}/a.duckdb", rebuilt.folder, *arguments)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["version: 2"]
