"""Prints a unit's published figures run by run, and why each moved."""

from pathlib import Path

from vladdb.cli import listing
from vladdb.errors import check_choice, check_unit
from vladdb.paths import SQL
from vladdb.results.records import Row
from vladdb.text import literal, printable

_CAUSES = {
    "months_entered": "months that entered the period",
    "months_left": "months that left the period",
    "records": "late or corrected records",
    "definition": "a changed definition, mapping or merger",
    "model": "a changed risk model",
    "comparison": "the comparison with the others",
}
_BANDS = {
    "higher": "It was above the usual spread between units.",
    "lower": "It was below the usual spread between units.",
    "as_expected": "It was within the usual spread between units.",
    "not_comparable": "It was not comparable.",
}
_FIGURES = ("observed", "expected")


def _published(run: Row) -> str:
    if run["observed"] is None:
        return "It had no figure."
    return (
        f"{run['observed']:,} observed against {run['expected']:,.1f} expected, from {run['from_date']} to "
        f"{run['to_date']}. {_BANDS[run['band']]}" + (f" Verdict: {run['verdict_label']}." if run["verdict"] else "")
    )


def show(folder: Path, unit: str, indicator: str | None, form: listing.Format) -> None:
    """CSV and JSON have two columns for each cause, such as records_observed and records_expected."""
    _, known = listing.fetch(
        folder, "select unit, name from units union select unit, unit from unit_history order by 1"
    )
    check_unit(unit, {code: name for code, name in known})
    query = (SQL / "queries" / "history.sql").read_text(encoding="utf-8")
    columns, found = listing.fetch(folder, f"from ({query}) where unit = {literal(unit)} order by indicator, run_id")
    runs = [dict(zip(columns, row, strict=True)) for row in found]
    if indicator is not None:
        check_choice("indicator", indicator, (run["indicator"] for run in runs))
        runs = [run for run in runs if run["indicator"] == indicator]
    for run in runs:
        moves = {move["cause"]: move for move in run.pop("moves") or []}
        run |= {f"{cause}_{name}": moves.get(cause, {}).get(name, 0) for cause in _CAUSES for name in _FIGURES}
    if form != "table":
        names = [*columns[:-1], *(f"{cause}_{name}" for cause in _CAUSES for name in _FIGURES)]
        listing.show(names, [[run[name] for name in names] for run in runs], form)
        return
    lines, heading = [], None
    for run in runs:
        if run["indicator"] != heading:
            lines += ["", heading := run["indicator"]]
        lines.append(f"  Run {run['run_id']} ({run['started_at']:%Y-%m-%d}): {_published(run)}")
        for cause, words in _CAUSES.items():
            observed, expected = (run[f"{cause}_{name}"] for name in _FIGURES)
            if observed or round(expected, 1):
                lines.append(f"    {observed:+,} observed and {expected:+z,.1f} expected from {words}")
    print("\n".join(map(printable, lines[1:])) or "No run has published a figure for this unit.")
