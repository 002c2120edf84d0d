"""Reads SAS, SPSS and Stata files, by way of Parquet."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import count
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from vladdb.definitions.fields import column_key
from vladdb.definitions.sources import Source
from vladdb.errors import VladdbError
from vladdb.inputs.table import how_to_set
from vladdb.inputs.values.shapes import DATE_COLUMNS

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
_DAY, _SECOND = 86_400_000, 1000
# Each format of a date or a time on a day, with its zero and its unit in milliseconds. pyreadstat knows only the usual
# ones. The first that matches holds.
_STATA = [(r"%-?t?d.*", date(1960, 1, 1), _DAY), (r"%-?t[cC].*", date(1960, 1, 1), 1)]
# Whole names are matched, since a user's own format, such as DTHFMT or DAYCASE, may begin as one of SAS's does.
_SAS_TIMES = (
    r"DATETIME|DATEAMPM|DT(DATE|MONYY|WKDATX|YEAR|YYQC|WEEKV)|MDYAMPM|[EB]8601(D[TNZX]|LX)|IS8601D[TNZ]"
    r"|NLDATM(AP|DT|L|M|MD[LMS]?|MN|S|W|WN|WZ|YM[LMS]?|YQ[LMS]?|YR|YW|Z)?|[A-Z]{3}DFDT"
)
_SAS_DAYS = (
    r"DATE|DAY|DOWNAME|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|YYMON|YYWEEK[UVW]|JULDAY|JULIAN|PDJUL[GI]"
    r"|MONNAME|MONTH|MONYY|QTRR?|WEEKDAT[EX]|WEEKDAY|WEEK[UVW]|WORDDAT[EX]|YEAR|NENGO|MINGUO|H(EB)?DATE"
    r"|NLDATE(L|M|MD[LMS]?|MN|S|W|WN|YM[LMS]?|YQ[LMS]?|YR|YW)?|(E|B|IS)8601DA|[A-Z]{3}DF(D[DEN]|DWN|M[NY]|WDX|WKX)"
)
_WIDTH = r"\d*\.?\d*"
_SAS = [(f"({_SAS_TIMES}){_WIDTH}", date(1960, 1, 1), _SECOND), (f"({_SAS_DAYS}){_WIDTH}", date(1960, 1, 1), _DAY)]
_SPSS = [(f"([AEJS]?DATE|DATETIME|YMDHMS|QYR|MOYR|WKYR){_WIDTH}", date(1582, 10, 14), _SECOND)]
_CLOCKS = {".dta": _STATA, ".sas7bdat": _SAS, ".xpt": _SAS}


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
            columns, about = read(
                path,
                output_format="dict",
                disable_datetime_conversion=True,
                row_offset=offset,
                row_limit=ROWS_AT_ONCE,
                **options,
            )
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
        clocks, formats = _CLOCKS.get(path.suffix.lower(), _SPSS), about.original_variable_types
        rows = pa.table({name: _dated(values, formats.get(name) or "", clocks) for name, values in columns.items()})
        for name in rows.column_names if key.startswith("inputs.") and not source.date_format else ():
            _check_is_dated(rows[name], name, file)
        if rows.num_rows or not parts:
            parts.append(into / f"{len(parts)}.parquet")
            pq.write_table(rows, parts[-1])
        if rows.num_rows < ROWS_AT_ONCE:
            break
    return parts


def _dated(values: Sequence[object], shown_as: str, clocks: list[tuple[str, date, int]]) -> pa.Array:
    column = pa.array(values, from_pandas=True)
    for pattern, zero, unit in clocks if pa.types.is_floating(column.type) or pa.types.is_integer(column.type) else ():
        if re.fullmatch(pattern, shown_as, re.IGNORECASE * (clocks is not _STATA)):
            since_1970 = pc.add(pc.multiply(column.cast(pa.float64()), unit), (zero - date(1970, 1, 1)).days * _DAY)
            times = pc.floor(since_1970).cast(pa.int64()).cast(pa.timestamp("ms"))
            return times.cast(pa.date32()) if unit == _DAY else times
    return column


def _check_is_dated(column: pa.ChunkedArray, name: str, file: str) -> None:
    """Its number could be a count of days or of months, and from a zero that no spreadsheet has."""
    is_number = pa.types.is_floating(column.type) or pa.types.is_integer(column.type)
    if column_key(name) in DATE_COLUMNS and is_number and not 19000101 <= (pc.max(column).as_py() or 19000101) < 1e8:
        raise VladdbError(
            f"{file}: {name} holds numbers with no format of days. Give it one there, such as %td or DATE9."
        )


def _are_yes_and_no(connection: duckdb.DuckDBPyConnection, labels: Mapping[object, str]) -> bool:
    """Codes for these follow no rule: Stata numbers labels by the alphabet, so that 1 is "no" and 1 is "female"."""
    query = "select count(distinct as_flag(label)) = 2 from unnest($1::varchar[]) as labels (label)"
    return connection.execute(query, [list(labels.values())]).fetchall() == [(True,)]


def _labelled(value: object, labels: Mapping[object, str]) -> str | None:
    return None if value is None else labels.get(value, str(value))
