"""Each unit's observed and expected events over time, in spans: each rolling year and each calendar quarter.

Each span is treated as the funnel's comparison period is. Units that are not comparable are found, and the risks are
recalibrated to the others' results in that span.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

import numpy as np

from vladdb.statistics.comparison import FEWEST_UNITS, Recalibration, RiskCounts, comparisons, exact_interval
from vladdb.statistics.matrices import Floats, Ints, Mask


@dataclass(frozen=True)
class Months:
    """Counts with one row per month, unit and band of risk, in that order. Months are numbered from January 1970.

    The rows of one unit and band share a number in `pool`, by which a span adds up its months. `is_compared` marks the
    rows that are in the funnel's comparison period.
    """

    pool: Ints
    unit_of_pool: Ints
    month: Ints
    is_compared: Mask
    cases: Floats
    events: Floats
    expected: Floats

    def between(self, first: int, last: int, only_compared: bool = False) -> tuple[RiskCounts, Floats]:
        """The counts, in which every unit has rows, and the number of months in which each unit had cases."""
        rows = np.arange(*np.searchsorted(self.month, [first, last + 1]))
        rows = rows[self.is_compared[rows]] if only_compared else rows
        pool, size = self.pool[rows], len(self.unit_of_pool)
        cases, events, expected = (
            np.bincount(pool, each[rows], size).astype(float) for each in (self.cases, self.events, self.expected)
        )
        had_cases = np.zeros((self.unit_of_pool.max() + 1, last - first + 1), bool)
        had_cases[self.unit_of_pool[pool], self.month[rows] - first] = True
        return RiskCounts(self.unit_of_pool, cases, events, expected / np.maximum(cases, 1)), had_cases.sum(axis=1)


def spans(counts: Months, peers: list[str | None], funnel_month: int | None) -> Iterator[dict[str, object]]:
    """Yield the figures of each span and comparison (a peer group, or all units), with a value for each of its units.

    A quarter takes its peer groups and comparable units from the year that ends with it. The year that ends with
    `funnel_month` has only the cases of the funnel's comparison period.
    """
    months = np.unique(counts.month).tolist()
    quarter_ends = {month // 3: month for month in months}.values()

    @lru_cache(1)
    def compared(last: int, is_funnel: bool) -> tuple[Mask, list[tuple[str | None, Mask, Mask, Recalibration]]]:
        year, months_with_cases = counts.between(last - 11, last, is_funnel)
        present = months_with_cases > 0
        return present, list(comparisons(year.of(present), [peers[unit] for unit in np.flatnonzero(present)]))

    wanted = [(last, "year", last - 11) for last in {*months, funnel_month} if last is not None]
    for last, span, first in sorted(wanted + [(last, "quarter", last - last % 3) for last in quarter_ends]):
        is_funnel = (span, last) == ("year", funnel_month)
        (whole, months_with_cases), (present, found) = counts.between(first, last, is_funnel), compared(last, is_funnel)
        about = {
            "span": span,
            "last_month": _first_day(last),
            "covered_month": _first_day(min((month for month in months if month >= first), default=first)),
            "all_units_ratio": whole.events.sum() / total if (total := whole.cases @ whole.risk) else None,
        }
        for peer_group, inside, is_own, recalibration in found:
            figures = _figures(
                recalibration if span == "year" else _in_quarter(whole.of(present).of(inside), recalibration)
            )
            figures |= {"unit": np.flatnonzero(present)[inside], "months": months_with_cases[present][inside]}
            shown = is_own[inside] & (figures["cases"] > 0)
            yield about | {name: values[shown] for name, values in figures.items()} | {"peer_group": peer_group}


def _first_day(month: int) -> date:
    return date(1970 + month // 12, 1 + month % 12, 1)


def _in_quarter(counts: RiskCounts, year: Recalibration) -> Recalibration:
    enough = (year.comparable & (counts.by_unit(counts.cases) > 0)).sum() >= FEWEST_UNITS
    return (
        Recalibration.among(counts, year.comparable) if enough else Recalibration(counts, year.comparable, False, 0.0)
    )


def _figures(recalibration: Recalibration) -> dict[str, np.ndarray]:
    counts = recalibration.counts
    observed = counts.by_unit(counts.events)
    lower, upper = exact_interval(observed)
    return {
        "cases": counts.by_unit(counts.cases),
        "observed": observed,
        "observed_lower": lower,
        "observed_upper": upper,
        "expected": counts.expected_with(recalibration.intercept),
        "comparable": recalibration.comparable,
        "is_recalibrated": np.full(len(observed), recalibration.is_recalibrated),
    }
