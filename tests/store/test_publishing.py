"""Whatever happens to a build, the results and the state stay whole and belong to the same run."""

import os
import resource
import shutil
import signal
import subprocess
import sys
from datetime import date
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest
import synthetic
from helpers import build_project, command, review, rows

import vladdb
from vladdb.store.folder import ProjectFolder

pytestmark = pytest.mark.slow

TOML = synthetic.HEART_FAILURE + synthetic.BASELINE_2020
EPISODES = synthetic.episodes(3000, odds=lambda hospital, day: 4 if hospital == "A" and day > date(2021, 3, 1) else 1)
CASES = {1: 1998 - 500, 2: 1998}  # Monitored cases by run: the second has 500 more episodes.


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    """A project with one run and a review, whose extract has since grown."""
    folder = tmp_path_factory.mktemp("first")
    build_project(folder, TOML, episodes=synthetic.as_csv(EPISODES[:-500])).close()
    review(folder, 1, "closed", "data", "Recoded", "reviewer")
    (folder / "episodes.csv").write_text(synthetic.as_csv(EPISODES))
    return folder


@pytest.fixture
def project(first_run, tmp_path):
    return shutil.copytree(first_run, tmp_path / "project")


def whole_run(folder):
    """The run that the next command finds, after checking that results, Parquet files and state all hold it."""
    with vladdb.open(folder) as results:
        ((run,),) = rows(results, "select max(run_id) from runs")
        assert rows(results, "select count(*) from vlad") == [(CASES[min(run, 2)],)]
        assert rows(results, "select alert_id, note from reviews") == [(1, "Recoded")]
        for table in results.tables:
            stored = pq.read_metadata(folder / "build" / "parquet" / f"{table}.parquet").num_rows
            assert rows(results, f"select count(*) from {table}") == [(stored,)]
    with duckdb.connect() as state:
        state.execute(f"attach '{folder / 'state.duckdb'}' as state (read_only)")
        assert state.sql("select max(run_id) from state.runs").fetchall() == [(run,)]
        assert state.sql("select note from state.reviews").fetchall() == [("Recoded",)]
    return run


def killed(project, out, *named):
    """The points at which builds were killed, and the run that each left."""
    script = Path(__file__).with_name("kill_build.py")
    points = subprocess.check_output([sys.executable, script, project, out, *named], text=True).splitlines()
    return points, [whole_run(out / str(number)) for number in range(len(points))]


def test_sigkill_before_or_during_publishing_leaves_a_whole_run(first_run, tmp_path):
    named = ["before writing Parquet", "after rename results.duckdb"]
    assert killed(first_run, tmp_path, *named) == (named, [1, 2])


def test_sigkill_at_any_point_leaves_a_whole_run(first_run, tmp_path):
    points, runs = killed(first_run, tmp_path)
    assert len(points) >= 20
    commit = points.index("after rename next")
    assert runs == [1] * commit + [2] * (len(points) - commit)
    swap = {"after rename results.duckdb", "after replace .state.duckdb.new", "after rename .parquet.new"}
    assert swap < set(points[commit:])


def test_what_a_killed_build_left_does_not_hinder_the_next(project):
    left = [shutil.copytree(project / "build", project / ".vladdb" / name) for name in ("next", "scratch")]
    vladdb.build(project).close()
    assert whole_run(project) == 2
    assert [path for path in left if path.exists()] == []


@pytest.mark.parametrize("room", [10_000, 1_000_000])
def test_a_build_that_cannot_write_changes_nothing(project, room):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)  # So that a write fails, as it does on a full disk.
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    done = command("build", project, preexec_fn=limit, env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"})
    assert done.returncode == 1
    assert "File too large" in done.stderr and "Traceback" not in done.stderr
    assert whole_run(project) == 1


def test_a_failed_audit_changes_nothing_and_the_next_build_works(project):
    spoiled = [{**episode, "age": 7001} for episode in EPISODES[:100]] + EPISODES[100:]
    (project / "episodes.csv").write_text(synthetic.as_csv(spoiled))
    with pytest.raises(vladdb.VladdbError, match="max_rejected"):
        vladdb.build(project)
    assert whole_run(project) == 1
    (project / "episodes.csv").write_text(synthetic.as_csv(EPISODES))
    vladdb.build(project).close()
    assert whole_run(project) == 2


def test_a_second_writer_is_turned_away_and_a_reader_is_not(project):
    with pytest.raises(KeyboardInterrupt), ProjectFolder(project).writing():
        for second in (command("build", project), command("review", "1", project, "--status", "open")):
            assert (second.returncode, "Another vladdb command is writing" in second.stderr) == (1, True)
        assert command("alerts", project).returncode == 0
        raise KeyboardInterrupt
    assert whole_run(project) == 1


@pytest.mark.parametrize("read_only", [True, False])
def test_a_build_succeeds_while_another_process_holds_the_results(project, read_only):
    with duckdb.connect(project / "build" / "results.duckdb", read_only=read_only) as dashboard:
        assert command("build", project).returncode == 0
        assert dashboard.sql("select count(*) from vlad").fetchall() == [(CASES[1],)]
    assert whole_run(project) == 2


@pytest.mark.parametrize("method", ["rename", "replace"])
def test_where_the_system_forbids_the_swap_it_says_what_to_close(project, monkeypatch, method):
    real = getattr(Path, method)

    def as_on_windows(path, target):
        if project / "build" / "parquet" == path or project / "state.duckdb" == target:
            raise PermissionError(13, "The file is being used by another process")
        return real(path, target)

    with monkeypatch.context() as patch, pytest.raises(vladdb.VladdbError, match=r"Close any program that has results"):
        patch.setattr(Path, method, as_on_windows)
        vladdb.build(project)
    assert whole_run(project) == 1


def test_a_duckdb_1_4_client_reads_every_table(demo):
    if not os.environ.get("VLADDB_OLD_DUCKDB"):
        pytest.skip("set VLADDB_OLD_DUCKDB to a folder with DuckDB 1.4 installed, as `make test` does")
    script = """if True:
        import sys, duckdb
        results = duckdb.connect(sys.argv[1], read_only=True)
        tables = [name for (name,) in results.sql("show tables").fetchall()]
        print(duckdb.__version__, sum(len(results.table(name).fetchall()) for name in tables))
    """
    line = [sys.executable, "-c", script, demo.folder / "build" / "results.duckdb"]
    old = {**os.environ, "PYTHONPATH": os.environ["VLADDB_OLD_DUCKDB"]}
    version, count = subprocess.check_output(line, env=old, text=True).split()
    assert version.startswith("1.4.")
    assert int(count) == sum(rows(demo, f"select count(*) from {table}")[0][0] for table in demo.tables)


def test_state_from_a_later_release_or_a_damaged_one_is_refused_and_kept(project):
    path = project / "state.duckdb"
    with duckdb.connect(path) as state:
        state.execute("update format set version = version + 1")
    for content, advice in ((path.read_bytes(), "Upgrade vladdb"), (b"not a database" * 999, "Cannot read")):
        path.write_bytes(content)
        with pytest.raises(vladdb.VladdbError, match=advice):
            vladdb.build(project)
        assert path.read_bytes() == content
