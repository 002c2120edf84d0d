"""Writes a starter project: the example deployment with a small synthetic extract, or a known layout's mapping."""

import os
from datetime import date
from pathlib import Path

from vladdb.commands.deployment import deployment_files, write_files
from vladdb.errors import VladdbError, suggestion
from vladdb.paths import WAREHOUSE

_LAYOUTS = WAREHOUSE / "layouts"


def layouts() -> list[str]:
    return sorted(path.parent.name for path in _LAYOUTS.glob("*/vladdb.toml"))


def write_starter(folder: Path, layout: str | None = None) -> None:
    """Write every file, or none if one of them is already there."""
    files = _example_files() if layout is None else _layout_files(layout)
    if taken := [name for name in files if os.path.lexists(folder / name)]:
        raise VladdbError(
            f"{folder} already has {', '.join(taken)}. Nothing was written. Name a new folder, or move them away."
        )
    if not os.path.lexists(folder / ".gitignore"):
        files[".gitignore"] = (WAREHOUSE / ".gitignore").read_bytes()
    write_files(folder, files)


def _example_files() -> dict[str, bytes]:
    from vladdb.demo.extract import extract_files
    from vladdb.demo.planted import Change

    for_the_tutorial = Change("stroke_mortality", "H03", "worse", date(2006, 1, 1), odds_ratio=3.0)
    return deployment_files() | extract_files(hospitals=6, scale=0.3, changes=[for_the_tutorial])


def _layout_files(layout: str) -> dict[str, bytes]:
    if layout.lower() not in layouts():
        raise VladdbError(f'"{layout}" is not a layout. {suggestion(layout.lower(), layouts())}')
    folder = _LAYOUTS / layout.lower()
    paths = [folder / "vladdb.toml", *sorted(folder.glob("*.sql"))]
    return {path.name: path.read_text(encoding="utf-8").encode() for path in paths}
