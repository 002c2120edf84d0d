"""No command deletes or overwrites a file that a person has changed."""

import shutil

import duckdb
import pytest
from helpers import build_project, run
from synthetic import as_csv
from years_helpers import hospitals, records, settings


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    build_project(folder, settings(), episodes=as_csv(records(count=1500)), hospitals=hospitals()).close()
    run("report", folder)
    run("report", folder, "--unit", "B")
    return folder


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("build/unit-reports/unit-B.xlsx", ["build"]),
        ("build/unit-reports/unit-B.xlsx", ["report", "--unit", "B"]),
        ("build/unit-reports/unit-B.html", ["report", "--unit", "B"]),
        ("build/report/pages/alert-1-cases.xlsx", ["build"]),
        ("build/report/pages/alert-1-cases.xlsx", ["report"]),
        ("build/report/minutes.txt", ["build"]),
        ("build/parquet/mine.parquet", ["build"]),
        ("build/parquet/mine.parquet", ["review", "1", "--note", "x"]),
    ],
)
def test_a_changed_file_survives_and_no_other_is_kept(reported, tmp_path, name, command):
    project = shutil.copytree(reported, tmp_path / "project")
    (project / name).write_bytes(b"a person's work")
    run(*command, project)
    files = [path for path in project.rglob("*") if path.is_file()]
    (survivor,) = [path for path in files if path.read_bytes() == b"a person's work"]
    assert {path for path in files if "kept" in path.relative_to(project).parts} <= {survivor}


def test_a_table_that_someone_added_to_the_results_survives(reported, tmp_path):
    project = shutil.copytree(reported, tmp_path / "project")
    with duckdb.connect(project / "build" / "results.duckdb") as connection:
        connection.execute("create table mine as select 7")
    run("build", project)
    with duckdb.connect(project / "build" / "kept" / "results.duckdb") as connection:
        assert connection.execute("from mine").fetchall() == [(7,)]
