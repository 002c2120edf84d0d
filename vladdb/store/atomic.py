"""Writes and renames files so that a full disk or a virus scanner never leaves half of one."""

import os
import time
from collections.abc import Callable
from pathlib import Path

from vladdb.store.access import keep_access

# On Windows, a virus scanner holds a new file open for a moment, and a rename is refused until it lets go.
PAUSES = (0.05, 0.1, 0.2, 0.4, 0.8)


def patiently(rename: Callable[[Path], object], target: Path) -> None:
    """Call a path's `rename` or `replace`, and try again for a moment if it is refused."""
    for pause in PAUSES:
        try:
            rename(target)
            return
        except PermissionError:
            time.sleep(pause)
    rename(target)


def write(target: Path, content: bytes) -> None:
    """The file is whole or is as it was. A link is followed, and a replaced file keeps its access."""
    target = target.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        with draft.open("wb") as file:
            keep_access(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        patiently(draft.replace, target)
    finally:
        draft.unlink(missing_ok=True)
