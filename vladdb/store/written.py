"""Remembers what vladdb wrote in a folder, so that a file that a person has changed or added is never lost."""

import hashlib
import json
import logging
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from vladdb.errors import VladdbError
from vladdb.store import atomic

RECORD = ".vladdb-written"
KEPT = "kept"


def record(folder: Path, paths: Iterable[Path]) -> None:
    """Note these files, and those in these folders, as they are now."""
    known = {name: digest for name, digest in _recorded(folder).items() if (folder / name).exists()}
    known |= {file.relative_to(folder).as_posix(): _digest(file) for file in _files(paths)}
    atomic.write(folder / RECORD, json.dumps(known, indent=0, sort_keys=True).encode())


def has_record_of(folder: Path, name: str) -> bool:
    return name in _recorded(folder)


def set_aside(
    folder: Path,
    paths: Iterable[Path],
    into: Path | None = None,
    ending: str = "",
    move: Callable[[Path, Path], object] = shutil.move,
) -> None:
    """Before these are replaced or deleted, move any file among them that is not as vladdb wrote it."""
    known, into = _recorded(folder), into or folder / KEPT
    try:
        changed = [file for file in _files(paths) if known.get(file.relative_to(folder).as_posix()) != _digest(file)]
        for file in changed:
            wanted = into / f"{file.relative_to(folder)}{ending}"
            names = (wanted.with_stem(wanted.stem + f"-{number}" * (number > 1)) for number in count(1))
            wanted.parent.mkdir(parents=True, exist_ok=True)
            move(file, next(name for name in names if not name.exists()))
    except OSError as error:
        raise VladdbError(f"{error.filename} cannot be replaced: {error.strerror}. Close it, and try again.") from None
    if changed:
        more = f" and {len(changed) - 1:,} more files" * (len(changed) > 1)
        logging.getLogger(__name__).warning("%s%s may hold someone's work: see %s.", changed[0], more, into)


def _files(paths: Iterable[Path]) -> list[Path]:
    found = (each for path in paths for each in (path.rglob("*") if path.is_dir() else [path]))
    return sorted(file for file in found if file.is_file() and file.name != RECORD)


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:24]


def _recorded(folder: Path) -> dict[str, str]:
    """Without a record, every file counts as changed."""
    with suppress(FileNotFoundError, ValueError, TypeError):
        return dict(json.loads((folder / RECORD).read_text(encoding="utf-8")))
    return {}
