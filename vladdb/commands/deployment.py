"""The files of warehouse/ that a new project starts from."""

import errno
import os
from collections.abc import Mapping
from pathlib import Path

from vladdb.errors import VladdbError
from vladdb.paths import WAREHOUSE
from vladdb.store import atomic

# Named, so that nothing built in a checkout's warehouse/ is copied.
_PATTERNS = (
    "vladdb.toml",
    "README.md",
    "dbt/.gitignore",
    "*.sql",
    "queries/*.sql",
    "schedule/*",
    "dbt/dbt_project.yml",
    "dbt/packages.yml",
    "dbt/profiles.yml",
    "dbt/models/*",
)


def deployment_files() -> dict[str, bytes]:
    # Read as text, so that a checkout with Windows line ends gives the same files.
    return {
        path.relative_to(WAREHOUSE).as_posix(): path.read_text(encoding="utf-8").encode()
        for pattern in _PATTERNS
        for path in sorted(WAREHOUSE.glob(pattern))
    }


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Create each file. None may exist yet."""
    for name, content in files.items():
        path = folder / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if os.path.lexists(path):
                raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST))
            atomic.write(path, content)
            if path.suffix == ".sh":
                path.chmod(path.stat().st_mode | 0o100)
        except OSError as error:
            raise VladdbError(f"Cannot write {path}: {error.strerror}. Choose another folder.") from None
