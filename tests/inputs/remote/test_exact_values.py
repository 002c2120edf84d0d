"""One table of awkward values arrives the same from a file and from each server, under a role that may only read."""

from pathlib import Path
from urllib.parse import quote

import pytest
from helpers import rows, write_project
from server_helpers import ask, mariadb_server, postgres_server
from step_helpers import Steps

from vladdb.errors import VladdbError

pytestmark = pytest.mark.slow

USER, SECRET = "ana@lyst", "a+b;c%41"
HEADER = "episode_id,patient_id,hospital,ward,admitted,discharged,died,risk"
STAYS = [
    ("9223372036854775801", "9007199254740993", "007", "São Tomé", "2020-01-01", "2020-01-05 10:30:00", "1", "0.37"),
    (
        "9223372036854775802",
        "9007199254740992",
        "007",
        "Évora",
        "2020-01-02",
        "2020-01-06 00:00:00",
        "0",
        "0.123456789012",
    ),
    ("9223372036854775803", None, "042", "Évora", "2020-01-03", "2020-01-07 23:59:59", None, "0.5"),
    ("9223372036854775804", "1", "042", None, "2020-01-04", "9999-12-31 00:00:00", "0", "0.25"),
]
TOML = """
inputs.episodes = {}
[indicators.x]
outcome.kind = "in_hospital_death"
risk.expected = "risk"
monitor.unit = "ward"
"""
READ = (
    "select episode_id, patient_id, hospital, admitted, discharged, died, numbers.risk, units.ward from input_episodes"
)
COLUMNS = """episode_id bigint, patient_id bigint, hospital {}, ward varchar(20), admitted date, discharged {},
    died {}, risk {}"""


def values(flag):
    def cell(value, place):
        return "null" if value is None else flag.format(value) if place == 6 else f"'{value}'"

    return ", ".join(f"({', '.join(cell(value, place) for place, value in enumerate(stay))})" for stay in STAYS)


@pytest.fixture(scope="module")
def postgres():
    with postgres_server() as url:
        ask(
            url,
            "create database latin encoding 'LATIN1' template template0",
            f"create role \"{USER}\" login password '{SECRET}'",
        )
        ask(
            url.removesuffix("postgres") + "latin?client_encoding=UTF8",
            f"create table stays ({COLUMNS.format('char(5)', 'timestamp', 'boolean', 'numeric')})",
            f"insert into stays values {values('{}::boolean')}",
            f'grant select on stays to "{USER}"',
            "create table written (n integer)",
            "create function writing() returns integer language sql security definer "
            "as 'insert into written values (1) returning n'",
        )
        yield f"127.0.0.1:{url.rpartition(':')[2].partition('/')[0]}/latin"


@pytest.fixture(scope="module")
def mariadb():
    with mariadb_server() as (port, cursor):
        for statement in (
            "create database pas character set latin1",
            f"create table pas.stays ({COLUMNS.format('int(3) zerofill', 'datetime', 'bit(1)', 'decimal(20, 12)')})",
            f"insert into pas.stays values {values('{}')}",
            f"create user '{USER}'@'127.0.0.1' identified by '{SECRET}'",
            f"grant select on pas.* to '{USER}'@'127.0.0.1'",
        ):
            cursor.execute(statement)
        yield f"127.0.0.1:{port}/pas"


@pytest.fixture(params=["postgresql", "mysql", "odbc PostgreSQL", "odbc MariaDB"])
def url(request):
    scheme, _, driver = request.param.partition(" ")
    if driver and driver not in (Path("/etc/odbcinst.ini").read_text() if Path("/etc/odbcinst.ini").exists() else ""):
        pytest.skip("install odbc-postgresql and odbc-mariadb")
    pytest.importorskip("arrow_odbc")
    server = request.getfixturevalue("postgres" if "postgres" in request.param.lower() else "mariadb")
    return f"{scheme}://{quote(USER)}:{quote(SECRET, safe='+')}@{server}" + f"?driver={driver}%20Unicode" * bool(driver)


@pytest.mark.parametrize(
    "choice",
    ['table = "stays"', 'query = "select * from stays where risk > 0"', 'query = "select * from stays order by risk"'],
)
def test_a_server_gives_what_a_file_does(url, choice, tmp_path):
    text = "\n".join([HEADER, *(",".join(value or "" for value in stay) for stay in STAYS)])
    from_file = Steps(TOML.format('"episodes.csv"'), episodes=text)
    from_server = Steps.of_project(write_project(tmp_path, TOML.format(f'{{ url = "{url}", {choice} }}')))
    for query in (READ, "select episode_id, unit, observed, expected from vlad", "select reason from rejected_rows"):
        assert rows(from_server, f"{query} order by 1") == rows(from_file, f"{query} order by 1") != []
    assert rows(from_server, "from audit_rejections") == []


def test_a_missing_table_is_named_and_the_password_is_not(url, tmp_path):
    with pytest.raises(VladdbError, match="absent") as refusal:
        Steps.of_project(write_project(tmp_path, TOML.format(f'{{ url = "{url}", table = "absent" }}')))
    assert "b;c" not in str(refusal.value)


def test_a_query_cannot_write(postgres, tmp_path):
    url = f"postgresql://{quote(USER)}:{quote(SECRET)}@{postgres}"
    query = "select *, writing() as transfer_in from stays where writing() = 1"
    with pytest.raises(VladdbError, match="read-only transaction"):
        Steps.of_project(write_project(tmp_path, TOML.format(f'{{ url = "{url}", query = "{query}" }}')))


def test_a_float_keeps_its_seventh_digit(mariadb, tmp_path):
    url = f"mysql://{quote(USER)}:{quote(SECRET)}@{mariadb}"
    query = "select episode_id, hospital, discharged, died, risk, cast(2077396 + episode_id % 2 as float) as ward"
    query += " from stays"
    steps = Steps.of_project(write_project(tmp_path, TOML.format(f'{{ url = "{url}", query = "{query}" }}')))
    assert rows(steps, "select distinct units.ward[-7:] from input_episodes order by 1") == [("2077396",), ("2077397",)]


def test_a_column_of_bytes_is_named(mariadb, tmp_path):
    url = f"mysql://{quote(USER)}:{quote(SECRET)}@{mariadb}"
    query = "select unhex(md5(episode_id)) as episode_id, hospital, ward, discharged, died, risk from stays"
    with pytest.raises(VladdbError, match='column "episode_id": it holds bytes'):
        Steps.of_project(write_project(tmp_path, TOML.format(f'{{ url = "{url}", query = "{query}" }}')))
