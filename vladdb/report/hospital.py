"""What each hospital's page says: its verdict, rank, indicators, alerts, reviews and data, with those of its wards."""

from collections.abc import Collection, Iterator

from vladdb.report.contents import QUERIES, Contents
from vladdb.results.records import Row, grouped


def hospital_values(contents: Contents, pages: Collection[str] | None = None) -> Iterator[tuple[str, Row]]:
    """The name and values of each of these pages, or of all."""
    parts = {
        "results": contents.placed(QUERIES / "side_by_side.sql"),
        "priorities": contents.priorities,
        "alerts": contents.alerts,
        "caveats": contents.caveats(),
        "findings": contents.findings,
    }
    by_page = {part: grouped(found, "page") for part, found in parts.items()}
    for page, unit in contents.homes.pages.items():
        if pages is not None and page not in pages:
            continue
        own = {part: found.get(page, []) for part, found in by_page.items()}
        described = [
            (row, contents.patients_of(contents.indicators[row["indicator"]], row["unit"])) for row in own["results"]
        ]
        # The page opens with the trend of the indicator that has the most cases.
        leading = max(own["results"], key=lambda row: (row["is_home"], row["cases"] or 0), default=None)
        yield page, own | {"unit": unit, "leading": leading, "described": described}
