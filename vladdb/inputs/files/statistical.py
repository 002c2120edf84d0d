"""Reads SAS, SPSS and Stata files, by way of Parquet."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path

import duckdb
import pyarrow as pa

from vladdb.definitions.fields import column_key
from vladdb.definitions.sources import Source
from vladdb.errors import VladdbError
from vladdb.inputs.table import how_to_set

# For each ending of a file's name, the function of pyreadstat that reads it.
READERS = {
    ".sas7bdat": "read_sas7bdat",
    ".xpt": "read_xport",
    ".sav": "read_sav",
    ".zsav": "read_sav",
    ".por": "read_por",
    ".dta": "read_dta",
}
ROWS_AT_ONCE = 500_000


def as_parquet(
    connection: duckdb.DuckDBPyConnection, path: Path, file: str, key: str, source: Source, into: Path
) -> list[Path]:
    """The Parquet files that together hold the table."""
    try:
        import pyreadstat
    except ImportError:
        raise VladdbError(
            f"{file}: is a SAS, SPSS or Stata file, which needs the extra vladdb[readstat]. "
            "Install it (pip install pyreadstat), or save the file as CSV or Parquet."
        ) from None
    import pyarrow.parquet as pq

    read = getattr(pyreadstat, READERS[path.suffix.lower()])
    options = {"encoding": source.encoding} if "encoding" in source.model_fields_set and path.suffix != ".por" else {}
    into.mkdir(exist_ok=True)
    parts: list[Path] = []
    for offset in count(0, ROWS_AT_ONCE):
        try:
            columns, about = read(path, output_format="dict", row_offset=offset, row_limit=ROWS_AT_ONCE, **options)
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
            remedy = how_to_set(key, source, 'encoding = "cp1252"')
            raise VladdbError(
                f"{file}: cannot be read as a SAS, SPSS or Stata file: {error}. Export it again, or if its text is "
                f"at fault, name its encoding. {remedy}"
            ) from None
        # A mapping is written against the codes, so only a file that is an input itself is read by its labels.
        for name, labels in about.variable_value_labels.items() if key.startswith("inputs.") else ():
            if column_key(name) == "sex" or _are_yes_and_no(connection, labels):
                columns[name] = [_labelled(value, labels) for value in columns[name]]
        rows = pa.table({name: pa.array(values, from_pandas=True) for name, values in columns.items()})
        if rows.num_rows or not parts:
            parts.append(into / f"{len(parts)}.parquet")
            pq.write_table(rows, parts[-1])
        if rows.num_rows < ROWS_AT_ONCE:
            break
    return parts


def _are_yes_and_no(connection: duckdb.DuckDBPyConnection, labels: Mapping[object, str]) -> bool:
    """Codes for these follow no rule: Stata numbers labels by the alphabet, so that 1 is "no" and 1 is "female"."""
    query = "select count(distinct as_flag(label)) = 2 from unnest($1::varchar[]) as labels (label)"
    return connection.execute(query, [list(labels.values())]).fetchall() == [(True,)]


def _labelled(value: object, labels: Mapping[object, str]) -> str | None:
    return None if value is None else labels.get(value, str(value))
