"""A dated paper for a committee: one file of at most four pages, which says what changed since the last."""

import json
import math
import re
from datetime import date
from itertools import count
from pathlib import Path

from vladdb.charts.files import write_file
from vladdb.report.contents import Contents
from vladdb.report.overview import in_excess
from vladdb.report.rendering import STATIC, render
from vladdb.report.shared import shared_values
from vladdb.responses.form import project_key
from vladdb.results import Results
from vladdb.results.records import Row, base_indicator, grouped, rows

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
    alerts = sorted(contents.alerts, key=_clearest_first)
    worse = [alert for alert in alerts if alert["is_open"] and alert["is_charted"] and alert["direction"] == "worse"]
    overdue = sorted((alert for alert in alerts if alert["is_overdue"]), key=lambda alert: alert["due_on"])
    return {
        "verdicts": _verdicts(contents, worse),
        "overdue": _by_unit(overdue),
        "unsent": _by_unit([alert for alert in worse if not alert["notified_on"] and not alert["due_on"]]),
        "shared": shared_values(contents),
        "priorities": in_excess(contents),
        "learnt": _learnt(contents),
        "last": last and last | {"day": date.fromisoformat(last["day"])} | _since(contents, alerts, last),
    }


def _clearest_first(alert: Row) -> float:
    """The gap in standard deviations, so that size alone puts no hospital first."""
    return float((alert["expected"] - alert["observed"]) / math.sqrt(alert["expected"] + 1))


def _verdicts(contents: Contents, worse: list[Row]) -> dict[str, list[list[Row]]]:
    """A unit gets one for each indicator: by the rule of priorities.sql, but from its open alerts alone."""
    found: dict[str, list[Row]] = {name: [] for name in ("doubted", "changed", "long_standing", "unclear", "shared")}
    named = set()
    worse = [alert | {"base": base_indicator(alert["indicator"])} for alert in worse]
    for (key, unit), alerts in grouped(worse, "base", "unit").items():
        marked = [alert for alert in alerts if alert["check_data_first"] or alert["finding"] == "data"]
        doubts = contents.unit_doubts.get((key, unit), [])
        if in_doubt := bool(doubts or (marked and 3 * _gaps(marked) >= _gaps(alerts))):
            doubts = [doubt for alert in marked for doubt in contents.marking(alert)] + doubts
        patterns = ["doubted" if alert in marked else alert["pattern"] or "unclear" for alert in alerts]
        verdict = "doubted" if in_doubt else next(name for name in list(found)[1:] if name in patterns)
        alerts = [alert for _, alert in sorted(zip(patterns, alerts, strict=True), key=lambda own: own[0] != verdict)]
        found[verdict] += [alert | {"doubts": doubts} for alert in alerts]
        if verdict not in ("unclear", "shared"):
            named.add(unit)
    for name in ("unclear", "shared"):
        found[name] = [alert for alert in found[name] if alert["unit"] not in named]
    return {name: sorted(_by_unit(alerts), key=lambda own: _clearest_first(own[0])) for name, alerts in found.items()}


def _gaps(alerts: list[Row]) -> float:
    return float(sum(max(alert["observed"] - alert["expected"], 0) for alert in alerts))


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
