"""Who a unit's patients were: their risk factors and diagnoses, and how these were coded."""

from pathlib import Path

from vladdb.charts.words import term_words
from vladdb.results import Results
from vladdb.results.records import Row, grouped, rows

QUERIES = Path(__file__).with_name("queries")
_FACTORS = """from risk_factors
    order by not contains(term, '='), split_part(term, '=', 1), try_cast(split_part(term, '=', 2) as double), term"""


class Patients:
    def __init__(self, results: Results) -> None:
        self._factors = grouped(rows(results, _FACTORS), "indicator", "unit")
        self._figures = grouped(rows(results, "from funnel"), "indicator", "unit")
        self._rates = grouped(rows(results, QUERIES / "patients/expected_rates.sql"), "indicator", "unit")
        self._groups = grouped(rows(results, QUERIES / "patients/leading_groups.sql"), "indicator", "unit")
        self._context = grouped(rows(results, QUERIES / "patients/unit_context.sql"), "indicator", "unit")
        self._levels = grouped(rows(results, QUERIES / "patients/breakdowns.sql"), "indicator", "unit")
        worse = (row for levels in self._levels.values() for row in levels if row["holds_excess"])
        self._worse_levels = grouped(worse, "unit")
        self.alert_groups = grouped(rows(results, QUERIES / "alerts/alert_groups.sql"), "alert_id")

    def of(self, about: Row, unit: str) -> Row:
        key = about["indicator"], unit
        return {
            "figure": next(iter(self._figures.get(key, [])), None),
            "rates": next(iter(self._rates.get(key, [])), None),
            "context": next(iter(self._context.get(key, [])), None),
            "groups": self._groups.get(key, []),
            "levels": self._levels.get(key, []),
            "factors": [
                row | {"words": term_words(row["term"], about, ", mean")}
                for row in self._factors.get(key, [])
                # A category's level that only others have is their text, and may name one of them.
                if row["in_unit"] or row["term"].partition("=")[0] not in about["settings"]["risk"]["categorical"]
            ],
        }

    def worse_levels(self, unit: str) -> list[Row]:
        """Those that stand out with an excess in any indicator, the one furthest from expected first."""
        return sorted(self._worse_levels.get(unit, []), key=lambda row: row["expected"] - row["observed"])


def factor_words(factors: list[Row] | None, about: Row) -> str:
    """A case's main risk factors, each with what it multiplies the odds by."""
    return "; ".join(
        term_words(factor["term"], about, f" {factor['value']:g}")
        + f" \N{MULTIPLICATION SIGN}{factor['odds_ratio']:,.1f}"
        for factor in factors or []
    )
