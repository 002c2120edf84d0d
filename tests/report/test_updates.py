"""After a review, the report has only its changed pages rewritten, and equals one written afresh. Data is synthetic."""

import json
import random
import shutil
from datetime import date, timedelta

import pytest
from helpers import rows, run
from report_helpers import WARDS, build_awkward

import vladdb

REVIEWS = [
    ["--status", "closed", "--finding", "data", "--note", "Miscoded"],
    ["--status", "closed"],
    ["--status", "investigating", "--owner", "Quality"],
    ["--status", "open"],
    ["--notified", "2021-01-04"],
]


def pages(site):
    """A workbook holds the time at which it was written."""
    found = (path for path in site.rglob("*.*") if path.suffix != ".xlsx" and not path.name.startswith("."))
    return {path.relative_to(site).as_posix(): path.read_bytes() for path in found}


def afresh(project):
    run("report", project, "--out", project / "afresh")
    return pages(project / "afresh")


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    build_awkward(folder := tmp_path_factory.mktemp("updates"), more_toml=WARDS).close()
    run("report", folder)
    return folder


@pytest.fixture
def project(reported, tmp_path):
    return shutil.copytree(reported, tmp_path / "project")


@pytest.mark.slow
def test_after_each_of_a_sequence_of_reviews(project):
    chance = random.Random(1)
    with vladdb.open(project) as results:
        alerts = [str(alert_id) for (alert_id,) in rows(results, "select alert_id from alerts")]
    chosen = [chance.sample(alerts, 2) for _ in REVIEWS]
    commands = [["review", ",".join(some), *options] for some, options in zip(chosen, REVIEWS, strict=True)]
    for command in [*commands, ["review", chosen[0][0], "--retract", "1"], ["changes", "--acknowledge"]]:
        run(*command, project)
        assert pages(project / "build" / "report") == afresh(project)


def test_only_changed_pages_are_rewritten_and_a_person_s_changes_are_kept(project):
    site = project / "build" / "report"
    (site / "index.html").write_text("Someone's work")
    before, times = pages(site), {name: (site / name).stat().st_mtime_ns for name in pages(site)}
    run("review", "1", project, "--status", "closed")
    changed = {name for name, content in pages(site).items() if content != before.get(name)}
    assert changed - {"kept/index.html"} == {name for name in times if (site / name).stat().st_mtime_ns != times[name]}
    assert 2 < len(changed) < len(before) / 4
    assert pages(site) == afresh(project) | {"kept/index.html": b"Someone's work"}


def test_an_answer_that_fell_due_since_shows_on_its_hospital_s_pages(project, monkeypatch):
    class Tomorrow(date):
        @classmethod
        def today(cls):
            return date.today() + timedelta(1)

    with vladdb.open(project) as results:
        first, other = rows(results, "select arg_min(alert_id, unit), arg_max(alert_id, unit) from alerts")[0]
    run("review", str(first), project, "--due", str(date.today()))
    monkeypatch.setattr("vladdb.report.contents.date", Tomorrow)
    run("review", str(other), project, "--note", "Another hospital")
    assert pages(project / "build" / "report") == afresh(project)
    assert json.loads((project / "build/report/assets/stamp.json").read_text())["day"] == str(Tomorrow.today())
