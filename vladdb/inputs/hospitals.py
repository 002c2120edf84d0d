"""What the hospitals input lends to the episodes: further columns, and the hospitals into which others have merged."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import duckdb

from vladdb.errors import VladdbError
from vladdb.inputs.table import Table, is_nested
from vladdb.inputs.values import views
from vladdb.inputs.values.readers import Cell
from vladdb.inputs.values.shapes import TYPES, Field, Shape
from vladdb.text import identifier, literal


def by_hospital(
    connection: duckdb.DuckDBPyConnection, shape: Shape, files: views.Files, field: Field
) -> dict[str, str]:
    """Each hospital's value in one column, where it has any."""
    name, _ = field
    rows, value = (
        views.select(replace(shape, structs={"lent": [field]}), files, {}),
        f"lent.{identifier(name)}::varchar",
    )
    found = connection.execute(
        f"select hospital, min(file_id), min({value}), max({value}), min(list_first(unreadable)) from ({rows}) "
        "where hospital is not null group by hospital order by hospital"
    ).fetchall()
    file_names = {file_id: table.file for file_id, table, _ in files}
    for hospital, file_id, first, last, fault in found:
        listed = f'{file_names[file_id]}: hospital "{hospital}" is listed with {name}'
        if fault:
            raise VladdbError(f'{listed} "{fault["value"]}", which {fault["reason"]}.')
        if first != last:
            raise VladdbError(f'{listed} "{first}" and "{last}". Keep one row for each hospital.')
    return {hospital: value for hospital, _, value, *_ in found if value is not None}


def check_known(
    connection: duckdb.DuckDBPyConnection, merged_into: Mapping[str, str], inputs: Iterable[str], file: str
) -> None:
    """`inputs` are queries with a column `hospital`. A later one is read only for what the earlier ones lack."""
    unknown = set(merged_into.values())
    for rows in inputs:
        if unknown:
            unknown -= {name for (name,) in connection.execute(f"select distinct hospital from ({rows})").fetchall()}
    if problems := [
        f'{file}: hospital "{hospital}" is merged into "{other}", which is not listed there and has no episodes. '
        "Correct it, or leave it empty."
        for hospital, other in merged_into.items()
        if other in unknown
    ]:
        raise VladdbError(*problems[:10])


def successors(merged_into: Mapping[str, str], file: str) -> dict[str, str]:
    """The hospital that each has become by now, through any number of mergers."""
    latest = {}
    for hospital in merged_into:
        chain = [hospital]
        while (following := merged_into.get(chain[-1], chain[-1])) != chain[-1]:
            if following in chain:
                circle = " into ".join(f'"{each}"' for each in [*chain, following])
                raise VladdbError(f"{file}: merged_into goes in a circle: {circle}. Empty it for one.")
            chain.append(following)
        if len(chain) > 1:
            latest[hospital] = chain[-1]
    return latest


def as_map(values: Mapping[str, str], field: Field) -> str:
    pairs = ", ".join(f"{literal(hospital)}: {literal(value)}" for hospital, value in values.items())
    return f"map {{{pairs}}}::map(varchar, {TYPES.get(field[1], 'varchar')})"


def further_columns(tables: Sequence[Table]) -> str:
    """A SELECT of each hospital with its other columns, as text. A column that is repeated or nested is left out."""
    selects = ["select null::varchar as hospital where false"]
    for table in tables:
        cells = {name: Cell(column.sql, column.type) for name, column in table.columns.items()}
        plain = [name for name, cell in cells.items() if not is_nested(cell.type)]
        own = [name for name in plain if name not in {"hospital", "name", "merged_into", *table.repeated}]
        picked = "".join(f", as_name({cells[name].text}) as {identifier(name)}" for name in own)
        selects.append(f"select as_name({cells['hospital'].text}) as hospital{picked} from {table.rows}")
    return f"select min(columns(*)) from ({' union all by name '.join(selects)}) group by hospital"
