"""Finds the files that a path in vladdb.toml stands for."""

import glob
import os
from pathlib import Path
from urllib.parse import unquote

from vladdb.errors import VladdbError, suggestion
from vladdb.text import literal

# What Spark, Office and file managers leave beside data.
_CLUTTER = (".", "_", "~$", "readme", "thumbs.db", "desktop.ini")
DELTA_LOG = "_delta_log"


def find_files(folder: Path, key: str, written: str) -> list[Path]:
    """The file itself, or the files in a folder or matching a pattern, in the order of their names."""
    path = folder / written
    where = f'vladdb.toml: {key}: "{written}"'
    if os.path.isfile(path):  # noqa: PTH113 - unlike Path's, it is false for a name that is too long.
        return _outside_tables([path], where)
    pattern = glob.escape(written) if os.path.isdir(path) else written  # noqa: PTH112
    matches = [folder / match for match in glob.glob(pattern, root_dir=folder, recursive=True)]  # noqa: PTH207
    files = {file for match in matches for file in _within(match)}
    if "**" in written:
        files = {file for file in files if not any(map(is_clutter, _below(file, folder, written)))}
    if files:
        return _outside_tables(sorted(files), where)
    if matches or glob.has_magic(written):
        raise VladdbError(f"{where} holds or matches no data file. Paths are relative to {folder.absolute()}.")
    beside = glob.glob("*", root_dir=path.parent)  # noqa: PTH207
    near = suggestion(written, [(Path(written).parent / name).as_posix() for name in beside]) if beside else ""
    raise VladdbError(f"{where} does not exist. Paths are relative to {folder.absolute()}. {near}".strip())


def _outside_tables(files: list[Path], where: str) -> list[Path]:
    parts = [file for file in files if file.suffix.lower() == ".parquet"]
    for folder in sorted({folder for file in parts for folder in file.absolute().parents}):
        if is_delta(folder):
            raise inside_table(where, str(folder))
        if (folder / ".hoodie").is_dir() or any(folder.glob("metadata/*.metadata.json")):
            raise VladdbError(
                f"{where} reaches into the Iceberg or Hudi table {folder}, whose files also hold deleted rows. "
                "Export its current rows, or hand them over with sources=."
            )
    return files


def inside_table(where: str, table: str) -> VladdbError:
    return VladdbError(
        f"{where} reaches into the Delta table {table}, whose files also hold deleted rows. Name that folder."
    )


def _within(path: Path) -> list[Path]:
    if not path.is_dir() or is_delta(path):
        return [] if is_clutter(path.name) else [path]
    return [file for child in path.iterdir() if not is_clutter(child.name) for file in _within(child)]


def is_delta(path: Path) -> bool:
    """A Delta table counts as one file. Its folder also holds rows that were deleted or replaced."""
    return (path / DELTA_LOG).is_dir()


def is_clutter(name: str) -> bool:
    return name.lower().startswith(_CLUTTER)


def _below(file: Path, folder: Path, written: str) -> tuple[str, ...]:
    """The parts of a file's path that a pattern's ** stands for."""
    return file.parts[len((folder / written.split("**")[0]).parts) :]


def shown(file: Path, folder: Path) -> str:
    return (file.relative_to(folder) if file.is_relative_to(folder) else file).as_posix()


def partitions(file: str) -> dict[str, str | None]:
    """The columns that a partitioned export keeps in folder names, such as hospital=007/."""
    pairs = [part.split("=", 1) for part in file.split("/")[:-1] if "=" in part]
    return {unquote(name): None if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value) for name, value in pairs}


def path_literal(path: Path, pattern: str = "") -> str:
    """A path, and perhaps a pattern below it. DuckDB takes every path for a pattern, so that d[1] would read d1."""
    return literal(Path(glob.escape(str(path.absolute())), pattern))
