"""No command deletes or overwrites a file that a person has changed, or leaves half of one."""

import shutil
from pathlib import Path

import duckdb
import pytest
from helpers import attempt, build_project, command, run
from synthetic import as_csv
from years_helpers import hospitals, records, settings

from vladdb.store import atomic
from vladdb.store.folder import ProjectFolder


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    build_project(folder, settings(), episodes=as_csv(records(count=1500)), hospitals=hospitals()).close()
    run("report", folder)
    run("report", folder, "--unit", "B")
    return folder


@pytest.mark.parametrize(
    ("name", "arguments"),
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
def test_a_changed_file_survives_and_no_other_is_kept(reported, stub_graph, tmp_path, name, arguments):
    project = shutil.copytree(reported, tmp_path / "project")
    (project / name).write_bytes(b"a person's work")
    run(*arguments, project)
    files = [path for path in project.rglob("*") if path.is_file()]
    (survivor,) = [path for path in files if path.read_bytes() == b"a person's work"]
    assert {path for path in files if "kept" in path.relative_to(project).parts} <= {survivor}


@pytest.mark.parametrize(("table", "stays_open"), [("mine", False), ("own.alerts", False), ("mine", True)])
def test_a_table_that_someone_added_to_the_results_survives(reported, tmp_path, table, stays_open):
    project = shutil.copytree(reported, tmp_path / "project")
    with duckdb.connect(project / "build" / "results.duckdb") as notebook:
        notebook.execute(f"create schema own; create table {table} as select 7")
        if not stays_open:
            notebook.close()
        assert command("build", project).returncode == 0
    with duckdb.connect(project / "build" / "kept" / "results.duckdb") as connection:
        assert connection.execute(f"from {table}").fetchall() == [(7,)]


def test_untouched_results_are_not_kept(reported, tmp_path):
    run("build", project := shutil.copytree(reported, tmp_path / "project"))
    assert not (project / "build" / "kept").exists()


def test_results_are_created_under_their_destination(tmp_path):
    """On Windows a file keeps the permissions of the folder in which it was created."""
    with (home := ProjectFolder(tmp_path)).writing():
        assert home.drafts["results.duckdb"].parent.parent == home.drafts["parquet"].parent.parent == home.build
        assert home.drafts["state.duckdb"].parent.parent == tmp_path


def test_a_paper_that_was_cut_short_is_not_used_again(reported, tmp_path):
    project = shutil.copytree(reported, tmp_path / "project")
    run("report", project, "--board")
    (paper,) = (project / "build").rglob("board-*.html")
    paper.write_bytes((whole := paper.read_bytes())[:-2000])
    run("report", project, "--board")
    assert paper.read_bytes() == whole


def test_a_full_disk_leaves_a_file_as_it_was(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (paper := tmp_path / "paper").write_bytes(b"whole")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="No space"):
        atomic.write(paper, b"new")
    assert [(path, path.read_bytes()) for path in tmp_path.iterdir()] == [(paper, b"whole")]


@pytest.mark.parametrize(("refusals", "exit_code"), [(2, 0), (1 + len(atomic.PAUSES), 1)])
def test_a_refused_rename_is_tried_again_and_leaves_a_whole_report(
    reported, tmp_path, monkeypatch, refusals, exit_code
):
    project, rename, left = shutil.copytree(reported, tmp_path / "project"), Path.rename, iter(range(refusals))
    site = project / "build" / "report"
    before = sorted(site.rglob("*"))

    def scanned(path, target):
        if target == site / "assets" and next(left, None) is not None:
            raise PermissionError(13, "Access is denied")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", scanned)
    monkeypatch.setattr("time.sleep", lambda _: None)
    assert attempt("report", project).returncode == exit_code
    assert sorted(site.rglob("*")) == before
    run("report", project)
