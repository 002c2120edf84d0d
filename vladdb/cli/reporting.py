"""Writes the report from results that no build or review changes meanwhile."""

from collections.abc import Sequence
from pathlib import Path

import vladdb
from vladdb.errors import VladdbError
from vladdb.store.folder import PARQUET, SITE, UNIT_FILES, ProjectFolder


def report(folder: Path, units: Sequence[str] = (), alerted: bool = False, out: Path | None = None) -> None:
    from vladdb.report import write_site
    from vladdb.report.unit_file import UnitFiles

    home = ProjectFolder(folder)
    if out and any(out.resolve().is_relative_to((home.build / name).resolve()) for name in (SITE, PARQUET)):
        raise VladdbError(f"The next build would delete {out}. Give --out a folder outside {home.build}.")
    if not (folder / "vladdb.toml").exists():
        vladdb.open(folder).close()  # A folder that is no project is refused before a lock is left in it.
    with home.held_still(), vladdb.open(folder) as results:
        if not units and not alerted:
            print(f"Open the report: {write_site(results, out or home.build / SITE)}")
            return
        files = UnitFiles(results)
        chosen = dict.fromkeys([*units, *(files.alerted() if alerted else [])])
        for unit in chosen:
            files.check(unit)
        for unit in chosen:
            page = files.write(unit, out or home.build / UNIT_FILES)
            print(f"Wrote {page.with_suffix('.xlsx')}\nWrote {page}")
        if not chosen:
            print("No unit has an alert that is still to be closed, so no file was written.")


def renew(folder: Path) -> None:
    """After a review. Units' files are left as they are, since they record what was sent."""
    home = ProjectFolder(folder)
    if (home.build / UNIT_FILES).exists():
        print(f"The files in {home.build / UNIT_FILES} show earlier reviews. To renew one: vladdb report --unit")
    if (home.build / SITE / "index.html").exists():
        report(folder)
