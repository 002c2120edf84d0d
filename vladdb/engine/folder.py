"""A project's folder, in which build/ and state.duckdb change together or not at all.

A writer holds the lock and fills .vladdb/next. Renaming that to .vladdb/ready commits the run: from then on, whichever
command comes first moves it into place.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vladdb.errors import VladdbError

RESULTS = "results.duckdb"
STATE = "state.duckdb"


class ProjectFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.build, self.state = path / "build", path / STATE
        self._work = path / ".vladdb"
        self.next, self.scratch, self._ready, self._previous = (
            self._work / name for name in ("next", "scratch", "ready", "previous")
        )

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Publish what the block puts in `next`: a state, and the results that go with it."""
        with self._locked(wait=2):
            self._finish_swap()
            self._clear()
            try:
                self.next.mkdir()
                self.scratch.mkdir()
                yield
                self.next.rename(self._ready)
                self._finish_swap()
            finally:
                self._clear()

    def recover(self) -> None:
        """Wait for a swap that is under way, or finish one that was interrupted."""
        if self._ready.exists():
            with self._locked(wait=10):
                self._finish_swap()

    def _finish_swap(self) -> None:
        if not self._ready.exists():
            return
        try:
            if self.build.exists():
                self._remove(self._previous)
                self.build.rename(self._previous)
            if (self._ready / STATE).exists():
                (self.path / f"{STATE}.wal").unlink(missing_ok=True)  # It would be replayed onto the new file.
                (self._ready / STATE).replace(self.state)
        except PermissionError as error:
            if (self._ready / STATE).exists():  # Nothing of the new run is in place yet, so the old one can stand.
                if not self.build.exists() and self._previous.exists():
                    self._previous.rename(self.build)
                self._ready.rename(self.next)
            raise VladdbError(
                f"Cannot replace {self.build} and {self.state}: {error.strerror}. Close any program that has "
                f"{RESULTS}, {STATE}, a Parquet file or the report open (a BI tool, a notebook), and try again."
            ) from None
        self._ready.rename(self.build)

    def _clear(self) -> None:
        for path in (self.next, self.scratch, self._previous):
            self._remove(path)

    @staticmethod
    def _remove(path: Path) -> None:
        if path.is_symlink():
            path.unlink()
        shutil.rmtree(path, ignore_errors=True)

    @contextmanager
    def _locked(self, wait: float) -> Iterator[None]:
        from filelock import FileLock, Timeout

        try:
            self._work.mkdir(exist_ok=True)
            with FileLock(self._work / "lock", timeout=wait):
                yield
        except Timeout:
            raise VladdbError(f"Another vladdb command is writing to {self.path}. Wait for it to end.") from None
        except OSError as error:
            raise VladdbError(f"Cannot write to {error.filename or self.path}: {error.strerror or error}.") from error
