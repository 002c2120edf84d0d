"""The command line: its output, its exit codes and what it imports."""

import csv
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import MagicMock

import pytest
import synthetic
from helpers import attempt, build_project, command, rows, run

from vladdb.cli import main
from vladdb.demo import PLANTED, caught

TOML = synthetic.HEART_FAILURE + synthetic.BASELINE_2020
EPISODES = synthetic.as_csv(synthetic.episodes(900))


def published(folder):
    return {path: path.read_bytes() for path in [folder / "state.duckdb", *folder.glob("build/**/*.*")]}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    with build_project(tmp_path_factory.mktemp("built"), TOML, episodes=EPISODES) as results:
        return results.folder


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "old", "new", "told"),
    [
        (
            "vladdb.toml",
            "risk.age_reference = 60",
            "risk.age_reference = 65",
            ["indicators.hf.risk", "age_reference = 65", "60, 70"],
        ),
        ("vladdb.toml", "principal_diagnosis", "principle_diagnosis", ["principle_diagnosis", "principal_diagnosis"]),
        ("episodes.csv", ",died", ",dead", ["died", "dead"]),
    ],
)
def test_a_mistake_exits_1_and_leaves_the_last_results(built, tmp_path, file, old, new, told):
    shutil.copytree(built, tmp_path, dirs_exist_ok=True)
    before = published(tmp_path)
    (tmp_path / file).write_text((tmp_path / file).read_text().replace(old, new))
    for name in ("check", "build"):
        done = attempt(name, tmp_path)
        assert done.returncode == 1
        assert [word for word in [file, *told] if word not in done.stderr] == [], done.stderr
    assert published(tmp_path) == before


@pytest.mark.slow
def test_a_starter_checks_without_writing_and_then_runs_on_its_schedule(tmp_path):
    folder = tmp_path / "my project"
    run("init", folder)
    before = sorted(folder.rglob("*"))
    assert "0 rejected" in run("check", folder).stdout
    assert sorted(folder.rglob("*")) == before

    monthly = ["sh", folder / "schedule" / "monthly.sh"]
    installed = {**os.environ, "VLADDB": str(Path(sys.executable).with_name("vladdb"))}
    first = subprocess.run(monthly, env=installed, capture_output=True, text=True)
    assert (first.returncode, "Worse than expected" in first.stdout) == (3, True)
    run("changes", folder, "--acknowledge")
    second = subprocess.run(monthly, env=installed, capture_output=True, text=True)
    assert (second.returncode, second.stdout) == (0, "")
    assert (folder / "build" / "report" / "index.html").exists()


def test_signals_are_listed_as_a_table_csv_or_json(demo):
    chart = ["signals", demo.folder, "--indicator", "stroke_mortality", "--unit", "H03"]
    ((count,),) = rows(demo, "select count(*) from signals where indicator = 'stroke_mortality' and unit = 'H03'")
    assert run(*chart).stdout.count("\nstroke_mortality") == count > 0
    assert len(list(csv.DictReader(run(*chart, "--format", "csv").stdout.splitlines()))) == count
    assert [signal["unit"] for signal in json.loads(run(*chart, "--format", "json").stdout)] == ["H03"] * count


@pytest.mark.parametrize(
    ("arguments", "told"),
    [(["signals", "--indicator", "stroke"], "stroke_mortality"), (["query", "from signal"], "signals")],
)
def test_a_mistyped_name_is_an_error_and_not_an_empty_list(demo, arguments, told):
    done = command(*arguments, cwd=demo.folder)
    assert (done.returncode, done.stdout, told in done.stderr) == (1, "", True)


@pytest.mark.parametrize("name", ["--help", "signals", "alerts"])
def test_light_commands_import_nothing_heavy(demo, name):
    done = command(name, cwd=demo.folder, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"altair", "ibis", "numpy", "pandas", "pyarrow", "pydantic", "scipy", "statsmodels"}


def test_the_demo_catches_each_planted_change(demo):
    lines = caught(demo)
    assert [change.direction for change in PLANTED] == [line.split('The first "')[1].split('"')[0] for line in lines]
    assert ["possible data problem" in line for line in lines] == [change.odds_ratio == 1 for change in PLANTED]


def test_a_printed_command_quotes_its_folder(tmp_path):
    said = run("init", tmp_path / "a $b c", "--layout", "sih").stdout
    assert shlex.split(said.partition("then run: ")[2]) == ["vladdb", "check", str(tmp_path / "a $b c")]


def test_click_expands_no_argument_on_windows(monkeypatch):
    monkeypatch.setattr("vladdb.cli.commands.app", app := MagicMock())
    for name in ("signal.signal", "gc.set_threshold", "gc.freeze"):
        monkeypatch.setattr(name, MagicMock())
    main()
    assert app.call_args.kwargs["windows_expand_args"] is False
