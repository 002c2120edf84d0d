import pytest
from helpers import copy_project, made_once
from report_helpers import WARDS, build_awkward

import vladdb
from vladdb.report import write_site


@pytest.fixture(scope="session")
def demo_site(demo, tmp_path_factory):
    return made_once(tmp_path_factory, "demo_site", lambda folder: write_site(demo, folder))


@pytest.fixture(scope="module")
def with_wards(tmp_path_factory):
    """The awkward hospitals, charted by ward too."""
    built = made_once(tmp_path_factory, "with_wards", lambda folder: build_awkward(folder, more_toml=WARDS).close())
    return vladdb.open(copy_project(built, tmp_path_factory.mktemp("with_wards") / "project"))
