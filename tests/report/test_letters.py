"""What a hospital and a committee are sent. All data is synthetic."""

import getpass
import re
from datetime import date, timedelta

import openpyxl
import pytest
from helpers import build_project, copy_project, rows, run
from markupsafe import Markup
from report_helpers import everything, words
from step_helpers import Steps
from synthetic import BASELINE_2020, HEART_FAILURE, as_csv, episodes

import vladdb
from vladdb.charts.words import day
from vladdb.demo import WINTER
from vladdb.paths import SQL
from vladdb.report import write_unit_file
from vladdb.report.contents import QUERIES
from vladdb.responses.form import CASE_HEADINGS
from vladdb.results import records

ALL_NO = {f"C{row}": "No" for row in range(5, 10)} | {"C10": "Notes read.", "C12": "Finished", "C13": "Audit lead"}


@pytest.fixture(scope="module")
def project(demo, tmp_path_factory):
    folder = copy_project(demo.folder, tmp_path_factory.mktemp("letters") / "project")
    run("report", folder, "--board", "--unit", "H04", "--unit", "H09", "--out", folder / "outbox")
    return folder


def part(path, start, end):
    return words(path).split(start, 1)[1].split(end)[0]


def listed_in(board):
    """The text of each hospital's row in a board paper."""
    found = board.read_text("utf-8").split('class="listed')[1].split("</table>")[0].split("<tr>")[2:]
    texts = [" ".join(Markup(row.replace("<td>", " ")).striptags().split()) for row in found]
    assert len({re.search(r"H\d\d", text)[0] for text in texts}) == len(texts)
    return {re.search(r"H\d\d", text)[0]: text for text in texts}


def paper(folder, ending=""):
    return folder / f"board-{date.today():%Y-%m}{ending}.html"


def test_page_one_has_the_verdict_one_pair_of_figures_and_the_request(demo, project):
    first = part(project / "outbox" / "unit-H09.html", "To the medical director", "Could something else explain it?")
    [(reason,)] = rows(demo, "select reason from priorities where unit = 'H09' and event_name = 'deaths'")
    assert f"Got worse {reason}" in first
    assert " ".join(f"respond by {day(date.today() + timedelta(30))}".split()) in first
    assert len(set(re.findall(r"[\d.]+ (?:were )?expected", first))) == 1


def test_the_workbook_lists_every_death_once_and_the_least_expected_first(demo, project):
    events = """
        select distinct episode_id from alerts inner join vlad using (indicator, unit)
        where unit = 'H04' and direction = 'worse' and case_number between from_case and to_case and vlad.observed = 1
    """
    wanted = sorted(episode for (episode,) in rows(demo, events))
    headings, *listed = openpyxl.load_workbook(project / "outbox" / "unit-H04.xlsx")["Cases"].values
    assert len(wanted) > 100
    assert sorted(row[1] for row in listed) == wanted
    risks = [row[headings.index(CASE_HEADINGS["expected"])] for row in listed]
    assert risks == sorted(risks)
    assert not any(episode in words(project / "outbox" / "unit-H04.html") for episode in wanted)


def test_every_doubt_has_its_question():
    parts = "".join(path.read_text("utf-8") for path in (SQL / "7_quality" / "doubts").rglob("*.sql"))
    kinds = set(re.findall(r"'(\w+)' as doubt", parts)) - {"rejected"}
    assert len(kinds) > 10
    # These name the column or the month that changed, so they write their own questions.
    assert kinds - {"changed_coding", "changed_recording", "changed_cohort", "baseline_moved"} <= {
        doubt for (doubt,) in rows(Steps(), "select doubt from caveat_questions")
    }


def test_the_board_paper_tells_the_demo_s_hospitals_apart(demo, project):
    first = paper(project / "outbox")
    winter = """select sum(observed) from shared_changes
        where indicator = 'hospital_mortality' and diagnosis_group = 'all' and month between ? and ?"""
    assert f"{rows(demo, winter, [WINTER.starts, WINTER.ends])[0][0]}" in part(
        first, "Changes across all hospitals", "What was learnt"
    )
    listed = listed_in(first)
    assert "Got worse" in listed["H09"] and "Signal to review" in listed["H05"]
    assert re.search("Check the data first Whole-hospital mortality.*its records and patients", listed["H04"])
    assert listed["H02"].endswith("Chase its response, which was due on 8 Aug 2007.")
    unsent = sum("Write to ask for a review" in row for row in listed.values())
    decisions = part(first, "Hospital outcomes The board is asked to:", "note the results")
    assert "chase 1 hospital whose" in decisions and f"write to {unsent} hospitals" in decisions
    assert "explained by the way that care was given" in words(first).split("What was learnt")[1]
    assert "Expected deaths (larger hospitals to the right)" in words(first)
    assert not re.search('VLAD|CUSUM|odds|[Ll]evel \\d|src=|href="(?!data)', words(first))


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
    assert "Reviews finished: Specimen Plains Hospital (H09)." in part(second, "Since the last paper, of", "What was")
    assert "found no cause. “Notes read.”" in words(second)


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
    assert "a review found at fault" in part(tmp_path / "unit-H09.html", "Please check", "How to respond")
    [written] = tmp_path.glob("board-*.html")
    assert "Check the data first" in listed_in(written)["H09"] and "Got worse" not in listed_in(written)["H09"]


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


@pytest.mark.slow
def test_a_rise_at_every_hospital_reaches_the_board_as_shared(tmp_path):
    def odds(_, day):
        return 4 if date(2021, 6, 1) <= day <= date(2021, 8, 31) else 1

    toml = f"{HEART_FAILURE}{BASELINE_2020}[monitor]\nlimits = [{{ odds_ratio = 2, false_alarm.probability = 0.01 }}]"
    extract = as_csv(episodes(9600, 1, "ABCDEFGH", days=731, odds=odds))
    with build_project(tmp_path, toml, episodes=extract) as results:
        shared = "select unit, verdict, priorities.reason from priorities inner join alerts using (alert_id, unit)"
        (unit, verdict, reason), *_ = rows(results, f"{shared} where alerts.pattern = 'shared' order by rank, unit")
    assert (verdict, "Results elsewhere were also worse in the same months." in reason) == ("signal", True)
    run("report", tmp_path, "--board", "--unit", unit, "--out", tmp_path / "out")
    assert reason in words(tmp_path / "out" / f"unit-{unit}.html")
    assert reason in words(paper(tmp_path / "out")) and "Changes across all hospitals" in words(paper(tmp_path / "out"))


def test_a_board_paper_s_trend_is_on_the_basis_of_its_figures(demo):
    bars = [bar for bar in records.rows(demo, QUERIES / "board_trends.sql") if bar["event_name"] == "deaths"]
    for unit, quotes_alert in (("H09", True), ("H06", True), ("H04", False)):
        own = [
            bar for bar in bars if (bar["unit"], bar["quotes_alert"], bar["is_quoted"]) == (unit, quotes_alert, True)
        ]
        [(summary,)] = rows(demo, "select summary from priorities where unit = ? and event_name = 'deaths'", [unit])
        observed, expected = re.search(r"had (\d+) deaths, against ([\d.]+)", summary).groups()
        drawn = sum(bar["gap"] * ((bar["ends"] - bar["starts"]).days + 1) for bar in own)
        assert drawn == pytest.approx(int(observed) - float(expected), rel=0.1)


def test_a_letter_s_funnel_names_no_hospital(demo, tmp_path):
    figure = write_unit_file(demo, "H03", tmp_path).read_text("utf-8").split("<figure")[1].split("</figure>")[0]
    assert "This hospital" in figure
    assert not re.search(r"H\d\d|\w Hospital", figure)


def test_a_request_that_is_not_behind_the_verdict_has_its_own_figures(demo, tmp_path):
    request = part(write_unit_file(demo, "H03", tmp_path), "and respond by", "We ask for this step")
    assert re.search(r"run of better results than expected from .* with \d+ deaths against", request)


def test_the_board_does_not_ask_again_about_a_hospital_whose_review_is_finished(project, tmp_path):
    folder = copy_project(project, tmp_path / "project")
    with vladdb.open(folder) as results:
        [(own,)] = rows(results, "select string_agg(alert_id, ',') from alerts where unit = 'H05'")
    run("review", own, folder, "--status", "closed", "--finding", "staff")
    run("report", folder, "--board", "--unit", "H05", "--out", tmp_path)
    assert re.search("Check the data first.*Its review is finished", listed_in(next(tmp_path.glob("board-*")))["H05"])
    assert "We are not asking for a response" in words(tmp_path / "unit-H05.html")
