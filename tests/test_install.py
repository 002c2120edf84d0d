"""An installed copy carries its SQL, indicators and templates."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent


def pip(*arguments):
    subprocess.run(
        [sys.executable, "-m", "pip", *arguments, "--quiet", "--no-deps", "--no-build-isolation"], check=True
    )


@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=pytest.mark.slow)])
def test_an_install_runs_the_demo_outside_the_checkout(tmp_path, source):
    if source == "wheel":
        pip("wheel", CHECKOUT, "--wheel-dir", tmp_path)
        (package,) = tmp_path.glob("*.whl")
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
    assert len(list(tmp_path.glob("vladdb-demo/build/charts/*.png"))) == 4
