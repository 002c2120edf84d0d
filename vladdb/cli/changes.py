"""Prints what has changed, in plain words."""

import sys
from itertools import groupby
from pathlib import Path

from vladdb.cli import listing, reporting
from vladdb.commands import changes
from vladdb.results.records import grouped, unit_words
from vladdb.text import printable, typed

_HEADINGS = {
    "shared": "Shared by all",
    "verdict": "Changes of verdict",
    "worse": "Worse than expected",
    None: "About the data",
    "better": "Better than expected",
}
_COLUMNS = ["change_id", "run_id", "kind", "alert_id", "indicator", "unit", "name", "direction", "level", "message"]


def show(folder: Path, acknowledge: bool, form: listing.Format) -> int:
    """Returns how many changes there were."""
    if not acknowledge:
        _print(found := changes.unacknowledged(folder), form)
        if found and form == "table":
            print(f"\nThese are listed until you run: vladdb changes --acknowledge {typed(folder)}")
        return len(found)
    with changes.acknowledging(folder) as found:
        _print(found, form)
        sys.stdout.flush()  # What could not be printed must not be acknowledged.
    if found and form == "table":
        print("\nAcknowledged.")
    if found:
        reporting.renew(folder)
    return len(found)


def _print(found: list[changes.Change], form: listing.Format) -> None:
    if form != "table":
        listing.show(_COLUMNS, [[change[column] for column in _COLUMNS] for change in found], form)
        return
    lines = []
    for heading, section in groupby(changes.said_once(found), _heading):
        lines += ["", heading]
        for unit, own in grouped(section, "unit").items():
            lines += ["  Everywhere" if unit is None else f"  {unit_words(unit, own[0]['name'])}"]
            lines += [f"    {_line(change)}" for change in own]
    print("\n".join(map(printable, lines[1:])) or "Nothing has changed.")


def _heading(change: changes.Change) -> str:
    return _HEADINGS.get(change["kind"]) or _HEADINGS[change["direction"]]


def _line(change: changes.Change) -> str:
    doubt = "Possible data problem. " if change["check_data_first"] else ""
    subject = f"{_subject(change)}: " if _subject(change) else ""
    likewise = f" Also: {'; '.join(map(_subject, change['likewise']))}." if change["likewise"] else ""
    return f"{doubt}{subject}{change['message']}{likewise}"


def _subject(change: changes.Change) -> str:
    return ", ".join(filter(None, [change["alert_id"] and f"Alert {change['alert_id']}", change["indicator"]]))
