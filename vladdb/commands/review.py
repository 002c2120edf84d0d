"""Records reviews in the state, and republishes the results that show them."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any

from vladdb.engine.database import Connection, attach
from vladdb.engine.runner import insert, run, workspace
from vladdb.errors import VladdbError
from vladdb.paths import SQL
from vladdb.results import connect_to_results
from vladdb.results.records import Row
from vladdb.store import state
from vladdb.store.folder import PARQUET, RESULTS, STATE, ProjectFolder
from vladdb.store.publish import publishing
from vladdb.store.restored import is_of_published_run, keep_published_reviews

_CHANGED = ["alerts", "reviews"]
_SHOW_REVIEWS = ["unit_status", "priorities"]
_LONGEST_WAIT = timedelta(3653)


def review(folder: Path, alert_ids: Sequence[int], said: Row) -> list[tuple[int, Row]]:
    """Record one review for each alert, or none. Returns each review's number, with its alert as it then stands.

    `said` has columns of `reviews`. What is None stays as it was, and an empty `owner` means no one.
    """
    with recording(folder) as record:
        alerts = record.alerts()
        if unknown := [str(alert_id) for alert_id in alert_ids if alert_id not in alerts]:
            raise VladdbError(f"There is no alert {', '.join(unknown)}. List them with: vladdb alerts --all")
        if said.get("retracts") is not None:
            _check_retraction(record.connection, alert_ids, said["retracts"])
        ((latest_run,),) = record.connection.execute("select max(run_id) from stored_runs").fetchall()
        reviews = [
            said
            | {"alert_id": alert_id, "seen_run_id": latest_run, "recorded_for": _responsible(alerts[alert_id])}
            | {"due_on": _due(folder, alerts[alert_id], said.get("notified_on"), said.get("due_on"))}
            for alert_id in alert_ids
        ]
        return [(added["review_id"], alert) for added, alert in record.add(reviews)]


def _responsible(alert: Row) -> str:
    """A ward's identifier holds its hospital's. A surgeon's does not, and a surgeon may move to another hospital."""
    names_its_hospital = f"{alert['unit']}/".startswith(f"{alert['hospital']}/")
    return str(alert["unit"] if names_its_hospital else alert["hospital"] or alert["unit"])


def _check_retraction(connection: Connection, alert_ids: Sequence[int], review_id: int) -> None:
    """The alert is named too, so that a slip in the number cannot take back another alert's review."""
    found = "select review_id from reviews where [alert_id] = $1 and retracts is null"
    found += " and review_id not in (select retracts from reviews where retracts is not null)"
    known = sorted(number for (number,) in connection.execute(found, [list(alert_ids)]).fetchall())
    if review_id not in known:
        choices = f"Choose from: {', '.join(map(str, known))}." if known else "Name the one alert that it is about."
        raise VladdbError(f"Review {review_id} is not one that can be retracted from this alert. {choices}")


def _due(folder: Path, alert: Row, notified: date | None, due: date | None) -> date | None:
    """The date is stored, so that a later change to due_days does not move what a unit was told."""
    _check_dates(alert, notified, due)
    if notified and not due:
        from vladdb.definitions.project import load

        if not alert["notified_on"] and alert["due_on"] and alert["due_on"] >= notified:
            return None  # One was set by hand beforehand.
        days = timedelta(load(folder).settings.responses.due_days)
        return notified + days
    if due and (since := notified or alert["notified_on"]) and due < since:
        raise VladdbError(f"A response cannot be due on {due}, before the letter was sent on {since}.")
    return due


def _check_dates(alert: Row, notified: date | None, due: date | None) -> None:
    """A slip in the year would hide an overdue answer, or invent one."""
    today = date.today()
    if notified and notified > today + timedelta(1):  # It may be tomorrow where the reviewer is.
        raise VladdbError(f"--notified {notified} is in the future. Record it once the letter has been sent.")
    for option, day in (("--notified", notified), ("--due", due)):
        if day and day < alert["from_date"] <= today:
            raise VladdbError(f"{option} {day} is before the first case of alert {alert['alert_id']}. Check its year.")
    if due and due > today + _LONGEST_WAIT:
        raise VladdbError(f"--due {due} is over ten years away. Check its year.")


def described(alert: Mapping[str, Any]) -> str:
    fate = f"merged into alert {alert['merged_into']}" if alert["merged_into"] else alert["state"]
    return f"alert {alert['alert_id']} ({alert['indicator']}, {alert['name']}, {alert['direction']}, {fate})"


@dataclass(frozen=True)
class Recording:
    connection: Connection
    """It holds each of the state's tables as stored_NAME."""
    _home: ProjectFolder

    def alerts(self) -> dict[int, Row]:
        """The alerts by their ids, as the reviews leave them."""
        self.connection.execute("drop table if exists alerts; drop table if exists reviews")
        run(self.connection, _CHANGED)
        return {alert["alert_id"]: alert for alert in self.connection.sql("from alerts").to_arrow_table().to_pylist()}

    def add(self, reviews: Sequence[Row]) -> list[tuple[Row, Row]]:
        """Call it once, with all the reviews. Returns each as it is recorded, with its alert as it then stands."""
        now = datetime.now(UTC).replace(tzinfo=None)
        rows = [{"position": position, "reviewed_at": now} | review for position, review in enumerate(reviews, 1)]
        insert(self.connection, {"new_review": rows})
        alerts = self.alerts()
        if reviews:
            self.publish(_CHANGED, "reviews")
        added = self.connection.sql("from reviews anti join stored_reviews using (review_id) order by review_id")
        return [(review, alerts[review["alert_id"]]) for review in added.to_arrow_table().to_pylist()]

    def publish(self, tables: Sequence[str], stored: str) -> None:
        """Replace these result tables, and one table of the state, with the connection's."""
        connection, home = self.connection, self._home
        if (home.build / RESULTS).exists():  # If build/ was deleted, the next build publishes them.
            shutil.copyfile(home.build / RESULTS, home.drafts[RESULTS])
            if (home.build / PARQUET).exists():
                shutil.copytree(home.build / PARQUET, home.drafts[PARQUET])
            with publishing(connection, home.drafts) as publish:
                if "alerts" in tables:
                    connection.execute((SQL / "queries" / "after_review.sql").read_text(encoding="utf-8"))
                    run(connection, _SHOW_REVIEWS)
                    tables = [*tables, *_SHOW_REVIEWS]
                for name in tables:
                    connection.execute(f"create or replace table results.{name} as from {name}")
                    publish(connection, name)
        state.keep_earlier_format(home.state)
        state.save(connection, home.drafts[STATE], [stored])


def _take_hospitals_of_units(connection: Connection, home: ProjectFolder) -> None:
    """The extract is not read, so each unit keeps the hospital that the last build published."""
    connection.execute("create table hospitals_of_units (indicator varchar, unit varchar, hospital varchar)")
    if (home.build / RESULTS).exists():
        attach(connection, home.build / RESULTS, "published")
        connection.execute("""
            insert into hospitals_of_units
            select distinct base_indicator, unit, hospital
            from (from published.units union all by name from published.alerts);
            detach published""")


@contextmanager
def recording(folder: Path) -> Iterator[Recording]:
    """What the block adds is published when it ends, or not at all."""
    home = ProjectFolder(folder)
    home.recover()
    if not home.state.exists() and not (home.build / RESULTS).exists():
        raise VladdbError(f"{folder} has no alerts yet. Name a project's folder, or run: vladdb build")
    if (home.build / RESULTS).exists():
        connect_to_results(folder).close()  # Those of another release cannot be mended table by table.
    with home.writing(keep_reports=True), workspace(home.scratch) as connection:
        state.load(connection, home.state)
        keep_published_reviews(connection, home)
        if (home.build / RESULTS).exists() and not is_of_published_run(connection, home):
            raise VladdbError(f"{home.state} and the results are of different builds. First run: vladdb build")
        # A review changes no alert, so the steps that would make these are not run.
        connection.execute("create view all_alerts as from stored_alerts; create view alert_states as from all_alerts")
        connection.execute("create view relocated_alerts as from all_alerts")
        _take_hospitals_of_units(connection, home)
        for name in ("alert_episodes", "alert_history", "chart_settings"):
            connection.execute(f"create view {name} as from stored_{name}")
        yield Recording(connection, home)
