"""Sets the state beside the published results, which hold the last copy of any review that a restored state lacks."""

import logging
from contextlib import suppress

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from vladdb.engine.database import Connection, attach, connect
from vladdb.errors import VladdbError
from vladdb.store.folder import PARQUET, RESULTS, ProjectFolder


def keep_published_reviews(connection: Connection, home: ProjectFolder) -> None:
    """Add to stored_reviews those that only the results hold, or stop if they may not fit the state's alerts."""
    published = _published(home, "reviews")
    if published is None:
        return
    connection.register("published_reviews", published)
    lacking = "from published_reviews anti join stored_reviews using (review_id, alert_id, reviewed_at)"
    ((count, clash),) = connection.execute(
        f"select count(*), min(review_id) <= (select max(review_id) from stored_reviews) {lacking}"
    ).fetchall()
    if count and (clash or not is_of_published_run(connection, home)):
        fault = f"lacks {count} of the published reviews, and is not of their build"
        raise VladdbError(
            f"{home.state} {fault if home.state.exists() else 'is missing'}. The results hold the last copy of its "
            "reviews, so nothing was changed. Restore a backup made since the last build.",
            'If there is none, save the reviews: vladdb query "from reviews join alerts using (alert_id)" --format csv',
            f"Then move {RESULTS} and {PARQUET}/ out of {home.build}, build, and record the reviews again.",
        )
    if count:
        stored = connection.sql("from stored_reviews").columns
        columns = ", ".join(name for name in published.column_names if name in stored)
        connection.execute(f"insert into stored_reviews by name select {columns} {lacking}")
        logging.getLogger(__name__).warning(
            "%s lacked %d of the published reviews, as an older backup would. They are taken from the results.",
            home.state,
            count,
        )
    connection.unregister("published_reviews")


def is_of_published_run(connection: Connection, home: ProjectFolder) -> bool:
    """Whether the state and the results record the same builds."""
    runs = _published(home, "runs")
    if runs is None:
        return False
    published = connection.from_arrow(runs).select("run_id, started_at, seconds").order("run_id").fetchall()
    return published == connection.sql("select run_id, started_at, seconds from stored_runs order by run_id").fetchall()


def _published(home: ProjectFolder, table: str) -> pa.Table | None:
    """A program that has the database open for writing locks it, but not its copy in Parquet."""
    with suppress(duckdb.Error), connect() as own:
        attach(own, home.build / RESULTS, "results")
        return own.sql(f"from results.{table}").to_arrow_table()
    with suppress(FileNotFoundError, pa.ArrowInvalid):
        return pq.ParquetFile(home.build / PARQUET / f"{table}.parquet").read()
    return None
