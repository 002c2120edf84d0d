"""Every output gives a hospital the verdict that `priorities` has, and no other."""

import csv
import html
import io
import re

import pytest
from helpers import copy_project, rows, run
from step_helpers import Steps

import vladdb
from vladdb.report import names

VERDICT_LABELS = dict(rows(Steps(), "from verdict_labels"))
LABELS = "|".join(VERDICT_LABELS.values())
LISTED = ("got_worse", "high", "signal", "check_data")
ONLY_VERDICTS = "Got worse|Higher than expected|Signal to review|Check the data first|Lower than expected"


def tags(markup):
    return sorted(re.findall(r'class="tag verdict \w+">([^<]*)', markup))


def stray_labels(markup):
    """A verdict's words anywhere but in its tag. The guide at the end of a letter explains them all."""
    body = re.sub(r"(?s)<(script|style)\b.*?</\1>", "", markup).partition('<h2 id="verdicts">')[0]
    return re.findall(ONLY_VERDICTS, re.sub(r'class="tag verdict \w+">[^<]*', "", body))


def check_every_output(folder, out, letters):
    with vladdb.open(folder) as results:
        published = rows(
            results, "select unit, event_name, verdict, reason from priorities where unit_type = 'hospital'"
        )
    wanted, site = {}, folder / "build" / "report"
    for unit, _, verdict, _ in published:
        wanted[unit] = sorted([*wanted.get(unit, []), VERDICT_LABELS[verdict]])
    pages = {names.home_page("hospital", unit): unit for unit in wanted}
    run("report", folder)
    run("report", folder, "--board", *(part for unit in letters for part in ("--unit", unit)), "--out", out)

    listed = csv.DictReader(io.StringIO(run("priorities", folder, "--format", "csv").stdout))
    assert {(row["unit"], row["event_name"], row["verdict"]) for row in listed} >= {row[:3] for row in published}
    lines = re.findall(rf"(?m)^(\w+) +\d+  (\w+) .*?({LABELS})", run("priorities", folder).stdout)
    assert lines
    assert set(lines) <= {(event, unit, VERDICT_LABELS[verdict]) for unit, event, verdict, _ in published}

    overview = (site / "index.html").read_text("utf-8")
    before_grid, _, grid = overview.partition('id="grid"')
    for part, is_whole in ((before_grid, False), (grid, True)):
        found = [(re.search(r'class="unit" href="pages/([^"]*)"', row), tags(row)) for row in part.split("<tr")]
        shown = [(pages[link[1]], labels) for link, labels in found if link and labels]
        assert shown
        assert all(labels == wanted[unit] if is_whole else set(labels) <= set(wanted[unit]) for unit, labels in shown)
    assert stray_labels(overview) == []

    files = [(site / "pages" / page, unit) for page, unit in pages.items()]
    for path, unit in files + [(out / f"unit-{names.unit_stem(unit)}.html", unit) for unit in letters]:
        markup = path.read_text("utf-8")
        leading = tags(markup.split('id="verdict"')[1].split("</div>")[0])
        # A letter's first page leaves out further verdicts that call for nothing.
        assert leading == wanted[unit] or (path.parent == out and leading)
        assert {VERDICT_LABELS[verdict] for verdict in LISTED} & set(wanted[unit]) <= set(leading)
        assert set(tags(markup)) == set(wanted[unit])
        assert all(reason in html.unescape(markup) for each, _, _, reason in published if each == unit)
        assert stray_labels(markup) == []
    assert [path.name for path in site.glob("pages/vlad-*.html") if stray_labels(path.read_text("utf-8"))] == []

    paper = max(out.glob("board-*.html"), key=lambda path: path.stat().st_mtime_ns).read_text("utf-8")
    to_list = [(unit, verdict) for unit, _, verdict, _ in published if verdict in LISTED]
    shown = [
        (re.search(r"<b>.*?(\w+)\)?</b>", row)[1], tags(row))
        for row in paper.split('class="listed')[1].split("</table>")[0].split("<tr>")[2:]
    ]
    assert len(dict(shown)) == len(shown) == min(len(dict(to_list)), 40)
    for unit, labels in shown:
        assert labels == sorted(VERDICT_LABELS[verdict] for each, verdict in to_list if each == unit)
    return wanted


@pytest.mark.slow
@pytest.mark.parametrize("project", ["demo", "sao_paulo"])
def test_every_output_gives_the_one_verdict_before_and_after_reviews(project, request, tmp_path):
    folder = copy_project(request.getfixturevalue(project).folder, tmp_path / "project")
    with vladdb.open(folder) as results:
        behind = "select unit, alert_id::text from priorities where alert_id is not null and event_name = 'deaths'"
        (closed, _), (blamed, blamed_alert), *_ = rows(results, f"{behind} order by verdict <> 'got_worse', rank")
        letters = [unit for (unit,) in rows(results, "select min(unit) from priorities group by verdict")]
        to_close = rows(results, "select string_agg(alert_id, ',') from alerts where unit = ?", [closed])[0][0]
    before = check_every_output(folder, tmp_path / "before", {*letters, closed, blamed})
    (folder / "build" / "report" / "index.html").unlink()  # Or each review would write the site again.
    run("review", to_close, folder, "--status", "closed", "--finding", "process")
    run("review", blamed_alert, folder, "--status", "investigating", "--finding", "data")
    after = check_every_output(folder, tmp_path / "after", {closed, blamed})
    assert ("Got worse" in before[closed], "Got worse" in after[closed]) == (True, False)
