"""Sources in a real PostgreSQL."""

import socket
import threading
from contextlib import contextmanager, suppress
from decimal import Decimal
from urllib.parse import urlsplit

import ibis
import pytest
from fetching_helpers import EPISODES, WIDE, as_from_csv, fetched, refused, sao_paulo_from, write
from helpers import command, rows, run
from input_helpers import DEATHS_ONLY
from server_helpers import PASSWORD, ask, load, postgres_server

import vladdb

pytestmark = pytest.mark.slow
MANY = (
    "select n::text as episode_id, 'H' as hospital, current_date as discharged, {} as died "
    "from generate_series(1, 900000) as n"
)


@pytest.fixture(scope="module")
def url():
    with postgres_server() as url:
        load(url, "episodes", WIDE)
        ask(url, 'create schema "Clinical"', 'create view "Clinical"."a ""b" as select * from episodes')
        yield url


@pytest.mark.parametrize(
    ("ending", "asked"),
    [
        ("", ""),
        ("", ", table = 'Clinical.a \"b'"),
        ("/Clinical", ", table = 'a \"b'"),
        ("?application_name=x", ", query = \"select * from episodes where surname not like '%?' -- all\""),
    ],
)
def test_a_table_or_query_reads_as_a_file_does(url, tmp_path, monkeypatch, ending, asked):
    monkeypatch.setenv("PAS_URL", url + ending)
    assert fetched(write(tmp_path, f'episodes = {{ url_env = "PAS_URL"{asked} }}')) == as_from_csv(tmp_path)


def test_an_account_needs_only_the_used_columns_and_the_drivers_password_file(url, tmp_path, monkeypatch):
    used = ", ".join(EPISODES.column_names)
    ask(url, "create user analyst password 'a@b/c'", f"grant select ({used}) on episodes to analyst")
    (tmp_path / "pgpass").write_text("127.0.0.1:*:*:analyst:a@b/c\n")
    (tmp_path / "pgpass").chmod(0o600)
    monkeypatch.setenv("PGPASSFILE", str(tmp_path / "pgpass"))
    expected = as_from_csv(tmp_path)
    for account in ("analyst", "analyst:a@b%2Fc"):
        assert fetched(write(tmp_path, f'episodes = "{url.replace(f"vlad:{PASSWORD}", account)}"')) == expected


def test_types_keep_their_values(url, tmp_path):
    ask(
        url,
        "create type mood as enum ('calm')",
        """create table pas as select
            12345678901234567890::numeric as episode_id, 'H'::char(5) as hospital, 'infinity'::date as admitted,
            '2020-06-30 23:30+00'::timestamptz as discharged, 'NaN'::numeric(3) as died, 1.25::numeric(5, 2) as score,
            array['I10']::char(4)[] as codes, 'calm'::mood as mood, '10.0.0.1'::inet as address,
            '2 days'::interval as stay, 3::money as cost, null::uuid as link""",
    )
    mapping = "select *, codes as secondary_diagnoses from pas"
    write(tmp_path, f'episodes = "e.sql"\n[sources]\npas = "{url}"', mapping, DEATHS_ONLY)
    settings = tmp_path / "vladdb.toml"
    settings.write_text(f'time_zone = "UTC"\n{settings.read_text("utf-8")}', "utf-8")
    query = "select hospital, score, codes, mood, address, stay, cost, link from vladdb_sources.pas"
    assert fetched(tmp_path, query)[0] == [("H", Decimal("1.25"), ["I10"], "calm", "10.0.0.1/32", "2 days", 3, None)]
    query = "select episode_id, discharged::text, died, year(admitted) not between 1901 and 2300 from input_episodes"
    assert fetched(tmp_path, query)[0] == [("12345678901234567890", "2020-06-30", None, True)]


def test_an_ibis_table_is_filtered_by_the_server(url, tmp_path):
    pytest.importorskip("psycopg")
    backend = ibis.connect(url)
    ask(url, "create view fails_at_80 as select *, 1 / (80 - age) as guard from episodes")
    table = backend.table("fails_at_80")
    table = table.mutate(died=table.guard == 0)
    write(tmp_path, 'episodes = "absent.csv"', indicator=DEATHS_ONLY)
    query = "select episode_id from input_episodes"
    assert fetched(tmp_path, query, episodes=table.filter(table.age < 80))[0] == [("007",), ("1E5",)]
    assert "division by zero" in refused(tmp_path, episodes=table)
    backend.disconnect()


def test_an_empty_table_has_its_columns(url, tmp_path):
    write(tmp_path, f'episodes = {{ url = "{url}", query = "select * from episodes where false" }}')
    assert fetched(tmp_path) == ([], set(EPISODES.column_names))


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ('table = "episode"', 'has no table "episode". Did you mean "episodes"?'),
        ('table = "clinical.a"', 'Name it with table = "schema.name"'),
        ('query = "select nothing_here from episodes"', 'column "nothing_here" does not exist. Mend the query'),
        ('query = "select *, 1 as died from episodes"', 'has two columns named "died"'),
        (f'query = "{MANY.format("1 / (800000 - n)")}"', "could not be read to its end"),
    ],
)
def test_a_mistake_gets_its_remedy(url, tmp_path, asked, message):
    told = refused(write(tmp_path, f'episodes = {{ url = "{url}", {asked} }}', indicator=DEATHS_ONLY))
    assert message in told
    assert PASSWORD not in told


def test_a_wrong_password_exits_1_and_is_not_shown(url, tmp_path):
    done = command("build", write(tmp_path, f'episodes = "{url.replace(PASSWORD, f"not-{PASSWORD}")}"'))
    assert done.returncode == 1
    assert "password authentication failed" in done.stderr
    assert "Traceback" not in done.stderr
    assert PASSWORD not in done.stdout + done.stderr


@contextmanager
def cut_after(url, size):
    """A URL by way of a relay, which hangs up without a word when the server has sent this much."""

    def pass_on(source, to, most):
        with suppress(OSError):
            while most > 0 and (data := source.recv(min(most, 1 << 16))):
                to.sendall(data)
                most -= len(data)
            to.shutdown(socket.SHUT_RDWR)

    def relay(client):
        with client, socket.create_connection(("127.0.0.1", urlsplit(url).port)) as server:
            threading.Thread(target=pass_on, args=(client, server, 1 << 30), daemon=True).start()
            pass_on(server, client, size)

    def serve():
        with suppress(OSError):
            while True:
                threading.Thread(target=relay, args=(listener.accept()[0],), daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield url.replace(f":{urlsplit(url).port}/", f":{listener.getsockname()[1]}/")
        listener.shutdown(socket.SHUT_RDWR)


@pytest.mark.parametrize("size", [1_000_000, 30_000_000])
def test_a_lost_connection_is_no_shorter_extract(url, tmp_path, size):
    with cut_after(url, size) as relayed:
        write(tmp_path, f'episodes = {{ url = "{relayed}", query = "{MANY.format("true")}" }}', indicator=DEATHS_ONLY)
        assert "could not be read to its end" in refused(tmp_path)


def test_sao_paulo_gives_its_signals_and_nothing_holds_the_password(url, shared, tmp_path):
    folder = tmp_path / "project"
    load(url, "admissions", sao_paulo_from(shared, folder, f'{{ url = "{url}", table = "admissions" }}'))
    printed = run("build", folder).output + run("dbt", folder, "--out", folder / "package").output
    reference = shared / "data" / "sao_paulo" / "expected" / "signals.csv"
    key = "select indicator, episode_id::varchar, odds_ratio::double"
    with vladdb.open(folder) as results:
        signals = rows(results, f"{key} from signals order by all")
        assert signals == rows(results, f"{key} from read_csv(?, all_varchar = true) order by all", [str(reference)])
        assert len(signals) == 297
        printed += "".join(str(rows(results, f"from {name} limit 1000")) for name in results.tables)
    assert PASSWORD not in printed
    holders = [path.name for path in folder.rglob("*") if path.is_file() and PASSWORD.encode() in path.read_bytes()]
    assert holders == ["vladdb.toml"]


def test_an_infinite_number_is_empty(url, tmp_path):
    ask(url, "create table endless as select *, 'infinity'::numeric as up, '-infinity'::numeric as down from episodes")
    write(tmp_path, f'episodes = "e.sql"\n[sources]\nendless = "{url}"', "select * from endless")
    assert fetched(tmp_path, "select distinct up, down from vladdb_sources.endless")[0] == [(None, None)]
