"""A call of Ibis that leaves a result unread spoils no later query."""

from contextlib import suppress

from helpers import rows

import vladdb


def test_the_results_outlive_a_call_that_leaves_its_result_unread(rebuilt):
    with vladdb.open(rebuilt.folder) as results:
        held = results.vlad
        with suppress(AttributeError):  # Ibis 12 fails here on DuckDB 2.
            held.to_pyarrow_batches()
        assert [(held.semi_join(results.units, "unit").count().execute(),)] == rows(
            results, "select count(*) from vlad"
        )
