"""Takes rows and arrays from the Arrow tables that steps are given."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from threadpoolctl import threadpool_limits

from vladdb.statistics.comparison import RiskCounts
from vladdb.statistics.multilevel.counts import Floats, Ints


def rows_of(table: pa.Table, indicator: str) -> pa.Table:
    return table.filter(pc.equal(table["indicator"], indicator))


def numbers(table: pa.Table, *columns: str) -> list[Floats]:
    return [table[name].to_numpy().astype(float) for name in columns]


def numbered(table: pa.Table, column: str) -> tuple[Ints, pa.Array]:
    """A number from 0 for each row's value, and the values in that order."""
    encoded = table[column].combine_chunks().dictionary_encode()
    return encoded.indices.to_numpy().astype(np.intp), encoded.dictionary


def counts_by_indicator(
    table: pa.Table, key: str = "unit", *within: str
) -> Iterator[tuple[str, pa.Table, pa.Array, RiskCounts]]:
    """Each indicator, its rows in an order that the extract's cannot change, their distinct keys and their counts."""
    for indicator in sorted(pc.unique(table["indicator"]).to_pylist()):
        rows = rows_of(table, indicator).sort_by([(name, "ascending") for name in (key, *within, "risk")])
        unit, keys = numbered(rows, key)
        with threadpool_limits(1, "blas"):
            yield indicator, rows, keys, RiskCounts(unit, *numbers(rows, "cases", "events", "risk"))


def table_of(schema: pa.Schema, **columns: object) -> pa.Table:
    """Each column is an array, in which NaN is empty, or one value for every row."""
    arrays = {name: each for name, each in columns.items() if isinstance(each, np.ndarray | pa.Array | pa.ChunkedArray)}
    size = len(next(iter(arrays.values())))
    repeated = {name: [value] * size for name, value in columns.items() if name not in arrays}
    floats = {
        name: pa.array(each, mask=np.isnan(each)) for name, each in arrays.items() if isinstance(each, np.ndarray)
    }
    return pa.table(arrays | floats | repeated, schema=schema)
