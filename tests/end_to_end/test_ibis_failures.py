"""The calls that the analysts' page lists as failing do fail, and spoil nothing."""

import pytest
from helpers import rows

import vladdb

FAILING = {
    "to_pyarrow_batches": lambda table: table.to_pyarrow_batches().read_all(),
    "to_pandas_batches": lambda table: list(table.to_pandas_batches()),
    "list_tables": lambda table: table.get_backend().list_tables(),
    "sql": lambda table: table.sql("select * from vlad"),
}


@pytest.mark.parametrize("call", FAILING)
def test_the_results_outlive_a_call_that_fails(rebuilt, call):
    with vladdb.open(rebuilt.folder) as results:
        held = results.vlad
        for _ in range(2):
            with pytest.raises(AttributeError, match="fetch_"):
                FAILING[call](held)
            joined = held.semi_join(results.units, "unit")
            assert [(joined.count().execute(),)] == rows(results, "select count(*) from vlad") != [(0,)]
        with pytest.raises(AttributeError):
            FAILING[call](held)
