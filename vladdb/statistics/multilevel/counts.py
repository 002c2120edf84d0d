"""The counts that a multilevel model is fitted to, and their arrangement for fast passes over the rows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vladdb.statistics.matrices import Floats, Ints


@dataclass(frozen=True)
class Counts:
    """Cases and events, with a row for each risk pattern in each innermost unit.

    `x` is (rows, terms), of full column rank, with any intercept first. `units` has up to two arrays, outermost
    level first, each numbered from 0 without gaps, the inner nested in the outer. With none, the model is an ordinary
    logistic regression. `offset` is a known part of each row's log odds.
    """

    x: Floats
    cases: Floats
    events: Floats
    units: tuple[Ints, ...] = ()
    offset: Floats | None = None


class Layout:
    """Counts sorted by unit, so that a sum over units is a `reduceat`.

    There are always two levels, outer and inner: a missing one is a single unit whose variance stays at zero.
    Coefficients are in an orthonormal basis, which makes step sizes independent of the terms' scales.
    """

    def __init__(self, counts: Counts) -> None:
        self.levels = len(counts.units)
        self.present = slice(2 - self.levels, 2)
        outer, inner = (np.zeros(len(counts.x), np.intp),) * (2 - self.levels) + tuple(counts.units)
        parent = np.zeros(inner.max() + 1, np.intp)
        parent[inner] = outer
        self._position = np.argsort(np.argsort(parent, kind="stable"))
        order = np.argsort(self._position[inner], kind="stable")
        self.cases = counts.cases[order].astype(float)
        self.events = counts.events[order].astype(float)
        self.offset = np.zeros(len(order)) if counts.offset is None else counts.offset[order]
        self.parent = np.sort(parent)
        self._rows_per_inner = np.bincount(self._position[inner])
        self._first_row = np.cumsum(self._rows_per_inner) - self._rows_per_inner
        self._first_inner = np.flatnonzero(np.diff(self.parent, prepend=-1))
        self.sizes = (len(self._first_inner), len(parent))

        patterns, pattern = distinct_rows(np.asarray(counts.x, float))
        self._pattern = pattern[order]
        share = np.bincount(self._pattern, self.cases) / self.cases.sum()
        self.to_basis: Floats = np.asarray(np.linalg.qr(patterns * np.sqrt(share)[:, None], mode="r"))
        self.from_basis: Floats = np.linalg.inv(self.to_basis).astype(float)
        self.patterns: Floats = patterns @ self.from_basis
        self.terms: int = patterns.shape[1]

    def fixed(self, coefficients: Floats) -> Floats:
        """Each row's log odds without its units' residuals."""
        return (self.patterns @ coefficients).take(self._pattern) + self.offset

    def to_rows(self, per_inner: Floats) -> Floats:
        return np.repeat(per_inner, self._rows_per_inner)

    def by_term(self, per_row: Floats) -> Floats:
        return np.bincount(self._pattern, per_row) @ self.patterns

    def by_inner(self, per_row: Floats) -> Floats:
        return np.add.reduceat(per_row, self._first_row)

    def by_outer(self, per_inner: Floats) -> Floats:
        return np.add.reduceat(per_inner, self._first_inner)

    def products(self, weights: Floats) -> tuple[Floats, Floats]:
        """The weighted products of the terms with themselves (X'WX) and with the inner units (Z'WX)."""
        square = (self.patterns.T * np.bincount(self._pattern, weights)) @ self.patterns
        cross = [self.by_inner(weights * term.take(self._pattern)) for term in self.patterns.T]
        return square, np.reshape(cross, (self.terms, self.sizes[1])).T

    def risks(self, log_odds: Floats) -> Floats:
        return 1 / (1 + np.exp(np.minimum(-log_odds, 700)))

    def log_likelihood(self, log_odds: Floats) -> float:
        """Bernoulli, so that it does not depend on how cases are grouped into rows."""
        softplus = np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds)))
        # Not a dot product: BLAS would start threads that cost more than the sum.
        return float((self.events * log_odds - self.cases * softplus).sum())

    def per_level(self, values: Floats) -> tuple[Floats, ...]:
        """Split values for the outer then the inner units into the caller's levels and numbering."""
        outer, inner = np.split(values, [self.sizes[0]])
        return tuple([outer, inner[self._position]][self.present])

    def totals(self, residuals: tuple[Floats, ...]) -> Floats:
        """Each inner unit's residual plus its parent's, from the caller's levels and numbering."""
        totals = np.zeros(self.sizes[1])
        if self.levels:
            totals[self._position] = residuals[-1]
        return totals + residuals[0][self.parent] if self.levels == 2 else totals

    def estimable(self) -> NDArray[np.bool_]:
        """Whether the design can tell each level's variance from the terms, from the other level and from chance."""
        square, inner = self.products(self.cases)
        cases = self.by_inner(self.cases)
        result = []
        for cross, size in ((self.by_outer(inner), self.by_outer(cases)), (inner, cases)):
            explained = (cross.T * np.linalg.solve(square, cross.T)).sum(axis=0)
            result.append(bool(np.any(explained < size * (1 - 1e-9)) and size.max() > 1))
        return np.array([result[0] and self.sizes[0] > 1, result[1] and self.sizes[1] > self.sizes[0]])


def distinct_rows(x: Floats) -> tuple[Floats, Ints]:
    """The distinct rows of x, and each row's index among them. A hash, whose result is checked, finds them far faster
    than `np.unique(axis=0)`."""
    key = np.einsum("ij,j->i", x, np.random.default_rng(0).random(x.shape[1]))
    _, first, index = np.unique(key, return_index=True, return_inverse=True)
    return (x[first], index) if np.array_equal(x[first][index], x) else (x, np.arange(len(x)))
