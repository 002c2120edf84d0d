"""Writes the report from results that no build or review changes meanwhile."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

import vladdb
from vladdb.errors import VladdbError
from vladdb.results import Results
from vladdb.results.records import grouped
from vladdb.store.folder import BOARD_PAPERS, PARQUET, SITE, UNIT_FILES, ProjectFolder
from vladdb.text import typed


def report(
    folder: Path,
    units: Sequence[str] = (),
    alerted: bool = False,
    with_better: bool = False,
    board: bool = False,
    with_notes: bool = False,
    out: Path | None = None,
) -> None:
    from vladdb.report import write_site

    home = ProjectFolder(folder)
    if out and any(out.resolve().is_relative_to((home.build / name).resolve()) for name in (SITE, PARQUET)):
        raise VladdbError(f"The next build would delete {out}. Give --out a folder outside {home.build}.")
    if not (folder / "vladdb.toml").exists():
        vladdb.open(folder).close()  # A folder that is no project is refused before a lock is left in it.
    with home.held_still(), vladdb.open(folder) as results:
        if board:
            _board_paper(results, home.build / BOARD_PAPERS, out, with_notes)
        if units or alerted:
            _letters(results, units, alerted, with_better, out or home.build / UNIT_FILES)
        elif not board:
            print(f"Open the report: {write_site(results, out or home.build / SITE)}")


def _board_paper(results: Results, archive: Path, out: Path | None, with_notes: bool) -> None:
    from vladdb.report.board import write_board_paper

    paper, last = write_board_paper(results, archive, out, with_notes)
    print(f"Wrote {paper}")
    if last:
        print(f"It says what changed since {last}.")
        print("If that was only a draft, delete every copy of both, and write this one again.")


def _letters(results: Results, units: Sequence[str], alerted: bool, with_better: bool, folder: Path) -> None:
    from vladdb.report.unit_file import UnitFiles

    files = UnitFiles(results)
    chosen = dict.fromkeys([*units, *(files.alerted(with_better) if alerted else [])])
    for unit in chosen:
        files.check(unit)
    for unit in chosen:
        page, asked = files.write(unit, folder)
        print(f"Wrote {page.with_suffix('.xlsx')}\nWrote {page}")
        alerts = [alert | {"asked_by": request["due_on"]} for request in asked for alert in request["alerts"]]
        for due_on, unsent in grouped((alert for alert in alerts if not alert["due_on"]), "asked_by").items():
            numbers = ",".join(str(alert["alert_id"]) for alert in unsent)
            dates = f"--notified {date.today()} " * (due_on >= date.today()) + f"--due {due_on}"
            print(f"  Once it is sent, record that: vladdb review {numbers} {typed(results.folder)} {dates}")
    if not chosen:
        print(f"No hospital has an open {'alert' if with_better else 'worse alert'}, so no file was written.")


def renew(folder: Path) -> None:
    """After a review. Units' files are left as they are, since they record what was sent."""
    home = ProjectFolder(folder)
    if (home.build / UNIT_FILES).exists():
        print(f"The files in {home.build / UNIT_FILES} show earlier reviews. To renew one: vladdb report --unit")
    if (home.build / SITE / "index.html").exists():
        from vladdb.report.site import update_site

        with home.held_still(), vladdb.open(folder) as results:
            print(f"Open the report: {update_site(results, home.build / SITE)}")
