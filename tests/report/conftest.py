import pytest
from helpers import made_once

from vladdb.report import write_site


@pytest.fixture(scope="session")
def demo_site(demo, tmp_path_factory):
    return made_once(tmp_path_factory, "demo_site", lambda folder: write_site(demo, folder))
