"""An installed copy carries its SQL, indicators and templates."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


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
@pytest.mark.parametrize(("folder", "inside"), [("vladdb", ""), ("sql", "vladdb/"), ("warehouse", "vladdb/")])
def test_the_wheel_has_every_file(wheel, folder, inside):
    files = [path for path in (CHECKOUT / folder).rglob("*") if path.is_file() and path.suffix != ".pyc"]
    assert files
    with zipfile.ZipFile(wheel) as archive:
        assert {inside + path.relative_to(CHECKOUT).as_posix() for path in files} <= set(archive.namelist())


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_runs_the_demo_outside_the_checkout(tmp_path, wheel, source):
    if source == "wheel":
        package = wheel
    elif (CHECKOUT / ".git").exists():
        package = f"git+{CHECKOUT.as_uri()}"
    else:
        pytest.skip("this copy is not a git checkout")
    pip("install", package, "--target", tmp_path / "site")

    def run(*arguments):
        installed = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=installed, text=True)

    assert run("-c", "from vladdb.paths import SQL; print(SQL)").startswith(str(tmp_path))
    said = run("-m", "vladdb", "demo")
    assert "synthetic" in said
    assert (tmp_path / said.splitlines()[-1].removeprefix("Open the report: ")).is_file()
    assert len(list(tmp_path.glob("vladdb-demo/build/charts/*.png"))) == 5
