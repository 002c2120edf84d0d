"""A dated paper for a committee: one file of at most four pages, which says what changed since the last."""

import json
import re
from datetime import date
from itertools import accumulate, count
from pathlib import Path

import vl_convert

from vladdb.charts import plain
from vladdb.charts.figure import as_dict
from vladdb.charts.files import write_file
from vladdb.report.contents import QUERIES, Contents
from vladdb.report.rendering import STATIC, render
from vladdb.report.shared import shared_values
from vladdb.report.sketch import bar_sketch
from vladdb.responses.form import project_key
from vladdb.results import Results
from vladdb.results.records import Row, grouped, rows

_STAMP = re.compile(r'<script type="application/json" id="paper">(\{.*?\})</script>')
_MOST_ROWS, _MOST_LINES, _LINE_LENGTH = 40, 110, 60  # What fits on the pages that the list may take.
_WORDS = ("note", "action", "answers")


def write_board_paper(
    results: Results, archive: Path, out: Path | None = None, with_notes: bool = False
) -> tuple[Path, Path | None]:
    """Write the paper into the project's `archive`, and into `out` too. Returns its path, and the last paper's."""
    contents, folders = Contents(results), [archive, out] if out else [archive]
    [latest] = rows(results, "select coalesce(max(review_id), 0) as review_id from reviews")
    stamp = latest | {"day": str(contents.today), "run_id": contents.run["run_id"], "key": project_key(contents.run)}
    papers = _papers(results, folders)
    last = next((path for path in reversed(papers) if not stamp.items() <= papers[path].items()), None)
    stamp |= {"with_notes": with_notes}
    # With nothing new, the day's paper is the one that was written.
    page = next((path.read_bytes() for path in papers if papers[path] == stamp), None)
    if page is None:
        style = (STATIC / "report.css").read_text(encoding="utf-8")
        values = _values(contents, papers[last] if last else None)
        page = render("board.html", report=contents, stamp=stamp, style=style, **values).encode()
    # A paper is the record of what a committee was told, so no other takes its place.
    names = (f"board-{contents.today:%Y-%m}{f'-{number}' * (number > 1)}.html" for number in count(1))
    name = next(name for name in names if all(_is_free(folder / name, page) for folder in folders))
    return [write_file(folder / name, page) for folder in folders][-1], last


def _is_free(path: Path, page: bytes) -> bool:
    """A copy of this paper that was cut short may be replaced."""
    return not path.exists() or page.startswith(path.read_bytes())


def _papers(results: Results, folders: list[Path]) -> dict[Path, Row]:
    """This project's papers with their stamps, the earliest first."""
    keys = {project_key(run) for run in rows(results, "from runs")}
    paths = (path for folder in reversed(folders) for path in sorted(folder.glob("board-*.html")))
    pages = ((path, path.read_text(encoding="utf-8", errors="replace")) for path in paths)
    # One that was cut short, as by a full disk, was never a paper.
    stamps = ((path, _STAMP.search(page)) for path, page in pages if page.rstrip().endswith("</html>"))
    own = [(path, stamp) for path, found in stamps if found and (stamp := json.loads(found[1]))["key"] in keys]
    return dict(sorted(own, key=lambda paper: (paper[1]["run_id"], paper[1]["review_id"], paper[1]["day"])))


def _values(contents: Contents, last: Row | None) -> Row:
    listed = _listed(contents)
    trends = grouped(rows(contents.results, QUERIES / "board_trends.sql"), "event_name", "unit", "quotes_alert")
    lines = accumulate(max(2, sum(len(row["summary"]) // _LINE_LENGTH + 1 for row in own)) for own in listed)
    shown = min(_MOST_ROWS, sum(total <= _MOST_LINES for total in lines))
    return {
        "listed": listed,
        "shown": listed[:shown],
        "trends": {key: bar_sketch(spans) for key, spans in trends.items()},
        "others": grouped((own[0] for own in listed[shown:]), "verdict_label"),
        "steps": {
            step: [own for own in listed if any(row["step"] == step for row in own)]
            for step in ("chase", "send", "ask")
        },
        "funnel": _funnel(contents),
        "shared": shared_values(contents),
        "learnt": _learnt(contents),
        "last": last and last | {"day": date.fromisoformat(last["day"])} | _since(contents, contents.alerts, last),
    }


def _listed(contents: Contents) -> list[list[Row]]:
    """Each hospital that needs attention, with its verdicts. Overdue responses come first, so that none is cut off."""
    waiting = grouped((row for row in contents.alerts if row["is_open"] and row["direction"] == "worse"), "unit")
    verdicts = [
        row | _next_step(row, waiting.get(row["unit"], []))
        for row in sorted(contents.priorities, key=lambda row: row["gravity"])
    ]
    by_unit = grouped(verdicts, "unit").values()
    listed = ([row for row in own if row["gravity"] < 4] or own[:1] * (own[0]["step"] == "chase") for own in by_unit)
    return sorted(filter(None, listed), key=lambda own: own[0]["step"] != "chase")


def _next_step(verdict: Row, open_alerts: list[Row]) -> Row:
    due_on = min((alert["due_on"] for alert in open_alerts if alert["due_on"]), default=None)
    if any(alert["is_overdue"] for alert in open_alerts):
        step = "chase"
    elif open_alerts and all(alert["notified_on"] or alert["due_on"] for alert in open_alerts):
        step = "wait"
    elif verdict["verdict"] == "check_data" and (verdict["open_alerts"] or not verdict["was_reviewed"]):
        step = "ask"
    else:
        step = "send" if open_alerts else "watch"
    return {"step": step, "due_on": due_on}


def _funnel(contents: Contents) -> Row | None:
    """That of the indicator with the most deaths, or else events, as a picture that needs no script."""
    monitored = (about for about in contents.defined if about["monitored"] and not about["problem"])
    about = max(monitored, key=lambda about: (about["event_name"] == "deaths", about["events"]), default=None)
    if not about:
        return None
    verdicts = (row for row in contents.priorities if row["event_name"] == about["event_name"])
    higher = {row["unit"] for row in verdicts if row["gravity"] < 4 and not row["quotes_alert"]}
    if not (drawn := contents.figure(plain.funnel, about, higher, "Listed above for these months", True)):
        return None
    picture = as_dict(drawn.chart(None, None).properties(title=about["title"], width=600, height=220))
    # Vega numbers its clip paths across all that it has drawn, but the same results must give the same paper.
    svg, clips = vl_convert.vegalite_to_svg(picture), dict[str, int]()
    svg = re.sub(r"\bclip\d+", lambda found: f"clip{clips.setdefault(found[0], len(clips))}", svg)
    return {"notes": drawn.notes, "svg": svg}


def _by_unit(alerts: list[Row]) -> list[list[Row]]:
    return list(grouped(alerts, "unit").values())


def _learnt(contents: Contents) -> list[list[Row]]:
    """The reviews that closed alerts, the latest first. Those of one response to several alerts go together."""
    closing = []
    for alert in contents.alerts:
        if alert["review_status"] == "closed":
            said = [review for review in contents.reviews[alert["alert_id"]] if review["stands"]]
            closed = [review for review in said if review["status"] == "closed"][-1]
            closing.append(alert | {"review_id": closed["review_id"], "closed_on": closed["reviewed_at"]})
    closing.sort(key=lambda alert: -alert["review_id"])
    answers = grouped(closing, "unit", "direction", "finding", *_WORDS).values()
    return [sorted(alerts, key=lambda alert: -abs(alert["observed"] - alert["expected"])) for alerts in answers]


def _since(contents: Contents, alerts: list[Row], last: Row) -> Row:
    later = rows(contents.results, "from changes where run_id > $run_id", run_id=last["run_id"])

    def worse(*kinds: str) -> list[Row]:
        changed = {row["alert_id"] for row in later if row["kind"] in kinds}
        return [alert for alert in alerts if alert["alert_id"] in changed and alert["direction"] == "worse"]

    def reviewed(alert: Row, status: str) -> bool:
        said = (row for row in contents.reviews.get(alert["alert_id"], []) if row["review_id"] > last["review_id"])
        return alert["review_status"] == status and any(row["stands"] and row["status"] == status for row in said)

    new = [alert for alert in worse("appeared", "returned") if alert["is_current"]]
    grown = [alert for alert in worse("rose", "extended", "reopened") if alert["is_current"] and alert not in new]
    return {
        "new": _by_unit(new),
        "grown": _by_unit(grown),
        "withdrawn": _by_unit([alert for alert in worse("withdrawn") if alert["state"] == "withdrawn"]),
        "investigating": _by_unit([alert for alert in alerts if reviewed(alert, "investigating")]),
        "closed": _by_unit([alert for alert in alerts if reviewed(alert, "closed")]),
        "findings": sum(row["kind"] == "finding" for row in later),
    }
