"""Sources with a URL that need no server, and what is refused before any connection is made."""

import re
import sqlite3
import sys
import tomllib
from contextlib import closing

import duckdb
import pyarrow as pa
import pytest
from click.testing import CliRunner
from fetching_helpers import WIDE, as_from_csv, digest, fetched, refused, sao_paulo_from, write
from input_helpers import DEATHS_ONLY
from server_helpers import PASSWORD, free_port

from vladdb import VladdbError
from vladdb.cli.commands import app
from vladdb.connections import urls
from vladdb.definitions import project
from vladdb.definitions.rows import as_rows
from vladdb.inputs.model_files import with_model_files
from vladdb.paths import PACKAGE

URL = f"postgresql://vlad:{PASSWORD}@127.0.0.1:{free_port()}/pas"
BARE = URL.replace(f":{PASSWORD}", "")


def in_sqlite(path, name, table):
    with closing(sqlite3.connect(path)) as connection:
        table.to_pandas().to_sql(name, connection, index=False)


@pytest.mark.parametrize("asked", ['table = "stays"', "query = \"select * from stays where surname < 'X';\""])
@pytest.mark.parametrize("kind", ["sqlite", "duckdb"])
def test_a_table_or_query_reads_as_a_file_does(tmp_path, kind, asked):
    if kind == "sqlite":
        in_sqlite(tmp_path / "pas.db", "stays", WIDE)
    else:
        with duckdb.connect(tmp_path / "pas.db") as connection:
            connection.from_arrow(WIDE).create("stays")
    assert fetched(write(tmp_path, f'episodes = {{ url = "{kind}:///pas.db", {asked} }}')) == as_from_csv(tmp_path)


def test_a_name_with_a_dot_stands_in_quotes(tmp_path):
    in_sqlite(tmp_path / "pas.db", "v1.2", WIDE)
    write(tmp_path, """episodes = { url = "sqlite:///pas.db", table = '"v1.2"' }""")
    assert fetched(tmp_path) == as_from_csv(tmp_path)


def modelled(folder, risk):
    indicator = f"[indicators.z]\noutcome.kind = 'in_hospital_death'\n{risk}"
    return project.load(write(folder, 'episodes = "e.csv"', indicator=indicator))


@pytest.mark.parametrize("key", ["coefficients", "by_diagnosis.lookup"])
def test_a_risk_model_s_source_shows_no_password(tmp_path, key):
    loaded = modelled(tmp_path, f"""risk.{key} = {{ url = "{URL}", query = "from dblink('password={PASSWORD}')" }}""")
    published = repr(as_rows(loaded.settings, loaded.indicators))
    assert key.split(".")[-1] in published
    assert PASSWORD not in published + repr(loaded.indicators)
    assert "127.0.0.1" not in published
    for stray in (f'password = "{PASSWORD}"', f'dsn = "host=127.0.0.1 password={PASSWORD}"'):
        with pytest.raises(VladdbError, match="is not a key here") as error:
            modelled(tmp_path, f'risk.{key} = {{ url = "{BARE}", {stray} }}')
        assert PASSWORD not in str(error.value)


def test_a_risk_model_s_table_is_named_after_its_key(tmp_path):
    in_sqlite(tmp_path / "m.db", "coefficients", pa.table({"term": ["intercept"], "estimate": [-2.5]}))
    loaded = with_model_files(modelled(tmp_path, 'risk.coefficients = "sqlite:///m.db"'))
    assert loaded.indicators["z"].risk._published_terms == [(None, "intercept", -2.5)]


def test_sqlite_columns_are_read_by_what_they_hold(tmp_path):
    with closing(sqlite3.connect(tmp_path / "pas.db")) as connection:
        connection.executescript("""
            create table pas (id integer, patient integer, day date, died boolean, age integer, seq integer);
            insert into pas values (9, 9007199254740993, '2020-01-05', 1, 5.7, 10), (10, null, 'soon', '', 6, 9);
        """)
    mapping = "select id as episode_id, patient as patient_id, day as discharged, died, age, seq as hospital from pas"
    write(tmp_path, 'episodes = "e.sql"\n[sources]\npas = "sqlite:///pas.db"', f"{mapping} where seq > 0", DEATHS_ONLY)
    query = "select episode_id, patient_id, discharged::text, died, unreadable[1].value from input_episodes"
    assert fetched(tmp_path, query)[0] == [
        ("10", None, None, None, "soon"),
        ("9", "9007199254740993", "2020-01-05", True, None),
    ]
    assert fetched(tmp_path, "select age from vladdb_sources.pas")[0] == [(5.7,), (6,)]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('{ url = "sqlite:///absent.db" }', "absent.db does not exist"),
        ('{ url = "sqlite:///pas.db", table = "stay" }', 'has no table "stay". Did you mean "stays"?'),
        ('{ url = "sqlite:///pas.db", query = "select nothing_here from stays" }', "Mend the query"),
        ('{ url = "sqlite:///vladdb.toml" }', "not a database"),
        (f'{{ url = "{URL.replace("postgresql", "postgers")}" }}', 'Did you mean "postgres"?'),
        (f'"{URL}"', "Check that the server is up"),
        (f'"{URL.replace("vlad:", "vlad:%zz@")}?sslpassword={PASSWORD}"', "Connection refused"),
        (f'"{URL.replace("vlad:", "vlad:1/")}"', "%2F for /"),
        (f'"{URL.replace("vlad:", "vlad:#")}"', "%23 for #"),
        (f'"{BARE}?password=x&{PASSWORD}"', 'parameter: "***"'),
        (f'"{BARE}?password=x&{PASSWORD}=1"', 'parameter: "***"'),
        (f'"{BARE}?password=x;{PASSWORD}%"', "invalid percent-encoded token"),
        (f'"{BARE}&password={PASSWORD}"', "Connection refused"),
        (f'"{BARE} password={PASSWORD}"', "cannot connect"),
        (f'"{URL.replace("vlad:", "vlad%3A")}"', "Connection refused"),
        (f'"{URL.replace(PASSWORD, "e")}"', "Connection refused"),
        (f'"sqlite://:{PASSWORD}@/pas.db"', "a file takes none"),
        (f'"duckdb:///pas.db?token={PASSWORD}"', "a file takes none"),
        ('{ url = "sqlite:///pas.db", query = ";" }', "Mend the query"),
        (f'"jdbc:{URL}"', "neither a path nor a URL"),
        (f'"host=127.0.0.1 password={PASSWORD}"', "neither a path nor a URL"),
        (f'"{BARE};PWD={PASSWORD}"', "Connection refused"),
        (f'{{ ulr = "{URL}" }}', 'Did you mean "url"?'),
        (f'{{ url = "sqlite:///pas.db", password = "{PASSWORD}" }}', "password: is not a key here"),
        (f'[{{ url = "sqlite:///pas.db", password = "{PASSWORD}" }}]', "password: is not a key here"),
        (f'{{ url = ["{URL}"] }}', "should be text"),
        (f'{{ path = "{URL}" }}', "For a database, write { url ="),
        (f'"s3://key:{PASSWORD}@lake/e.csv"', "come from the environment"),
        (f'{{ url_env = "{URL}" }}', "is not the name of an environment variable"),
        ('{ url_env = "UNSET_URL" }', "UNSET_URL is not set"),
        ('{ url_env = "NOT_A_URL" }', "the value of NOT_A_URL is not a URL"),
        (f'{{ url = "{URL}", path = "e.csv" }}', "exactly one of"),
        (f'{{ url = "{URL}", table = "t", query = "select 1" }}', "not both"),
        ('{ path = "e.csv", query = "select 1" }', "`query` is for a `url`"),
    ],
    ids=lambda text: text[-20:] if "127.0.0.1" not in text else "url",
)
def test_a_mistake_gets_its_remedy_and_shows_no_password(tmp_path, monkeypatch, source, message):
    monkeypatch.setenv("NOT_A_URL", f"host=127.0.0.1 password={PASSWORD}")
    with closing(sqlite3.connect(tmp_path / "pas.db")) as connection:
        connection.execute("create table stays (episode_id text)")
    told = refused(write(tmp_path, f"episodes = {source}"))
    assert message in told
    assert PASSWORD not in told
    assert not (tmp_path / "absent.db").exists()


@pytest.mark.parametrize(("kind", "module"), [("postgres", "adbc_driver_postgresql"), ("mssql", "arrow_odbc")])
def test_a_missing_driver_names_an_extra(tmp_path, monkeypatch, kind, module):
    monkeypatch.setitem(sys.modules, module, None)
    told = refused(write(tmp_path, f'episodes = "{URL.replace("postgresql", kind)}"'))
    assert f"Install the extra vladdb[{kind}]" in told
    assert PASSWORD not in told


def test_a_missing_driver_manager_is_not_blamed_on_the_server(tmp_path, monkeypatch):
    (tmp_path / "arrow_odbc.py").write_text("raise OSError('libodbc.so.2: cannot open shared object file')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "arrow_odbc", raising=False)
    told = refused(write(tmp_path, f'episodes = "{URL.replace("postgresql", "mssql")}"'))
    assert re.search(r"inputs.episodes: its driver cannot be loaded \(libodbc.so.2.* unixODBC.$", told)


@pytest.mark.parametrize("words", [["build"], ["export", "--schema", "s", "."], ["export", "a", "."]])
def test_a_url_out_of_place_in_a_command_shows_no_password(words):
    result = CliRunner().invoke(app, [*words, URL])
    assert result.exit_code == 2
    assert PASSWORD not in result.output


def test_each_extra_that_a_message_names_exists():
    extras = tomllib.loads((PACKAGE.parent / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert set(urls.EXTRAS) <= set(extras)


def test_a_password_that_a_driver_repeats_is_masked():
    with pytest.raises(Exception, match=r"^x: no login with \*\*\* or \*\*\*\. Try\.$"):  # noqa: SIM117
        with urls.explained("x", "Try.", "mssql://u:a%40b@127.0.0.1/d?token=t0k"):
            raise OSError("no login with a@b or t0k")


@pytest.mark.slow
def test_sqlite_gives_the_rows_of_sao_paulo(shared, tmp_path):
    in_sqlite(tmp_path / "pas.db", "admissions", sao_paulo_from(shared, tmp_path / "p", '"sqlite:///../pas.db"'))
    assert digest(tmp_path / "p") == digest(shared / "data" / "sao_paulo")
