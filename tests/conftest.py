import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    if not os.environ.get("VLADDB_SHARED"):
        pytest.skip("set VLADDB_SHARED to the folder with the reference data")
    return Path(os.environ["VLADDB_SHARED"])
