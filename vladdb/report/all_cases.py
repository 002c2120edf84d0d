"""Every case of each thinned VLAD, packed for the script that brings them back on zooming in."""

import base64
import gzip
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from vladdb.charts.curves import most_cases
from vladdb.results.records import ResultTables, Row, rows

_QUERY = Path(__file__).with_name("queries") / "all_cases.sql"


def packed_cases(results: ResultTables, about: Row, units: list[str]) -> dict[str, str]:
    """Each long chart's columns as JSON, gzipped and in base 64."""
    found = rows(results, _QUERY, indicator=about["indicator"], units=units, most=most_cases(about))
    with ThreadPoolExecutor() as pool:
        return dict(zip((row["unit"] for row in found), pool.map(_packed, found), strict=True))


def _packed(row: Row) -> str:
    return base64.b64encode(gzip.compress(row["packed"].encode(), 5, mtime=0)).decode()
