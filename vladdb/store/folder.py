"""A project's folder, in which the results and state.duckdb change together or not at all.

A writer creates each new file in a draft folder beside the one that it replaces, so that it inherits the permissions of
its destination, and then moves it next to that one.
Renaming .vladdb/next to .vladdb/ready commits the run: from then on, whichever command comes first puts the files in
place. build/ itself is never replaced, and links are followed, so both stay as the user set them up.
"""

import errno
import logging
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from vladdb.errors import VladdbError
from vladdb.store import written
from vladdb.store.access import keep_access, make_folder, make_private_folder, shared_like
from vladdb.store.atomic import patiently

RESULTS = "results.duckdb"
PARQUET = "parquet"
STATE = "state.duckdb"
SITE = "report"
UNIT_FILES = "unit-reports"
BOARD_PAPERS = "board-papers"
_KEEP_REPORTS = "keep-reports"


class ProjectFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.build, self.state = path / "build", path / STATE
        self._work = path / ".vladdb"
        self._next, self.scratch, self._ready = (self._work / name for name in ("next", "scratch", "ready"))
        self.drafts: dict[str, Path] = {}
        """While writing, where to create the new STATE, RESULTS and PARQUET."""

    @contextmanager
    def writing(self, keep_reports: bool = False) -> Iterator[None]:
        """Publish what the block puts in `drafts`: a state, and the results that go with it.

        The report in build/ shows the run before, so it goes unless `keep_reports`.
        """
        with self._as_only_writer(), self.held_still():
            self._clear()
            had_build = self.build.exists()
            try:
                self._next.mkdir()
                self.scratch.mkdir()
                make_folder(self.build, self.path)
                with self._drafting():
                    yield
                    if keep_reports:
                        (self._next / _KEEP_REPORTS).touch()
                    self._set_aside_what_people_left(keep_reports)
                    self._stage(self.drafts)
                patiently(self._next.rename, self._ready)
                self._finish_swap()
            finally:
                with suppress(OSError):
                    self._clear()
                    if not had_build:
                        self.build.rmdir()  # It goes only if nothing was published.

    @contextmanager
    def _drafting(self) -> Iterator[None]:
        """DuckDB takes a "?" in a database's path for the start of a URL's query, so such a file is made elsewhere."""
        with tempfile.TemporaryDirectory(prefix="vladdb-") as elsewhere:
            for name, place in self._places().items():
                folder = Path(elsewhere) if "?" in str(place) else _beside(place, "draft")
                make_private_folder(folder)
                self.drafts[name] = folder / name
            yield

    @contextmanager
    def held_still(self) -> Iterator[None]:
        """Wait for any build, review or report to end, and make later ones wait until the block ends."""
        from filelock import FileLock, Timeout

        with self._with_access(), ExitStack() as stack:
            lock = FileLock(self._work / "turn")
            try:
                stack.enter_context(lock.acquire(timeout=2))
            except Timeout:
                logging.getLogger(__name__).warning("Waiting for another vladdb command in %s to end.", self.path)
                stack.enter_context(lock.acquire())
            self._finish_swap()
            yield

    def recover(self) -> None:
        """Wait for a swap that is under way, or finish one that was interrupted."""
        if self._ready.exists():
            with self.held_still():
                pass

    def _places(self) -> dict[str, Path]:
        """Where each published file really is."""
        named = {STATE: self.state, RESULTS: self.build / RESULTS, PARQUET: self.build / PARQUET}
        return {name: path.resolve() for name, path in named.items()}

    def _reports(self) -> list[Path]:
        """A report that is a link or a mount is published elsewhere, and stays until it is written again."""
        return [path for path in [self.build / SITE] if not path.is_symlink() and not os.path.ismount(path)]

    def _set_aside_what_people_left(self, keep_reports: bool) -> None:
        kept, parquet = self.build / written.KEPT, self._places()[PARQUET]
        for report in [] if keep_reports else self._reports():
            written.set_aside(report, [report], kept / SITE)
        if self.drafts[PARQUET].exists():
            others = [path for path in parquet.glob("*") if not (self.drafts[PARQUET] / path.name).exists()]
            written.set_aside(parquet, others, kept / PARQUET)
        results = self._places()[RESULTS]
        # A review copies the file, and with it all that is not still in its write-ahead log.
        may_be_lost = not keep_reports or Path(f"{results}.wal").exists()
        if self.drafts[RESULTS].exists() and may_be_lost and _holds_users_work(results, self.scratch):
            written.set_aside(results.parent, [results], kept, move=_copy_database)

    def _stage(self, drafts: dict[str, Path]) -> None:
        for name, place in self._places().items():
            if drafts[name].exists():
                staged = _beside(place, "new")
                remove(staged)
                keep_access(place, drafts[name])  # Before it is where others can see it.
                patiently(partial(shutil.move, drafts[name]), staged)
                keep_access(place, staged)

    def _finish_swap(self) -> None:
        if not self._ready.exists():
            return
        # If release 1.0 was killed in a swap, the only copy of its state is there.
        make_folder(self.build, self.path)
        self._stage({name: self._ready / name for name in self._places()})
        places = self._places()
        state = places.pop(STATE)
        arriving = [place for place in places.values() if _beside(place, "new").exists()]
        leaving = arriving + ([] if (self._ready / _KEEP_REPORTS).exists() else self._reports())
        try:
            for place in leaving:
                if place.exists():
                    patiently(place.rename, _beside(place, "old"))
            if _beside(state, "new").exists():
                _replace_state(state)
        except PermissionError as error:
            if _beside(state, "new").exists():  # Nothing of the new run is in place yet, so the old one can stand.
                for place in leaving:
                    if _beside(place, "old").exists():
                        patiently(_beside(place, "old").rename, place)
                patiently(self._ready.rename, self._next)
            raise VladdbError(
                f"Cannot replace {error.filename or self.build}: {error.strerror}. Close any program "
                f"that has {RESULTS}, {STATE}, a Parquet file or the report open (a BI tool, a notebook), check that "
                "this account may write there, and try again."
            ) from None
        for place in arriving:
            _drop_log(place)
            patiently(_beside(place, "new").rename, place)
        patiently(self._ready.rename, self._next)

    def _clear(self) -> None:
        remove(self.scratch)
        for place in self._places().values():
            remove(_beside(place, "draft"))
        if self._ready.exists():  # The files of a committed run wait for the next command.
            return
        remove(self._next)
        for place in [*self._places().values(), *self._reports()]:
            remove(_beside(place, "new"))
            remove(_beside(place, "old"))

    @contextmanager
    def _as_only_writer(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        with self._with_access():
            try:
                with FileLock(self._work / "lock", timeout=2):
                    yield
            except Timeout:
                raise VladdbError(f"Another vladdb command is writing to {self.path}. Wait for it to end.") from None

    @contextmanager
    def _with_access(self) -> Iterator[None]:
        try:
            with shared_like(self.path):
                make_folder(self._work, self.path)
                yield
        except BrokenPipeError:  # Whatever read the command's output has gone, which is no fault of the folder's.
            raise
        except OSError as error:
            raise VladdbError(f"Cannot write to {error.filename or self.path}: {error.strerror or error}.") from error


def _holds_users_work(results: Path, scratch: Path) -> bool:
    """Whether the file has a table, view or macro that vladdb did not publish."""
    import duckdb

    from vladdb import functions
    from vladdb.engine.catalogue import result_tables
    from vladdb.engine.database import attach, connect

    if not results.exists():
        return False
    made = """select table_schema, table_name from information_schema.tables where table_catalog = 'results'
        union all select schema_name, function_name from duckdb_functions() where database_name = 'results'"""
    with suppress(duckdb.Error), connect() as connection:
        try:
            attach(connection, results, "results")
        except duckdb.Error:  # A program that has it open for writing locks it, but not a copy of it.
            _copy_database(results, scratch / RESULTS)
            attach(connection, scratch / RESULTS, "results")
        ours = {*result_tables(), *functions.names()}
        return any(schema != "main" or name not in ours for schema, name in connection.sql(made).fetchall())
    return False


def _copy_database(source: Path, target: Path) -> None:
    """What an open connection has written is still in the write-ahead log."""
    for ending in ("", ".wal"):
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{source}{ending}", f"{target}{ending}")


def remove(path: Path) -> None:
    """Delete a file, a link or a whole folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _beside(place: Path, age: str) -> Path:
    return place.with_name(f".{place.name}.{age}")


def _drop_log(database: Path) -> None:
    """DuckDB would replay the old file's log onto the new one."""
    Path(f"{database}.wal").unlink(missing_ok=True)


def _replace_state(state: Path) -> None:
    staged = _beside(state, "new")
    _drop_log(state)
    try:
        patiently(staged.replace, state)
    except OSError as error:
        if error.errno != errno.EBUSY:
            raise
        # A mounted file can only be written over. If that is cut short, the next command does it again.
        with staged.open("rb") as new, state.open("wb") as old:
            shutil.copyfileobj(new, old)
            old.flush()
            os.fsync(old.fileno())
        staged.unlink()
