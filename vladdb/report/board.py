"""A dated paper for a committee: one file of at most four pages, which says what changed since the last."""

import json
import re
from datetime import date
from itertools import count
from pathlib import Path

from vladdb.charts.files import write_file
from vladdb.report.contents import Contents
from vladdb.report.overview import in_excess
from vladdb.report.rendering import STATIC, render
from vladdb.report.shared import shared_values
from vladdb.report.verdicts import VERDICTS, clearest_first, leading_first, subject, verdict
from vladdb.responses.form import project_key
from vladdb.results import Results
from vladdb.results.records import Row, grouped, rows

_STAMP = re.compile(r'<script type="application/json" id="paper">(\{.*?\})</script>')
_WORDS = ("note", "action", "answers")


def write_board_paper(results: Results, archive: Path, out: Path | None = None) -> tuple[Path, Path | None]:
    """Write the paper into the project's `archive`, and into `out` too. Returns its path, and the last paper's."""
    contents, folders = Contents(results), [archive, out] if out else [archive]
    [latest] = rows(results, "select coalesce(max(review_id), 0) as review_id from reviews")
    stamp = latest | {"day": str(contents.today), "run_id": contents.run["run_id"], "key": project_key(contents.run)}
    papers = _papers(results, folders)
    last = next((path for path in reversed(papers) if papers[path] != stamp), None)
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
    return not path.exists() or path.read_bytes() == page


def _papers(results: Results, folders: list[Path]) -> dict[Path, Row]:
    """This project's papers with their stamps, the earliest first."""
    keys = {project_key(run) for run in rows(results, "from runs")}
    paths = (path for folder in reversed(folders) for path in sorted(folder.glob("board-*.html")))
    stamps = ((path, _STAMP.search(path.read_text(encoding="utf-8", errors="replace"))) for path in paths)
    own = [(path, stamp) for path, found in stamps if found and (stamp := json.loads(found[1]))["key"] in keys]
    return dict(sorted(own, key=lambda paper: (paper[1]["run_id"], paper[1]["review_id"], paper[1]["day"])))


def _values(contents: Contents, last: Row | None) -> Row:
    alerts = sorted(contents.alerts, key=clearest_first)
    worse = [alert for alert in alerts if alert["is_charted"] and alert["direction"] == "worse"]
    overdue = sorted((alert for alert in alerts if alert["is_overdue"]), key=lambda alert: alert["due_on"])
    return {
        "verdicts": _verdicts(worse),
        "overdue": _by_unit(overdue),
        "unsent": _by_unit([row for row in worse if row["is_open"] and not row["notified_on"] and not row["due_on"]]),
        "shared": shared_values(contents),
        "priorities": in_excess(contents),
        "learnt": _learnt(contents),
        "last": last and last | {"day": date.fromisoformat(last["day"])} | _since(contents, alerts, last),
    }


def _verdicts(worse: list[Row]) -> dict[str, list[list[Row]]]:
    """A unit gets one for each indicator in which an alert is open. Closed ones count towards it, as in the ranking."""
    found: dict[str, list[Row]] = {name: [] for name in VERDICTS}
    for alerts in grouped((alert | {"subject": subject(alert)} for alert in worse), "subject").values():
        if any(alert["is_open"] for alert in alerts):
            leading, *others = leading_first(alerts)
            found[verdict(leading)] += [leading, *(alert for alert in others if alert["is_open"])]
    named = {alert["unit"] for name in ("changed", "long_standing", "doubted") for alert in found[name]}
    for name in ("unclear", "shared"):
        found[name] = [alert for alert in found[name] if alert["unit"] not in named]
    return {name: sorted(_by_unit(alerts), key=lambda own: clearest_first(own[0])) for name, alerts in found.items()}


def _by_unit(alerts: list[Row]) -> list[list[Row]]:
    return list(grouped(alerts, "unit").values())


def _learnt(contents: Contents) -> list[list[Row]]:
    """The reviews that closed alerts, the latest first. Those of one answer to several alerts go together."""
    closing = []
    for alert in contents.alerts:
        if alert["review_status"] == "closed":
            said = [review for review in contents.reviews[alert["alert_id"]] if review["stands"]]
            closed = [review for review in said if review["status"] == "closed"][-1]
            words = {name: next((row[name] for row in reversed(said) if row[name]), None) for name in _WORDS}
            closing.append(alert | words | {"review_id": closed["review_id"], "closed_on": closed["reviewed_at"]})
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

    new = [alert for alert in worse("appeared", "returned") if alert["is_charted"]]
    grown = [alert for alert in worse("rose", "extended", "reopened") if alert["is_charted"] and alert not in new]
    return {
        "new": _by_unit(new),
        "grown": _by_unit(grown),
        "withdrawn": _by_unit([alert for alert in worse("withdrawn") if alert["state"] == "withdrawn"]),
        "investigating": _by_unit([alert for alert in alerts if reviewed(alert, "investigating")]),
        "closed": _by_unit([alert for alert in alerts if reviewed(alert, "closed")]),
        "findings": sum(row["kind"] == "finding" for row in later),
    }
