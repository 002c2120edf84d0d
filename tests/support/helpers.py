"""Builds small projects from text."""

import os
import shutil
import subprocess
import sys
from textwrap import dedent

from click.testing import CliRunner
from filelock import FileLock

import vladdb
from vladdb.cli.commands import app
from vladdb.commands.review import review as record_review


def write_project(folder, toml_text, **csv_texts):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "vladdb.toml").write_text(dedent(toml_text), encoding="utf-8")
    for name, text in csv_texts.items():
        (folder / f"{name}.csv").write_text(dedent(text).lstrip("\n"), encoding="utf-8")
    return folder


def copy_project(source, folder):
    """A copy that can be built in, even if the source is read-only."""
    shutil.copytree(source, folder, copy_function=shutil.copyfile)
    for path in [folder, *folder.rglob("*/")]:
        path.chmod(0o755)
    return folder


def made_once(tmp_path_factory, name, make):
    """The folder that `make` fills, for all of pytest's workers to read. The first to ask for it makes it."""
    own = tmp_path_factory.getbasetemp()
    common = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    folder = common / f"{name}-once"
    with FileLock(common / f"{name}.lock"):
        if not folder.exists():
            draft = tmp_path_factory.mktemp(name) / name
            make(draft)
            draft.rename(folder)
    return folder


def built_once(tmp_path_factory, name, write, afterwards=lambda folder: None):
    """The results in this worker's copy of the project that `write` puts in a folder. One worker builds it."""

    def make(folder):
        write(folder)
        vladdb.build(folder).close()
        afterwards(folder)

    built = made_once(tmp_path_factory, name, make)
    return vladdb.open(shutil.copytree(built, tmp_path_factory.mktemp(name), dirs_exist_ok=True))


def build_project(folder, toml_text, **csv_texts):
    # On tables this small, a second thread costs more than it saves.
    return vladdb.build(write_project(folder, toml_text, **csv_texts), threads=1)


def rows(results, query, parameters=None):
    return list(zip(*(column.to_pylist() for column in results.sql(query, parameters).columns), strict=True))


def run(*arguments):
    """Run a command that must succeed in this process, which saves importing the libraries again."""
    done = CliRunner().invoke(app, [*map(os.fspath, arguments)], catch_exceptions=False)
    assert done.exit_code in ((0, 3) if "--exit-code" in arguments else (0,)), done.output
    return done


def review(folder, alert_id, status, finding, note, by, **more):
    said = {"status": status, "finding": finding, "note": note, "reviewed_by": by}
    return record_review(folder, [alert_id], said | more)[0][1]


def attempt(*arguments):
    """Run a command that may fail in this process. It ends as in `command`, but log messages go to pytest."""
    done = CliRunner().invoke(app, [*map(os.fspath, arguments)])
    refusal = f"{done.exception}\n" if isinstance(done.exception, vladdb.VladdbError) else ""
    if not refusal and isinstance(done.exception, Exception):
        raise done.exception
    return subprocess.CompletedProcess(arguments, done.exit_code, done.stdout, done.stderr + refusal)


def command(*arguments, **options):
    """Run vladdb in a process of its own."""
    line = [sys.executable, "-m", "vladdb", *map(os.fspath, arguments)]
    return subprocess.run(line, capture_output=True, text=True, encoding="utf-8", check=False, **options)
