"""Builds small projects from text."""

import os
import shutil
import subprocess
import sys
from textwrap import dedent

from click.testing import CliRunner

import vladdb
from vladdb.cli.commands import app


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


def build_project(folder, toml_text, **csv_texts):
    return vladdb.build(write_project(folder, toml_text, **csv_texts))


def rows(results, query, parameters=None):
    return list(zip(*(column.to_pylist() for column in results.sql(query, parameters).columns), strict=True))


def run(*arguments):
    """Run a command that must succeed in this process, which saves importing the libraries again."""
    done = CliRunner().invoke(app, [*map(os.fspath, arguments)], catch_exceptions=False)
    assert done.exit_code in ((0, 3) if "--exit-code" in arguments else (0,)), done.output
    return done


def command(*arguments, **options):
    """Run vladdb in a process of its own."""
    line = [sys.executable, "-m", "vladdb", *map(os.fspath, arguments)]
    return subprocess.run(line, capture_output=True, text=True, encoding="utf-8", check=False, **options)
