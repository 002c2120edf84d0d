"""Records a review in the state, and republishes the results that show it."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

from vladdb.engine import state
from vladdb.engine.database import attach
from vladdb.engine.folder import RESULTS, STATE, ProjectFolder
from vladdb.engine.publish import finish_results
from vladdb.engine.restored import is_of_published_run, keep_published_reviews
from vladdb.engine.runner import insert, run, workspace
from vladdb.errors import VladdbError

_CHANGED = ["alerts", "reviews"]


def review(folder: Path, alert_id: int, status: str, finding: str | None, note: str | None, by: str) -> str:
    """Returns the alert in words."""
    home = ProjectFolder(folder)
    home.recover()
    if not home.state.exists():
        raise VladdbError(f"{folder} has no alerts yet. Name a project's folder, or run: vladdb build")
    with home.writing(keep_reports=True), workspace(home.scratch) as connection:
        state.load(connection, home.state)
        keep_published_reviews(connection, home)
        if (home.build / RESULTS).exists() and not is_of_published_run(connection, home):
            raise VladdbError(f"{home.state} and the results are of different builds. First run: vladdb build")
        described = connection.execute(
            "select format('alert {} ({}, {}, {}, {})', alert_id, indicator, name, direction, "
            "coalesce('merged into alert ' || merged_into, state)) from stored_alerts where alert_id::text = ?",
            [str(alert_id)],
        ).fetchall()
        if not described:
            raise VladdbError(f"There is no alert {alert_id}. List them with: vladdb alerts --all")
        row = {"alert_id": alert_id, "status": status, "finding": finding, "note": note, "reviewed_by": by}
        insert(connection, {"new_review": [row | {"reviewed_at": datetime.now(UTC).replace(tzinfo=None)}]})
        connection.execute("create view all_alerts as from stored_alerts")
        if (home.build / RESULTS).exists():  # If build/ was deleted, the next build publishes the review.
            shutil.copyfile(home.build / RESULTS, home.next / RESULTS)
            if (home.build / "parquet").exists():
                shutil.copytree(home.build / "parquet", home.next / "parquet")
            attach(connection, home.next / RESULTS, "results", write=True)
            connection.execute(";".join(f"drop table results.{name}" for name in _CHANGED))
            run(connection, _CHANGED, published=_CHANGED)
            run(connection, ["next_reviews"])
            finish_results(connection, _CHANGED, home.next)
        run(connection, ["next_reviews"])
        state.save(connection, home.next / STATE)
    return str(described[0][0])
