import gc
import os
from pathlib import Path

import pytest
from helpers import copy_project

import vladdb
from vladdb.demo import write_project

gc.set_threshold(100_000)  # As in the command line, frequent collections would slow every build.


@pytest.fixture(scope="session")
def shared():
    if not os.environ.get("VLADDB_SHARED"):
        pytest.skip("set VLADDB_SHARED to the folder with the reference data")
    return Path(os.environ["VLADDB_SHARED"])


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    write_project(folder)
    return vladdb.build(folder)


@pytest.fixture(scope="session")
def sao_paulo(shared, tmp_path_factory):
    return vladdb.build(copy_project(shared / "data" / "sao_paulo", tmp_path_factory.mktemp("real") / "sao_paulo"))
