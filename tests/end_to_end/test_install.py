"""An installed copy carries its SQL, indicators and templates."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from alert_helpers import SUPPLIED, as_episodes
from helpers import write_project

from vladdb.demo import PLANTED

CHECKOUT = Path(__file__).parents[2]
PLACES = [("vladdb", ""), ("sql", "vladdb/"), ("warehouse", "vladdb/")]


def pip(*arguments):
    subprocess.run(
        [sys.executable, "-m", "pip", *arguments, "--quiet", "--no-deps", "--no-build-isolation"], check=True
    )


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", CHECKOUT, "--wheel-dir", folder)
    (path,) = folder.glob("*.whl")
    return path


@pytest.mark.slow
@pytest.mark.parametrize(("folder", "inside"), PLACES)
def test_the_wheel_has_every_file(wheel, folder, inside):
    files = [path for path in (CHECKOUT / folder).rglob("*") if path.is_file() and path.suffix != ".pyc"]
    assert files
    with zipfile.ZipFile(wheel) as archive:
        assert {inside + path.relative_to(CHECKOUT).as_posix() for path in files} <= set(archive.namelist())


def install(package, folder):
    """Install into `folder`/site. Returns a function that runs that copy's command in `folder`."""
    pip("install", package, "--target", folder / "site")

    def python(*arguments):
        installed = {**os.environ, "PYTHONPATH": str(folder / "site")}
        return subprocess.check_output([sys.executable, *arguments], cwd=folder, env=installed, text=True)

    assert python("-c", "from vladdb.paths import SQL; print(SQL)").startswith(str(folder))
    return lambda *arguments: python("-m", "vladdb", *arguments)


@pytest.mark.slow
def test_an_install_runs_the_demo_outside_the_checkout(tmp_path, wheel):
    said = install(wheel, tmp_path)("demo")
    assert "synthetic" in said
    assert (tmp_path / said.splitlines()[-1].removeprefix("Open the report: ")).is_file()
    assert len(list(tmp_path.glob("vladdb-demo/build/charts/*.png"))) == len(PLANTED)


@pytest.mark.slow
@pytest.mark.skipif(not (CHECKOUT / ".git").exists(), reason="this copy is not a git checkout")
def test_an_install_from_git_has_every_committed_file_and_runs(tmp_path):
    vladdb = install(f"git+{CHECKOUT.as_uri()}", tmp_path)
    for folder, inside in PLACES:
        listing = ["git", "ls-tree", "-r", "--name-only", "HEAD", folder]
        names = subprocess.check_output(listing, cwd=CHECKOUT, text=True).splitlines()
        assert names
        assert [name for name in names if not (tmp_path / "site" / inside / name).is_file()] == []
    assert "0 rejected" in vladdb("check", write_project(tmp_path / "project", SUPPLIED, episodes=as_episodes("X..")))
