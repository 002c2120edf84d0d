"""Records the responses in returned workbooks as reviews: all of a file or none, and none twice."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from vladdb.commands.review import described, recording
from vladdb.engine.database import Connection
from vladdb.errors import VladdbError
from vladdb.responses import form
from vladdb.responses.reading import read
from vladdb.results.records import Row
from vladdb.text import typed

_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# Two responses are the same one if they agree in all of these.
_SAID = ("alert_id", "seen_run_id", "status", "finding", "answers", "note", "case_notes", "action", "reviewed_by")


@dataclass
class Imported:
    recorded: int = 0
    told: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def import_reviews(path: Path, folder: Path) -> Imported:
    """A faulty file does not hold up the others."""
    files, outcome = _workbooks(path), Imported()
    responses: list[tuple[Path, Row]] = []
    with recording(folder) as record:
        # A retracted answer may be recorded again by naming its file, but not by lying in a folder.
        retracted = "select retracts from stored_reviews where retracts is not null" + " and false" * path.is_dir()
        recorded = record.connection.sql(f"from stored_reviews where review_id not in ({retracted}) order by review_id")
        known = recorded.to_arrow_table().to_pylist()
        answers: dict[Path, list[Row]] = {}
        for file in files:
            try:
                answers[file] = _reviews(record.connection, file, outcome)
            except VladdbError as error:
                outcome.faults += [*error.problems, f"Nothing in {file} was recorded."]
        for file, review in sorted(((sent, each) for sent in answers for each in answers[sent]), key=_when_sent):
            if _is_new(review, known):
                known.append(review)
                responses.append((file, review))
        for file in [file for file in answers if file not in dict(responses)]:
            outcome.told.append(f"{file}: {'is already recorded' if answers[file] else 'has no answers'}.")
        responses = _without_conflicts(responses, outcome)
        added = record.add([review for _, review in responses])
    outcome.recorded = len(responses)
    for (file, _), (review, alert) in zip(responses, added, strict=True):
        outcome.told.append(
            f"{file}: recorded {review['status']} for {described(alert)}, as review {review['review_id']}."
        )
        if not review["stands"]:
            outcome.told.append(
                f"  A later answer was recorded before it, so the alert stays {alert['review_status']}."
            )
        elif review["status"] == "closed" and alert["review_status"] == "reopened":
            outcome.told.append(
                f"  The alert has grown since this workbook was written, so the response does not close it. "
                f"Send them a new file: vladdb report --unit {typed(alert['unit'])}"
            )
    return outcome


def _is_new(review: Row, known: list[Row]) -> bool:
    """What was said before is a new response only if it was saved after a different one, and so takes that back."""

    def is_same(other: Row) -> bool:
        return all(review[column] == other[column] for column in _SAID)

    earlier = [other for other in known if other["alert_id"] == review["alert_id"]]
    if not any(map(is_same, earlier)):
        return True
    latest = max(reversed([other for other in earlier if other["answered_at"]]), key=_when, default=review)
    return not is_same(latest) and _when(review)[:2] > _when(latest)[:2] and not review["is_dated_ahead"]


def _when_sent(response: tuple[Path, Row]) -> tuple[Any, ...]:
    return _when(response[1])


def _when(review: Row) -> tuple[Any, ...]:
    """The order of answers, as reviews.sql has it."""
    return review["seen_run_id"], review["answered_at"], review["status"] == "closed"


def _without_conflicts(responses: list[tuple[Path, Row]], outcome: Imported) -> list[tuple[Path, Row]]:
    """Where two files answer one alert differently, and nothing tells which is the later, neither is recorded."""
    answering = defaultdict(set)
    for file, review in responses:
        answering[review["alert_id"], _when(review)].add(file)
    conflicts = {alert_id: files for (alert_id, _), files in answering.items() if len(files) > 1}
    outcome.faults += [
        f"{' and '.join(map(str, sorted(files)))} answer alert {alert_id} differently, so nothing in them was "
        "recorded. Import them one at a time, the final answer last."
        for alert_id, files in conflicts.items()
    ]
    return [(file, review) for file, review in responses if not any(file in files for files in conflicts.values())]


def _workbooks(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    try:
        # Excel, LibreOffice and macOS leave files of their own beside a workbook.
        found = [file for file in path.iterdir() if file.suffix.lower() in _SUFFIXES and file.name[0] not in "~."]
    except OSError as error:
        raise VladdbError(f"{path}: cannot be read: {error.strerror}.") from None
    if not found:
        raise VladdbError(f"{path} holds no workbook. Name a returned .xlsx file, or the folder that it is in.")
    return sorted(found)


def _reviews(connection: Connection, file: Path, outcome: Imported) -> list[Row]:
    returned = read(file)
    runs = connection.sql("from stored_runs where run_id = ?", params=[returned.run_id]).to_arrow_table().to_pylist()
    if [form.project_key(run) for run in runs] != [returned.project_key.text]:
        raise VladdbError(
            returned.project_key.fault(
                f"the workbook is from another project, or from a run {returned.run_id} that this state does not "
                "hold. Name the project that wrote it."
            )
        )
    # The unit's clock may be wrong.
    saved_at = min(max(returned.saved_at, runs[0]["started_at"]), datetime.now(UTC).replace(tzinfo=None, microsecond=0))
    outcome.told += returned.unread
    sent = {"seen_run_id": returned.run_id, "recorded_for": returned.unit, "answered_at": saved_at}
    return [review | sent | {"is_dated_ahead": saved_at < returned.saved_at} for review in returned.reviews]
