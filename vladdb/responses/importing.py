"""Records the responses in returned workbooks as reviews: all of a file or none, and none twice."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from vladdb.commands.review import described, recording
from vladdb.engine.database import Connection
from vladdb.errors import VladdbError
from vladdb.responses import form
from vladdb.responses.reading import read
from vladdb.results.records import Row

_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# Two responses are the same one if they agree in all of these.
_SAID = ("alert_id", "seen_run_id", "status", "finding", "answers", "note", "action", "reviewed_by")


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
        recorded = f"select {', '.join(_SAID)} from stored_reviews where review_id not in ({retracted})"
        known = set(record.connection.sql(recorded).fetchall())
        for file in files:
            try:
                reviews = _reviews(record.connection, file)
            except VladdbError as error:
                outcome.faults += [*error.problems, f"Nothing in {file} was recorded."]
                continue
            new = [review for review in reviews if tuple(review[column] for column in _SAID) not in known]
            known |= {tuple(review[column] for column in _SAID) for review in new}
            responses += [(file, review) for review in new]
            if not new:
                outcome.told.append(f"{file}: {'is already recorded' if reviews else 'has no answers'}.")
        responses = sorted(_without_conflicts(responses, outcome), key=lambda response: _when(response[1]))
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
                f"Send the unit a new file: vladdb report --unit {alert['unit']}"
            )
    return outcome


def _when(review: Row) -> tuple[object, ...]:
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


def _reviews(connection: Connection, file: Path) -> list[Row]:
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
    return [review | {"seen_run_id": returned.run_id, "answered_at": saved_at} for review in returned.reviews]
