"""Writing the dbt package, and reading a host's tables, without dbt."""

import shutil

import pytest
from helpers import write_project

import vladdb
from vladdb.dbt import inputs, write_package
from vladdb.dbt.models import with_refs
from vladdb.definitions.needs import Needs
from vladdb.definitions.project import load
from vladdb.engine.database import connect

SMALL = """
    [inputs]
    episodes = "episodes.csv"
    [indicators.own]
    outcome = { kind = "in_hospital_death" }
"""


def test_only_tables_become_refs():
    query = "-- é from cases\nselect cases, '{{', cases.n from cases join units as u using (n), (from units) as x"
    assert with_refs(query) == (
        "-- é from cases\nselect cases, '{{ '{' }}{', cases.n from {{ ref('vladdb_cases') }} as cases "
        "join {{ ref('vladdb_units') }} as u using (n), (from {{ ref('vladdb_units') }} as units) as x"
    )


def read_episodes(folder, query, **changes):
    project, connection = load(write_project(folder, SMALL)), connect()
    settings = inputs.reader_settings(project, Needs.of(project.indicators)) | changes
    package = connection.sql(f"select {', '.join(f'${name} as {name}' for name in settings)}", params=settings)
    return inputs.read("input_episodes", package, episodes=connection.sql(query)).read_all()


def test_a_hosts_typed_columns_are_read_exactly(tmp_path):
    query = f"select {10**25 + 1}::hugeint as episode_id, '007' as hospital, timestamp '2020-01-02 23:00' as discharged"
    (row,) = read_episodes(tmp_path, f"{query}, 1 as died").to_pylist()
    assert (row["episode_id"], row["hospital"], row["died"]) == (str(10**25 + 1), "007", True)
    assert str(row["discharged"]) == "2020-01-02"


def test_a_column_that_the_host_lacks_is_named(tmp_path):
    with pytest.raises(vladdb.VladdbError, match=r"episodes: .*died"):
        read_episodes(tmp_path, "select 1 as episode_id, 'A' as hospital, current_date as discharged")


def test_a_package_of_another_version_is_refused(tmp_path):
    with pytest.raises(vladdb.VladdbError, match="Run `vladdb dbt` again"):
        read_episodes(tmp_path, "select 1", vladdb_version="0.1")


@pytest.fixture
def steps_unrun(monkeypatch):
    """Most of the time goes on running the steps to learn the results' columns, which these tests do not read."""
    monkeypatch.setattr("vladdb.dbt.package.run", lambda *_: None)
    monkeypatch.setattr("vladdb.dbt.package._documented", lambda _, name: {"name": name})


def test_a_folder_of_other_files_is_left_alone(steps_unrun, tmp_path):
    write_project(tmp_path, SMALL)
    with pytest.raises(vladdb.VladdbError, match="did not write"):
        write_package(tmp_path, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["vladdb.toml"]


def test_writing_again_replaces_only_our_files(steps_unrun, tmp_path):
    out = tmp_path / "package"
    with_deaths = SMALL.replace("[inputs]", '[inputs]\n    deaths = "deaths.csv"')
    write_package(write_project(tmp_path, with_deaths), out)
    deaths = out / "models" / "host" / "vladdb_host_deaths.sql"
    assert deaths.exists()
    write_package(write_project(tmp_path, SMALL), out)
    assert not deaths.exists()
    deaths.write_text("the user's")
    with pytest.raises(vladdb.VladdbError, match=r"vladdb_host_deaths\.sql, which `vladdb dbt` did not write"):
        write_package(write_project(tmp_path, with_deaths), out)
    assert deaths.read_text() == "the user's"
    assert (out / "dbt_project.yml").exists()


def test_a_copy_that_dbt_deps_made_is_replaced_too(tmp_path):
    write_package(write_project(tmp_path, SMALL), tmp_path / "package")
    copy = shutil.copytree(tmp_path / "package", tmp_path / "dbt_packages" / "vladdb")
    write_package(write_project(tmp_path, SMALL.replace(".own]", ".renamed]")), tmp_path / "package")
    assert "renamed" in (copy / "seeds" / "vladdb_indicator_definitions.csv").read_text()
