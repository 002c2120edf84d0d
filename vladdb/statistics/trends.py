"""Is it getting better? Units are set apart and levelled in each rolling year and each calendar quarter."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vladdb.statistics.comparison import FEWEST_UNITS, Levelled, RiskCounts, comparisons, exact_interval
from vladdb.statistics.multilevel.counts import Floats, Ints


@dataclass(frozen=True)
class Months:
    """One row per month, unit and risk, in that order. Months are counted from a January.

    The rows of one unit and risk share a number in `pool`. A span adds them up, as the funnel's months are.
    """

    pool: Ints
    unit_of_pool: Ints
    month: Ints
    cases: Floats
    events: Floats
    expected: Floats

    def between(self, first: int, last: int) -> RiskCounts:
        """Every unit has rows, which may have no cases."""
        rows = slice(*np.searchsorted(self.month, [first, last + 1]))
        pool, size = self.pool[rows], len(self.unit_of_pool)
        cases, events, expected = (
            np.bincount(pool, each[rows], size).astype(float) for each in (self.cases, self.events, self.expected)
        )
        return RiskCounts(self.unit_of_pool, cases, events, expected / np.maximum(cases, 1))


def spans(counts: Months, peers: list[str | None]) -> Iterator[dict[str, object]]:
    """The figures of some units in one span. A quarter has the comparisons of the year that ends with it."""
    months = np.unique(counts.month)
    quarter_ends = {month // 3: month for month in months.tolist()}.values()
    for last in months.tolist():
        firsts = {"year": last - 11} | ({"quarter": last - last % 3} if last in quarter_ends else {})
        year = counts.between(last - 11, last)
        present = year.by_unit(year.cases) > 0
        units = np.flatnonzero(present)
        compared = list(comparisons(year.of(present), [peers[unit] for unit in units]))
        for span, first in firsts.items():
            whole = (year if span == "year" else counts.between(first, last)).of(present)
            about = {
                "span": span,
                "last_month": np.datetime64(last, "M").astype("datetime64[D]").item(),
                "months": int(((first <= months) & (months <= last)).sum()),
                "all_units_ratio": whole.events.sum() / total if (total := whole.cases @ whole.risk) else None,
            }
            for peer_group, inside, is_own, levelled in compared:
                figures = _figures(levelled if span == "year" else _in_quarter(whole.of(inside), levelled))
                shown = is_own[inside] & (figures["cases"] > 0)
                own = {name: values[shown] for name, values in (figures | {"unit": units[inside]}).items()}
                yield about | own | {"peer_group": peer_group}


def _in_quarter(counts: RiskCounts, year: Levelled) -> Levelled:
    enough = (year.comparable & (counts.by_unit(counts.cases) > 0)).sum() >= FEWEST_UNITS
    return Levelled.among(counts, year.comparable) if enough else Levelled(counts, year.comparable, False, 0.0)


def _figures(levelled: Levelled) -> dict[str, np.ndarray]:
    counts = levelled.counts
    observed = counts.by_unit(counts.events)
    lower, upper = exact_interval(observed)
    return {
        "cases": counts.by_unit(counts.cases),
        "observed": observed,
        "observed_lower": lower,
        "observed_upper": upper,
        "expected": counts.expected_with(levelled.levelled_by),
        "comparable": levelled.comparable,
        "is_levelled": np.full(len(observed), levelled.is_levelled),
    }
