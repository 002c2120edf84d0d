"""Builds the design matrices of a profile's four models from its counts and terms. Models 1 and 2 are ordinary logistic
regressions. Model 3 adds the units' random intercepts, and model 4 adds terms that describe the units."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vladdb.statistics.matrices import Floats, Ints
from vladdb.statistics.multilevel.counts import Counts, distinct_rows

FIRST_MULTILEVEL = 3


class Design:
    """The data of one profile. Rows, terms and units are sorted, so that the fits do not depend on the order in which
    the database returns them."""

    def __init__(self, cells: pa.Table, terms: pa.Table, pattern_terms: pa.Table) -> None:
        cells = cells.sort_by([(column, "ascending") for column in ("outer_unit", "inner_unit", "profile_pattern")])
        self._cases, self._events = (cells[column].to_numpy().astype(float) for column in ("cases", "events"))
        numbered = [_numbered(cells[column]) for column in ("outer_unit", "inner_unit") if not cells[column].null_count]
        self.unit_names = [names for names, _ in numbered]
        self._units = tuple(numbers for _, numbers in numbered)

        terms = terms.sort_by("position")
        patterns, self._pattern = np.unique(cells["profile_pattern"].to_numpy(), return_inverse=True)
        x = np.zeros((len(patterns), 1 + terms.num_rows))
        x[:, 0] = 1
        row = np.searchsorted(patterns, pattern_terms["profile_pattern"].to_numpy())
        column = 1 + pc.index_in(pattern_terms["term"], terms["term"]).to_numpy()
        x[row, column] = pattern_terms["value"].to_numpy()

        kept = _independent(x)
        self._x = x[:, kept]
        names = ["intercept", *terms["term"].to_pylist()]
        self.terms: list[str] = [names[index] for index in kept]
        self.from_model: Ints = np.append(1, terms["from_model"].to_numpy())[kept]

    @property
    def models(self) -> list[int]:
        """Model 2 or 4 is left out when it adds no term."""
        return sorted({FIRST_MULTILEVEL, *self.from_model.tolist()})

    def counts(self, model: int) -> Counts:
        """The model's terms are the first of `terms`. Cells that it cannot tell apart are merged."""
        x, pattern = distinct_rows(self._x[:, self.from_model <= model])
        pattern = pattern[self._pattern]
        units = self._units if model >= FIRST_MULTILEVEL else ()
        key = pattern + len(x) * units[-1] if units else pattern
        _, first, row = np.unique(key, return_index=True, return_inverse=True)
        cases, events = (np.bincount(row, count).astype(float) for count in (self._cases, self._events))
        return Counts(x[pattern[first]], cases, events, tuple(unit[first] for unit in units))


def _numbered(units: pa.ChunkedArray) -> tuple[list[str], Ints]:
    encoded = units.combine_chunks().dictionary_encode()
    return encoded.dictionary.to_pylist(), encoded.indices.to_numpy().astype(np.intp)


def _independent(x: Floats) -> list[int]:
    basis, kept = np.zeros((len(x), 0)), []
    for index, column in enumerate(x.T):
        rest = column - basis @ (basis.T @ column)
        rest -= basis @ (basis.T @ rest)
        if np.linalg.norm(rest) > 1e-9 * np.linalg.norm(column):
            basis = np.column_stack([basis, rest / np.linalg.norm(rest)])
            kept.append(index)
    return kept
