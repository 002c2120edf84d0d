"""Times the SQL functions, as they are stored in a project's results, on synthetic data.

Usage: VLADDB_SHARED=... python benchmarks/functions.py FOLDER
"""

import time
from statistics import median

import duckdb
from processes import MILLION, Bench, Build, main

from vladdb.text import literal

CASES = """
create table cases as
select
    i % 500 as unit, i as case_number, 0.02 + hash(i) % 100 / 500 as expected,
    hash(-i) % 1000 < 1000 * expected as observed
from range(2000000) as numbers (i)
"""
TARGETS = {
    "vlad_chart, 2 million cases in 500 units": ("from results.vlad_chart('cases', 2, 4)", 2),
    "charlson, a million episodes": ("select results.charlson(codes) from episodes", 5),
}


def stored(bench: Bench) -> None:
    extract = bench.extract(MILLION, "csv")
    Build(folder := bench.project("functions", extract)).run()
    connection = duckdb.connect()
    connection.execute(f"attach {literal(folder / 'build' / 'results.duckdb')} as results (read_only); {CASES}")
    cells = rf"select list_value(*columns('^diagnosis_\d+')) as cells from {literal(extract)}"
    codes = "list_filter(cells, lambda code: code is not null)"
    connection.execute(f"create table episodes as select {codes} as codes from ({cells})")

    def seconds(query: str) -> float:
        started = time.perf_counter()
        connection.execute(f"create or replace table answer as {query}").fetchall()
        return time.perf_counter() - started

    for name, (query, most) in TARGETS.items():
        bench.target(f"{name}: seconds", median(seconds(query) for _ in range(bench.rounds)), most)


if __name__ == "__main__":
    main(__doc__, stored)
