"""Who may use the files that vladdb writes. A replaced file keeps its access, and a shared folder stays shared."""

import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def keep_access(old: Path, new: Path) -> None:
    """Give `new` the mode, access list, group and owner of the file or folder that it replaces, if there is one."""
    if not old.exists():
        return
    if new.is_dir():
        for inner in new.iterdir():
            keep_access(old / inner.name, inner)
    was = old.stat()
    _hand_over(new, group=was.st_gid)
    shutil.copystat(old, new)
    os.utime(new)  # The old file's time came with its mode, and would hide the change from a backup.
    _hand_over(new, owner=was.st_uid)


@contextmanager
def shared_like(folder: Path) -> Iterator[None]:
    """Other accounts that may write in `folder` may also write what the block makes, whatever the umask."""
    usual = os.umask(0o077)
    os.umask(usual & ~_sharers(folder))
    try:
        yield
    finally:
        os.umask(usual)


def make_folder(path: Path, project: Path) -> None:
    """In a shared project, all that is later made in the folder belongs to the project's group."""
    if path.exists():
        return
    path.resolve().mkdir(exist_ok=True)
    if _sharers(project):
        _hand_over(path, group=project.stat().st_gid)
        with suppress(PermissionError):  # Some network drives have no modes.
            path.chmod(path.stat().st_mode | stat.S_ISGID)


def make_private_folder(path: Path) -> None:
    """What is made in it inherits the access list of the folder around it, but only those who may write there can look
    in. On Windows, a mode given to mkdir would replace that access list, and chmod leaves it alone."""
    make_folder(path, path.parent)
    with suppress(PermissionError):  # Some network drives have no modes.
        path.chmod(path.stat().st_mode & (stat.S_ISGID | stat.S_IRWXU | _sharers(path.parent)))


def _sharers(folder: Path) -> int:
    """The mode bits of those who share the folder. In a sticky one, such as /tmp, each account keeps to its own."""
    mode = folder.stat().st_mode
    if mode & stat.S_ISVTX:
        return 0
    return (stat.S_IRWXG if mode & stat.S_IWGRP else 0) | (stat.S_IRWXO if mode & stat.S_IWOTH else 0)


def _hand_over(path: Path, owner: int = -1, group: int = -1) -> None:
    if sys.platform != "win32":
        with suppress(OSError):  # Only root gives a file away, and only a group's member gives one to the group.
            os.chown(path, owner, group)
