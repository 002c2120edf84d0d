"""Unpacks the data files of a zip archive."""

import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from vladdb.errors import VladdbError, suggestion
from vladdb.inputs.files.paths import is_clutter

# A workbook is a zip file too, with one of these in it.
_PARTS_OF_WORKBOOKS = {"xl/workbook.xml", "xl/workbook.bin", "mimetype"}


def is_archive(path: Path) -> bool:
    try:
        with path.open("rb") as stream:
            if stream.read(2) != b"PK":
                return False
        with zipfile.ZipFile(path) as archive:
            return _PARTS_OF_WORKBOOKS.isdisjoint(archive.namelist())
    except (OSError, zipfile.BadZipFile):
        return False


def split_at_archive(folder: Path, written: str) -> tuple[str, str]:
    """A path such as 2020.zip/apc*.csv names an archive, and the files to take from it. Others stay whole."""
    parts = Path(written).parts
    for end, part in enumerate(parts[:-1], 1):
        if part.lower().endswith(".zip") and not os.path.isdir(folder.joinpath(*parts[:end])):  # noqa: PTH112
            return str(Path(*parts[:end])), "/".join(parts[end:])
    return written, ""


def unpack(path: Path, file: str, wanted: str, into: Path) -> Iterator[tuple[Path, str]]:
    """Each file that `wanted` names or matches, or else all: where it now is, and its name in messages."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = _chosen(archive, file, wanted)
            into.mkdir()
            size, room = sum(member.file_size for member in members), shutil.disk_usage(into).free
            if size > room:
                raise VladdbError(
                    f"{file}: unpacks to {size / 1e9:,.1f} GB, but the disk has room for {room / 1e9:,.1f} GB. "
                    "Make room, or unpack it elsewhere and name that folder."
                )
            for index, member in enumerate(members):
                # Only its ending is kept, so that no name in the archive can lead out of the folder.
                ending = PurePosixPath(member.filename).suffix
                copy = into / f"{index}{ending if ending[1:].isalnum() else ''}"
                with archive.open(member) as packed, copy.open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
                if is_archive(copy):
                    raise VladdbError(f"{file}: holds another zip file, {member.filename}. Unpack the outer one.")
                yield copy, f"{file}/{member.filename}"
    except RuntimeError:
        raise VladdbError(
            f"{file}: has a password, or a kind of compression that cannot be read here. Unpack it, and name its files."
        ) from None
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise VladdbError(f"{file}: is a damaged or unfinished zip file. Copy or export it again.") from None
    except OSError as error:
        raise VladdbError(f"{file}: cannot be unpacked: {error.strerror or error}. Unpack it yourself.") from None


def _chosen(archive: zipfile.ZipFile, file: str, wanted: str) -> list[zipfile.ZipInfo]:
    members = [
        member
        for member in sorted(archive.infolist(), key=lambda member: member.filename)
        if not member.is_dir() and not any(map(is_clutter, PurePosixPath(member.filename).parts))
    ]
    if not members:
        raise VladdbError(f"{file}: holds no data file.")
    named = [member for member in members if not wanted or f"{member.filename}/".startswith(f"{wanted}/")]
    if chosen := named or [member for member in members if fnmatchcase(member.filename, wanted)]:
        return chosen
    raise VladdbError(f'{file}: holds no "{wanted}". {suggestion(wanted, [member.filename for member in members])}')
