"""Each hospital has a page, which is also its wards'. So has any other unit that lies within none."""

from collections.abc import Iterable
from pathlib import Path

from vladdb.report import names
from vladdb.results.records import ResultTables, Row, rows, unit_words


class Homes:
    def __init__(self, results: ResultTables) -> None:
        self._units: dict[tuple[str | None, str], Row] = {}
        self.pages: dict[str, Row] = {}
        """The unit that each page is about."""
        for row in rows(results, Path(__file__).with_name("queries") / "homes.sql"):
            page = names.home_page(row["home_type"], row["home"])
            home = unit_words(row["home"], row["home_name"])
            is_home = (row["unit_type"], row["unit"]) == (row["home_type"], row["home"])
            known = {column: row[column] for column in ("unit_type", "unit", "name")}
            self._units[row["indicator"], row["unit"]] = known | {"page": page, "home": home, "is_home": is_home}
            itself = {"unit_type": row["home_type"], "unit": row["home"], "name": row["home_name"]}
            self.pages[page] = itself | {"page": page, "is_home": True}

    def placed(self, found: Iterable[Row]) -> list[Row]:
        """Rows that have an indicator and a unit, each with the unit's name and page. One with no unit has neither."""
        nowhere = {"name": None, "page": None}
        return [self._units.get((row["indicator"], row["unit"]), nowhere) | row for row in found]
