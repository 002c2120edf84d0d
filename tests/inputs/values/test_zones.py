"""A time with a zone falls on its day in time_zone. Without the setting, the build stops where that could matter."""

from datetime import date

import pytest
from helpers import build_project, write_project
from input_helpers import DEATHS_ONLY, export, read_project

from vladdb.dbt import inputs
from vladdb.definitions.needs import Needs
from vladdb.definitions.project import load
from vladdb.engine.database import connect
from vladdb.errors import VladdbError

LONDON = 'time_zone = "Europe/London"'
DAYS = "select day(discharged) from input_episodes"
SUMMER_MIDNIGHT = "select 1 episode_id, 1 hospital, 0 died, timestamptz '2020-06-04 23:00+00' as discharged"


def as_csv(*times):
    return "episode_id,hospital,died,discharged\n" + "".join(f"{n},H,0,{time}\n" for n, time in enumerate(times))


def project(folder, setting, source, **texts):
    return write_project(folder, f"{setting}\n[inputs]\nepisodes = {source}\n{DEATHS_ONLY}", **texts)


@pytest.mark.parametrize(
    ("zone", "days"),
    [
        (
            "Europe/London",
            dict.fromkeys(["2020-06-04T23:00:00Z", "2020-06-04 23:00:00.000+00", "2020-06-04 23:00 UTC"], 5)
            | dict.fromkeys(["20200604T230000Z", "04-Jun-2020 11:30 PM GMT", "2020-06-04T19:00-04:00"], 5)
            | dict.fromkeys(["2020-06-05T00:30:00+01:00", "2020-06-05 00:30 BST", "2020-06-05", "05-Jun-2020"], 5)
            | dict.fromkeys(["2020-01-04T23:00:00Z", "2020-06-04T22:59:59Z", "2020-06-05T04:15:00+0530"], 4)
            | dict.fromkeys(["2020-06-04 23:30", "04-Jun-2020 12:30 PM UTC", "4 June 2020", "2020-06-04 23:30 EST"], 4)
            | {"2020-02-30T23:00Z": None, "": None},
        ),
        ("america/sao_paulo", {"2020-06-05T02:59:00Z": 4, "2020-06-05T03:00:00Z": 5, "5 Jun 2020 12:30 AM UTC": 4}),
    ],
)
def test_text(tmp_path, zone, days):
    project(tmp_path, f'time_zone = "{zone}"', '"e.csv"', e=as_csv(*days))
    found = read_project(tmp_path, "select episode_id::integer, day(discharged) from input_episodes")
    assert dict(zip(days, (day for _, day in found), strict=True)) == days


def test_text_in_a_date_format(tmp_path):
    project(tmp_path, LONDON, '{ path = "e.csv", date_format = "%d/%m/%Y" }', e=as_csv("04/06/2020 23:00:00 +0000"))
    assert read_project(tmp_path, DAYS) == [(5,)]


@pytest.mark.parametrize(
    ("source", "named"), [('"e.parquet"', "e.parquet"), ('"e.sql"\n[sources]\nraw = "e.parquet"', "raw")]
)
def test_typed_column_whoever_makes_it_a_date(tmp_path, source, named):
    export(SUMMER_MIDNIGHT, tmp_path / "e.parquet")
    (tmp_path / "e.sql").write_text("select * replace (discharged::date as discharged) from raw")
    project(tmp_path, "", source)
    with pytest.raises(VladdbError, match=f"{named}: discharged has times in UTC"):
        read_project(tmp_path, DAYS)
    project(tmp_path, LONDON, source)
    assert read_project(tmp_path, DAYS) == [(5,)]


def test_the_stop_names_the_column_and_the_setting(tmp_path):
    times = ["2020-01-05T00:00:00Z"] * 3000 + ["2020-06-04T23:00:00Z"]
    with pytest.raises(
        VladdbError, match=f"e.csv: discharged has times in UTC, such as 2020-06-04T23:00:00Z,.*{LONDON}"
    ):
        build_project(tmp_path, f'[inputs]\nepisodes = "e.csv"\n{DEATHS_ONLY}', e=as_csv(*times))


@pytest.mark.parametrize(
    "times",
    [["2020-06-04 23:00"], ["2020-06-04T00:00:00Z"], ["2020-01-04T23:00:00+00:00", "2020-06-04T23:00:00+01:00"]],
    ids=["no zone", "dates stored as midnights", "local already"],
)
def test_no_stop_where_the_zone_cannot_matter(tmp_path, times):
    assert read_project(project(tmp_path, "", '"e.csv"', e=as_csv(*times)), DAYS) == [(4,)] * len(times)


def test_no_stop_for_typed_midnights(tmp_path):
    export(SUMMER_MIDNIGHT.replace("23:00", "00:00"), tmp_path / "e.parquet")
    assert read_project(project(tmp_path, "", '"e.parquet"'), DAYS) == [(4,)]


@pytest.mark.parametrize(("zone", "advice"), [("London", 'mean "Europe/London"'), ("BST", 'such as "Europe/London"')])
def test_wrong_zone(tmp_path, zone, advice):
    with pytest.raises(VladdbError, match=f'time_zone: "{zone}" is not the name of a time zone.*{advice}'):
        read_project(project(tmp_path, f'time_zone = "{zone}"', '"e.csv"', e=as_csv()), DAYS)


@pytest.mark.parametrize(("setting", "day"), [('time_zone = "UTC"', 4), (LONDON, 5)])
def test_dbt_reader(tmp_path, setting, day):
    own, host = load(project(tmp_path, setting, '"e.csv"')), connect()
    settings = inputs.reader_settings(own, Needs.of(own.indicators))
    package = host.sql(f"select {', '.join(f'${name} as {name}' for name in settings)}", params=settings)

    def column(table, name):
        return inputs.read(table, package, episodes=host.sql(SUMMER_MIDNIGHT)).read_all()[name].to_pylist()

    assert column("input_episodes", "discharged") == [date(2020, 6, day)]
