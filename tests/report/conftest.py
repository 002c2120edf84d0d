import pytest

from vladdb.report import write_site


@pytest.fixture(scope="session")
def demo_site(demo, tmp_path_factory):
    return write_site(demo, tmp_path_factory.mktemp("demo_site")).parent
