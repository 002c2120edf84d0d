"""Builds the design matrices of an indicator's risk models. A row is a risk pattern: the cases that have the same value
of every term. A window is the dates, and perhaps the diagnosis group, that one model is fitted on."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from vladdb.results.records import Row
from vladdb.statistics.logistic import Counts
from vladdb.statistics.matrices import Matrix, dense_if_small
from vladdb.steps.tables import rows_of


@dataclass(frozen=True)
class Term:
    """One term of a risk model, such as an age band or a comorbidity: a row of risk_terms."""

    term: str
    variable: str | None  # None for a year, which selection never drops.
    level: str | None = None
    parts: list[str] | None = None
    is_reference: bool = False


@dataclass(frozen=True)
class Sample:
    """The counts that one model is fitted on, with the term of each column of their design."""

    terms: list[Term]
    counts: Counts

    @property
    def has_both_outcomes(self) -> bool:
        return bool(0 < self.counts.events.sum() < self.counts.cases.sum())

    def log_odds(self, terms: list[Row]) -> Matrix:
        """Each pattern's log odds under these fitted terms, without their intercept."""
        estimates = {term["term"]: term.get("estimate") or 0 for term in terms}
        return self.counts.design @ np.array([estimates.get(term.term, 0) for term in self.terms], float)


class Patterns:
    """One indicator's patterns, in an order that no order of the extract's rows can change."""

    def __init__(self, indicator: str, counts: pa.Table, terms: pa.Table, matrix: pa.Table) -> None:
        from scipy.sparse import csr_array

        counts = rows_of(counts, indicator)
        ids, self._pattern = np.unique(counts["pattern_id"].to_numpy(), return_inverse=True)
        self._day, self._cases, self._events = (counts[name].to_numpy() for name in ("slice_from", "cases", "events"))
        groups = counts["diagnosis_group"].combine_chunks().dictionary_encode(null_encoding="encode")
        self._groups, self._group = groups.dictionary.to_pylist(), groups.indices.to_numpy()
        listed = rows_of(terms, indicator).sort_by("term_id").to_pylist()
        self.terms = [Term(**{name: row[name] for name in Term.__annotations__}) for row in listed]
        column = matrix["term_id"].to_numpy() - (listed[0]["term_id"] if listed else 0)
        own = (column >= 0) & (column < len(listed))
        row = np.searchsorted(ids, matrix["pattern_id"].to_numpy()[own]).astype(np.int32)
        self._design = csr_array((matrix["value"].to_numpy()[own], (row, column[own])), (len(ids), len(listed)))

    def totals(self, window: Row) -> tuple[int, int]:
        """The window's cases and events, in all diagnosis groups."""
        inside = self._between(window["fitted_from"], window["fitted_to"])
        return int(self._cases[inside].sum()), int(self._events[inside].sum())

    def sample(self, window: Row) -> Sample:
        inside, group = self._between(window["fitted_from"], window["fitted_to"]), window["diagnosis_group"]
        counts = self._counts(inside & (self._group == (self._groups.index(group) if group in self._groups else -1)))
        return Sample(self.terms, replace(counts, design=dense_if_small(counts.design)))

    def by_year(self, periods: list[Row]) -> Sample:
        """The baseline and each later year, with a term for each year. Empty if the baseline is."""
        from scipy.sparse import csr_array, hstack, vstack

        chosen = sorted(
            (period for period in periods if period["period"] not in ("monitored", "overall")),
            key=lambda period: period["period_from"],
        )
        parts = [self._counts(self._between(period["period_from"], period["period_to"])) for period in chosen]
        if not len(parts[0].cases):
            return Sample(self.terms, parts[0])
        years = csr_array(np.eye(len(parts))[:, 1:])[np.repeat(range(len(parts)), [len(part.cases) for part in parts])]
        design = hstack([vstack([part.design for part in parts], "csr"), years], "csr")
        cases, events = (np.concatenate([getattr(part, name) for part in parts]) for name in ("cases", "events"))
        terms = self.terms + [Term(f":period={period['period']}", None) for period in chosen[1:]]
        return Sample(terms, Counts(dense_if_small(design), cases, events))

    def _between(self, first: object, last: object) -> Matrix:
        return (self._day >= np.datetime64(str(first))) & (self._day <= np.datetime64(str(last)))

    def _counts(self, inside: Matrix) -> Counts:
        seen, pattern = np.unique(self._pattern[inside], return_inverse=True)
        cases, events = (np.bincount(pattern, each[inside]).astype(float) for each in (self._cases, self._events))
        return Counts(self._design if len(seen) == self._design.shape[0] else self._design[seen], cases, events)
