"""Writes the demo's project folder."""

import re
import shutil
from collections.abc import Iterable
from datetime import date, datetime, time
from pathlib import Path

from vladdb.commands.deployment import deployment_files, write_files
from vladdb.commands.review import recording
from vladdb.demo.extract import extract_files
from vladdb.demo.planted import MENDED, PLANTED, UNANSWERED
from vladdb.errors import VladdbError
from vladdb.results.records import Row
from vladdb.store import written
from vladdb.store.folder import PARQUET, RESULTS, STATE

_MARKER = ".vladdb-demo"
_LABEL = b'label = "Synthetic data"'


def write_project(folder: Path) -> None:
    """Write the demo into a new or empty folder, or afresh over an earlier demo."""
    # The marker goes first, so that a demo that was interrupted is still known for one.
    files = {_MARKER: b"`vladdb demo` wrote this folder, and may overwrite it.\n", **deployment_files()}
    # The demo is the example deployment with each of its optional settings turned on.
    files["vladdb.toml"] = re.sub(rb"(?m)^#(?=\S)", b"", files["vladdb.toml"])
    try:
        if folder.exists() and any(folder.iterdir()) and not _is_demo(folder):
            raise VladdbError(f"{folder} holds files that are not a demo's. Name a new or empty folder.")
        files |= extract_files(changes=PLANTED)
        replaced = [STATE, f"{STATE}.wal", *reversed(files)]
        written.set_aside(folder, [folder / name for name in replaced if name != _MARKER])
        # The next build replaces the other results. It would stop at reviews that the new state lacks.
        _remove(folder, [".vladdb", f"build/{RESULTS}", f"build/{PARQUET}/reviews.parquet", *replaced])
    except OSError as error:
        raise VladdbError(f"Cannot use {error.filename}: {error.strerror}. Choose another folder.") from None
    write_files(folder, files)
    written.record(folder, [folder / name for name in files])


def _is_demo(folder: Path) -> bool:
    """A demo that has been relabelled may be someone's real project by now, with reviews in its state."""
    settings = folder / "vladdb.toml"
    return (folder / _MARKER).is_file() and (not settings.exists() or _LABEL in settings.read_bytes())


def _remove(folder: Path, names: Iterable[str]) -> None:
    for path in (folder / name for name in names):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def record_review(folder: Path) -> None:
    """Close the alerts of the hospital that then improved, and ask another for an answer that never comes."""
    said: Row = {"status": "closed", "finding": "process", "reviewed_by": "Quality committee", "seen_run_id": 1}
    said |= {"note": "Synthetic review. Operations for bowel obstruction were delayed, and are now done within a day."}
    said |= {"reviewed_at": datetime.combine(MENDED.reviewed, time())}
    asked: Row = {"owner": "Quality team", "notified_on": date(2007, 7, 9), "due_on": date(2007, 8, 8)}
    asked |= {"reviewed_by": "Quality team", "reviewed_at": datetime(2007, 7, 9), "seen_run_id": 1}
    with recording(folder) as record:
        worse = [row for row in record.alerts().values() if row["direction"] == "worse"]
        mended = [row for row in worse if row["unit"] == MENDED.unit and row["to_date"] <= MENDED.reviewed]
        silent = [row for row in worse if (row["indicator"], row["unit"]) == (UNANSWERED.indicator, UNANSWERED.unit)]
        record.add(
            [said | {"alert_id": row["alert_id"], "recorded_for": row["unit"]} for row in mended]
            + [asked | {"alert_id": row["alert_id"], "recorded_for": row["unit"]} for row in silent]
        )
    written.record(folder, [folder / STATE])
