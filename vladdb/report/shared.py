"""What all units share, for the top of the front page: each finding of it, with its indicator's months as bars."""

from vladdb.report.contents import Contents
from vladdb.results.records import Row, grouped, rows

_MOST_MONTHS = 36


def shared_values(contents: Contents) -> list[Row]:
    """One row per indicator, the one with the most events in question first."""
    found = sorted(
        (row for row in contents.findings if row["kind"] == "shared_change"), key=lambda row: -row["affected"]
    )
    months = grouped(
        rows(contents.results, "from shared_changes where diagnosis_group = 'all' order by month"), "indicator"
    )
    return [
        {"about": contents.indicators[key], "findings": own, "months": _as_bars(months[key][-_MOST_MONTHS:])}
        for key, own in grouped(found, "indicator").items()
    ]


def _as_bars(months: list[Row]) -> list[Row]:
    """`height` is the gap in events over those expected, as a share of the largest."""
    gaps = [row["observed"] / row["expected"] - 1 if row["expected"] else 0 for row in months]
    largest = max(map(abs, gaps)) or 1
    return [
        row | {"gap": gap, "height": gap / largest, "is_largest": abs(gap) == largest}
        for row, gap in zip(months, gaps, strict=True)
    ]
