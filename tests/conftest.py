import gc
import os
from contextlib import contextmanager
from pathlib import Path

import pytest
from helpers import built_once, copy_project
from release_helpers import RECORDS, unpack

from vladdb.commands import build
from vladdb.demo import record_review, write_project
from vladdb.engine.catalogue import result_tables

gc.set_threshold(100_000)  # As in the command line, frequent collections would slow every build.


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The two large projects take long to build, so whatever needs one is slow."""
    for item in items:
        if {"demo", "sao_paulo"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def shared():
    if not os.environ.get("VLADDB_SHARED"):
        pytest.skip("set VLADDB_SHARED to the folder with the reference data")
    return Path(os.environ["VLADDB_SHARED"])


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    return built_once(tmp_path_factory, "demo", write_project, record_review)


@pytest.fixture(scope="session")
def sao_paulo(shared, tmp_path_factory):
    return built_once(tmp_path_factory, "sao_paulo", lambda folder: copy_project(shared / "data" / "sao_paulo", folder))


@pytest.fixture(scope="session")
def amazonas(shared, tmp_path_factory):
    return built_once(tmp_path_factory, "amazonas", lambda folder: copy_project(shared / "data" / "amazonas", folder))


@pytest.fixture(scope="session", params=RECORDS)
def release(request):
    return request.param


@pytest.fixture(scope="session")
def upgraded(release, tmp_path_factory):
    """The reviewed project that each release left, after one build of today's. Copy it to change it."""
    return built_once(tmp_path_factory, f"upgraded-{release}", lambda folder: unpack("reviewed", folder, release))


@pytest.fixture(scope="session")
def rebuilt(tmp_path_factory):
    """That of the first release alone, for tests that need any project with reviews."""
    return built_once(tmp_path_factory, "upgraded-1.0.0", lambda folder: unpack("reviewed", folder))


@pytest.fixture
def stub_graph(monkeypatch):
    """For tests of files and locks: a build publishes the project's last results again, and runs only their `runs`."""
    real_run, real_prepared, last = build.run, build.prepared, {}

    @contextmanager
    def prepared(connection, project, *others, **options):
        last["parquet"] = project.folder / "build" / "parquet"
        with real_prepared(connection, project, *others, **options):
            yield ["runs"]

    def run(connection, targets, publish):
        if "runs" in targets:
            return real_run(connection, targets, publish)
        times = real_run(connection, ["extract_span", "input_counts"])
        for name in set(targets) & set(result_tables()):
            connection.read_parquet(str(last["parquet"] / f"{name}.parquet")).create(f"results.{name}")
            connection.execute(f"create view if not exists {name} as from results.{name}")
            publish(connection, name)
        return times

    monkeypatch.setattr(build, "prepared", prepared)
    monkeypatch.setattr(build, "run", run)
