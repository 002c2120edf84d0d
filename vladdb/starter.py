"""Writes a starter project: the example deployment, with a small synthetic extract to show the shape it reads."""

import os
from pathlib import Path

from vladdb.demo.deployment import deployment_files, write_files
from vladdb.demo.extract import extract_files
from vladdb.errors import VladdbError


def write_starter(folder: Path) -> None:
    """Write every file, or none if one of them is already there."""
    files = deployment_files() | extract_files(hospitals=6, scale=0.3)
    if taken := [name for name in files if os.path.lexists(folder / name)]:
        raise VladdbError(
            f"{folder} already has {', '.join(taken)}. Nothing was written. Name a new folder, or move them away."
        )
    write_files(folder, files)
