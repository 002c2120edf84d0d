"""What a hospital and a committee are sent. All data is synthetic."""

import getpass
import re
from datetime import date, timedelta

import openpyxl
import pytest
from helpers import copy_project, rows, run
from report_helpers import everything, words
from step_helpers import Steps

import vladdb
from vladdb.charts.words import day
from vladdb.demo import WINTER
from vladdb.paths import SQL

ALL_NO = {f"C{row}": "No" for row in range(5, 10)} | {"C10": "Notes read.", "C12": "Finished", "C13": "Audit lead"}


@pytest.fixture(scope="module")
def project(demo, tmp_path_factory):
    folder = copy_project(demo.folder, tmp_path_factory.mktemp("letters") / "project")
    run("report", folder, "--board", "--unit", "H04", "--unit", "H09", "--out", folder / "outbox")
    return folder


def part(path, start, end):
    return words(path).split(start, 1)[1].split(end)[0]


def paper(folder, ending=""):
    return folder / f"board-{date.today():%Y-%m}{ending}.html"


def test_the_letter_opens_with_what_was_seen_and_what_is_asked_by_when(demo, project):
    letter = project / "outbox" / "unit-H04.html"
    first = part(letter, "To the medical director", "The evidence follows")
    [(observed, expected)] = rows(
        demo, "select observed, expected from alerts where unit = 'H04' and indicator = 'hospital_mortality'"
    )
    assert " ".join(f"answer by {day(date.today() + timedelta(30))}".split()) in first
    assert f"Possible data problem {observed} deaths where {expected:.1f} were expected" in first
    assert "secondary diagnoses recorded as before" in first
    assert not re.search("DRAFT|Got worse", first)


def test_the_workbook_lists_every_death_once(demo, project):
    events = """
        select distinct episode_id from alerts inner join vlad using (indicator, unit)
        where unit = 'H04' and direction = 'worse' and case_number between from_case and to_case and vlad.observed = 1
    """
    wanted = sorted(episode for (episode,) in rows(demo, events))
    _, *listed = openpyxl.load_workbook(project / "outbox" / "unit-H04.xlsx")["Cases"].values
    assert len(wanted) > 100
    assert sorted(row[1] for row in listed) == wanted
    assert not any(episode in words(project / "outbox" / "unit-H04.html") for episode in wanted)


def test_every_doubt_has_its_question():
    parts = "".join(path.read_text("utf-8") for path in (SQL / "7_quality" / "doubts").rglob("*.sql"))
    kinds = set(re.findall(r"'(\w+)' as doubt", parts)) - {"rejected"}
    assert len(kinds) > 10
    assert kinds - {"changed_coding"} <= {doubt for (doubt,) in rows(Steps(), "select doubt from caveat_questions")}


def test_the_board_paper_tells_the_demo_s_hospitals_apart(demo, project):
    first = paper(project / "outbox")
    winter = """select sum(observed) from shared_changes
        where indicator = 'hospital_mortality' and diagnosis_group = 'all' and month between ? and ?"""
    assert f"{rows(demo, winter, [WINTER.starts, WINTER.ends])[0][0]} deaths" in part(
        first, "What all hospitals share", "Since the last paper"
    )
    changed = part(first, "Got worse:", "Higher than expected:")
    assert ("(H09)" in changed, "(H04)" in changed, "(H05)" in changed) == (True, False, False)
    assert "(H05)" in part(first, "Signal to review:", "Check the data first:")
    assert "(H04)" in part(first, "Check the data first:", "Overdue answers")
    overdue = part(first, "Overdue answers: 1", "What was learnt")
    assert re.search(r"\(H02\) was to answer by 8 Aug 2007\. Acute myocardial .*: \d+ deaths, [\d.]+ expected", overdue)
    assert "explained by the process of care" in words(first).split("What was learnt")[1]
    assert not re.search('VLAD|CUSUM|funnel|odds|[Ll]evel \\d|src=|href="(?!data)', words(first))


def test_one_answer_closes_related_alerts_and_shows_in_the_next_paper(demo, project, tmp_path):
    folder = copy_project(project, tmp_path / "project")
    first = paper(folder / "build" / "board-papers").read_bytes()
    book = openpyxl.load_workbook(project / "outbox" / "unit-H09.xlsx")
    for cell, value in ALL_NO.items():
        book["Response"][cell] = value
    book.save(tmp_path / "back.xlsx")
    run("import-reviews", tmp_path / "back.xlsx", folder)
    with vladdb.open(folder) as results:
        closed = rows(results, "select review_status from alerts where unit = 'H09' and direction = 'worse'")
        assert closed == [("closed",)] * 2
        pattern = "select pattern, verdict from priorities where unit = 'H09' and event_name = 'deaths'"
        assert rows(results, pattern) == [("changed", "as_expected")]
    for _ in range(2):
        run("report", folder, "--board", "--with-notes")
    second = paper(folder / "build" / "board-papers", "-2")
    assert len(list(second.parent.glob("*.html"))) == 2
    assert paper(second.parent).read_bytes() == first
    assert "Reviews finished: Specimen Plains Hospital (H09)." in part(second, "Since the last paper, of", "Where")
    assert re.search("no cause found. Asked .* data: no, .* staff: no. “Notes read.”", words(second))


def test_nothing_says_got_worse_once_a_review_blames_the_data(project, tmp_path):
    def listed():
        return next(line for line in run("priorities", folder).output.splitlines() if " H09 " in line)

    folder = copy_project(project, tmp_path / "project")
    assert "Got worse" in listed()
    own = rows(vladdb.open(folder), "select alert_id::text from alerts where unit = 'H09'")
    run("review", ",".join(number for (number,) in own), folder, "--status", "investigating", "--finding", "data")
    assert "Check the data first" in listed()
    for command in ("alerts", "signals"):
        lines = [line for line in run(command, folder, "--unit", "H09").output.splitlines() if " worse " in line]
        assert lines
        assert all(line.endswith("possible data problem") and "changed" not in line for line in lines)
    run("report", folder, "--board", "--unit", "H09", "--out", tmp_path)
    assert "Got worse" not in words(tmp_path / "unit-H09.html").split("The verdict")[0]
    assert "a review found at fault" in part(tmp_path / "unit-H09.html", "What is asked", "How to answer")
    [written] = tmp_path.glob("board-*.html")
    assert "(H09)" not in part(written, "Got worse:", "Higher than expected:")
    assert re.search(r"\(H09\)[^(]* a review found at fault", part(written, "Check the data first:", "Overdue answers"))


def test_no_login_name_is_sent(project, tmp_path, monkeypatch):
    monkeypatch.setattr(getpass, "getuser", lambda: "login42")
    folder = copy_project(project, tmp_path / "project")
    [(alert_id,)] = rows(vladdb.open(folder), "select alert_id from alerts where unit = 'H06' limit 1")
    run("review", str(alert_id), folder, "--status", "closed", "--note", "Seen to.")
    run("report", folder, "--board", "--with-notes", "--unit", "H06", "--out", tmp_path / "out")
    sent = [everything(path) for path in sorted(tmp_path.glob("out/*.html"))]
    assert [("Seen to." in text, "login42" in text) for text in sent] == [(True, False), (False, False)]


def test_only_worse_alerts_choose_a_unit_unless_better_ones_are_asked_for(with_wards, tmp_path):
    for options, has_alder in (([], False), (["--with-better"], True)):
        run("report", with_wards.folder, "--alerted-units", *options, "--out", tmp_path)
        assert (tmp_path / "unit-ALDER.html").exists() == has_alder
