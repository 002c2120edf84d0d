"""A project's folder as sites set it up: with links, mounts, modes, several accounts and backups."""

import os
import shlex
import shutil
import stat
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pytest
from helpers import rows, run, write_project

import vladdb
from vladdb.commands import review as reviewing
from vladdb.paths import SQL
from vladdb.store.folder import ProjectFolder

TOML = """
inputs.episodes = "episodes.csv"
monitor.limits = [{ odds_ratio = 2, h = 3 }]
[indicators.deaths]
outcome.kind = "in_hospital_death"
risk.expected = "risk"
"""
EPISODES = "episode_id,hospital,discharged,died,risk\n" + "".join(f"{n},A,2020-01-0{n},1,0.1\n" for n in range(1, 7))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = write_project(tmp_path_factory.mktemp("built"), TOML, episodes=EPISODES)
    vladdb.build(folder).close()
    return folder


@pytest.fixture
def project(built, tmp_path):
    return shutil.copytree(built, tmp_path / "project")


def review(folder, note):
    reviewing.review(folder, [1], {"status": "investigating", "note": note, "reviewed_by": "QA"})


def notes(database):
    with duckdb.connect() as connection:
        connection.execute(f"attach '{database}' as kept (read_only)")
        return [note for (note,) in connection.sql("select note from kept.reviews order by review_id").fetchall()]


def test_links_are_followed_and_modes_are_kept(project, stub_graph, tmp_path):
    modes = {"state.duckdb": 0o600, "build": 0o700, "build/results.duckdb": 0o640, "build/parquet": 0o750}
    for name in ("state.duckdb", "build"):
        (project / name).symlink_to((project / name).rename(tmp_path / name))
    for name, mode in modes.items():
        (tmp_path / name).chmod(mode)
    review(project, "Kept")
    vladdb.build(project).close()
    assert (project / "state.duckdb").is_symlink() and (project / "build").is_symlink()
    assert {name: stat.S_IMODE((tmp_path / name).stat().st_mode) for name in modes} == modes
    assert notes(tmp_path / "state.duckdb") == notes(tmp_path / "build" / "results.duckdb") == ["Kept"]
    assert not [*tmp_path.glob(".*"), *tmp_path.glob("build/.*")]


@pytest.mark.slow
def test_the_state_and_the_results_may_be_mounts(project, tmp_path):
    private = ["unshare", "--mount", "--map-root-user", "sh", "-ec"]
    if not shutil.which("unshare") or subprocess.run([*private, "true"], check=False).returncode:
        pytest.skip("needs a mount namespace of its own")
    shutil.copy(project / "state.duckdb", tmp_path)
    shutil.copytree(project / "build", tmp_path / "build")
    program = f"{shlex.quote(sys.executable)} -m vladdb"
    script = f"""
        mount --bind ../state.duckdb state.duckdb
        mount --bind ../build build
        {program} review 1 --status open --note Kept
        {program} build
    """
    subprocess.run([*private, script], cwd=project, check=True)
    assert notes(tmp_path / "state.duckdb") == notes(tmp_path / "build" / "results.duckdb") == ["Kept"]
    assert rows(vladdb.open(tmp_path), "select count(*) from runs") == [(2,)]


@contextmanager
def account(number, group):
    """Act as an account that has a group of its own, is in `group` too, and lets no one else read its files."""
    groups, umask = os.getgroups(), os.umask(0o077)
    os.setgroups([group])
    os.setresgid(number, number, 0)
    os.setresuid(number, number, 0)
    try:
        yield
    finally:
        os.setresuid(0, 0, 0)
        os.setresgid(0, 0, 0)
        os.setgroups(groups)
        os.umask(umask)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux" or os.getuid() != 0, reason="only root can act as other accounts")
def test_two_accounts_share_a_folder(project):
    first, second, group = 60001, 60002, 60000
    with account(first, group):
        if not os.access(SQL, os.R_OK):
            pytest.skip("other accounts cannot read this checkout")
    run(
        "review",
        "1",
        project,
        "--status",
        "open",
        "--note",
        "So that every library is imported, as other accounts may not be able to.",
    )
    run("report", project)
    with tempfile.TemporaryDirectory() as name:
        folder = write_project(Path(name), TOML, episodes=EPISODES)
        os.chown(folder, first, group)
        folder.chmod(0o770)
        for number in (first, second):
            with account(number, group):
                vladdb.build(folder).close()
                run("report", folder)
        with account(first, group):
            run("review", "1", folder, "--status", "open", "--note", "Shared", "--by", "QA")
            (folder / "state.duckdb").chmod(0o600)
        with account(second, group), pytest.raises(vladdb.VladdbError, match="This account may not read"):
            vladdb.build(folder)
        review(folder, "By root")
        assert (folder / "state.duckdb").stat().st_uid == first
        assert notes(folder / "state.duckdb") == ["Shared", "By root"]


def test_a_review_deletes_nothing_and_a_build_only_its_report(project, stub_graph):
    (project / "build" / "minutes.txt").write_text("Ours")
    run("report", project)
    run("report", project, "--unit", "A")
    before = set((project / "build").rglob("*"))
    run("review", "1", project, "--status", "open", "--note", "Notes pulled")
    assert set((project / "build").rglob("*")) == before
    assert "Notes pulled" in (project / "build/report/pages/vlad-deaths.A.html").read_text("utf-8")
    vladdb.build(project).close()
    assert {path.name for path in (project / "build").iterdir()} == {
        "minutes.txt",
        "parquet",
        "results.duckdb",
        "unit-reports",
    }


@pytest.mark.slow
def test_a_report_waits_for_a_review_and_shows_it(project, tmp_path):
    reviewed = shutil.copytree(project, tmp_path / "reviewed")
    review(reviewed, "Recorded meanwhile")
    home = ProjectFolder(project)
    with home.writing(keep_reports=True):
        line = [sys.executable, "-m", "vladdb", "report", project]
        report = subprocess.Popen(line, stderr=subprocess.PIPE, text=True)
        assert "Waiting for another vladdb command" in report.stderr.readline()
        shutil.copy(reviewed / "state.duckdb", home.drafts["state.duckdb"])
        shutil.copy(reviewed / "build" / "results.duckdb", home.drafts["results.duckdb"])
    report.communicate()
    assert "Recorded meanwhile" in (project / "build/report/pages/vlad-deaths.A.html").read_text("utf-8")


@pytest.mark.slow
def test_a_review_waits_for_a_report(project):
    with ProjectFolder(project).held_still():
        line = [sys.executable, "-m", "vladdb", "review", "1", project, "--status", "open", "--note", "Later"]
        waiting = subprocess.Popen(line, stderr=subprocess.PIPE, text=True)
        assert "Waiting for another vladdb command" in waiting.stderr.readline()
        assert notes(project / "state.duckdb") == []
    waiting.communicate()
    assert notes(project / "state.duckdb") == ["Later"]


@pytest.mark.parametrize("then", [vladdb.build, lambda folder: review(folder, "Third")])
def test_reviews_since_a_backup_are_recovered_from_the_results(project, then):
    review(project, "First")
    backup = (project / "state.duckdb").read_bytes()
    review(project, "Second")
    (project / "state.duckdb").write_bytes(backup)
    then(project)
    assert notes(project / "state.duckdb")[:2] == ["First", "Second"]


def test_a_backup_of_an_earlier_build_stops_whatever_would_lose_a_review(project, stub_graph):
    state = project / "state.duckdb"
    backup = state.read_bytes()
    vladdb.build(project).close()
    latest = state.read_bytes()
    state.write_bytes(backup)
    with pytest.raises(vladdb.VladdbError, match="different builds"):
        review(project, "Refused")
    state.write_bytes(latest)
    review(project, "Kept")
    state.write_bytes(backup)
    for attempt in (vladdb.build, lambda folder: review(folder, "Refused")):
        with pytest.raises(vladdb.VladdbError, match="lacks 1 of the published reviews"):
            attempt(project)
    assert notes(project / "build" / "results.duckdb") == ["Kept"]
    (project / "build" / "results.duckdb").write_bytes(b"damaged")
    with pytest.raises(vladdb.VladdbError, match="lacks 1 of the published reviews"):
        vladdb.build(project)


def test_a_closed_pipe_is_not_blamed_on_the_folder(project):
    with pytest.raises(BrokenPipeError), ProjectFolder(project).held_still():
        raise BrokenPipeError
