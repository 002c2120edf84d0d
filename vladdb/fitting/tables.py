"""Picks rows from the Arrow tables that steps are given."""

import pyarrow as pa


def rows_of(table: pa.Table, indicator: str) -> pa.Table:
    import pyarrow.compute as pc

    return table.filter(pc.equal(table["indicator"], indicator))
