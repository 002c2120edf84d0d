"""Writes the report from results that no build or review changes meanwhile."""

from pathlib import Path

import vladdb
from vladdb.engine.folder import SITE, UNIT_FILES, ProjectFolder


def report(folder: Path, unit: str | None = None) -> None:
    from vladdb.report import write_site, write_unit_file

    home = ProjectFolder(folder)
    if not (folder / "vladdb.toml").exists():
        vladdb.open(folder).close()  # A folder that is no project is refused before a lock is left in it.
    with home.held_still(), vladdb.open(folder) as results:
        if unit is None:
            print(f"Open the report: {write_site(results, home.build / SITE)}")
        else:
            print(f"Wrote {write_unit_file(results, unit, home.build / UNIT_FILES)}")


def renew(folder: Path) -> None:
    """After a review. Units' files are left as they are, since they record what was sent."""
    home = ProjectFolder(folder)
    if (home.build / UNIT_FILES).exists():
        print(f"The files in {home.build / UNIT_FILES} show earlier reviews. To renew one: vladdb report --unit")
    if (home.build / SITE / "index.html").exists():
        report(folder)
