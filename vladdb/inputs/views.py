"""Writes the SELECT that turns an input's tables into its typed view."""

from collections.abc import Mapping

from vladdb.definitions.needs import STANDARD_FLAGS
from vladdb.inputs import values
from vladdb.inputs.conventions import Conventions
from vladdb.inputs.shapes import TYPES, WIDE_DIAGNOSIS, Field, Shape
from vladdb.inputs.table import Table
from vladdb.inputs.values import Cell, Reading
from vladdb.text import identifier, literal

# Each of a user's columns that is read, by name.
Cells = Mapping[str, Cell]
Readings = Mapping[Field, Reading]


def select(shape: Shape, files: list[tuple[int, Table, Conventions]], by_hospital: Mapping[Field, str]) -> str:
    """`by_hospital` has a SQL map from hospital to value for each label that the hospitals input supplies."""
    alike: dict[tuple[tuple[tuple[str, Cell], ...], Conventions], list[str]] = {}
    for file_id, table, conventions in files:
        cells = {
            name: Cell(identifier(f"{name}, as written"), table.columns[name].type)
            for name in columns_read(shape, table)
        }
        picked = "".join(f", {table.columns[name].sql} as {cell.sql}" for name, cell in cells.items())
        scan = f"select {file_id} as file_id{picked} from {table.rows}"
        alike.setdefault((tuple(cells.items()), conventions), []).append(scan)
    if not alike:
        return _typed(shape, "select 0 as file_id where false", {}, Conventions(None, (), ()), {})
    return " union all ".join(
        _typed(shape, " union all ".join(scans), dict(columns), conventions, by_hospital)
        for (columns, conventions), scans in alike.items()
    )


def columns_read(shape: Shape, table: Table) -> list[str]:
    names = [name for name, _ in shape.fields if name in table.columns]
    return list(dict.fromkeys(names + (wide_diagnoses(table) if shape.of_kind("codes") else [])))


def wide_diagnoses(table: Table) -> list[str]:
    places = {name: int(match[1]) for name in table.columns if (match := WIDE_DIAGNOSIS.fullmatch(name))}
    return sorted(places, key=lambda name: places[name])


def _typed(shape: Shape, rows: str, cells: Cells, conventions: Conventions, by_hospital: Mapping[Field, str]) -> str:
    """Each layer adds named columns to the one below, so that DuckDB works nothing out twice."""
    readings = {field: found for field in shape.fields if (found := _reading(field, cells, conventions))}
    layers = [
        [f"{reading.draft} as {_draft(field)}" for field, reading in readings.items() if reading.draft],
        [f"{reading.value} as {_value(field)}" for field, reading in readings.items()],
        [_first_unreadable(readings)],
    ]
    for layer in filter(None, layers):
        rows = f"select *, {', '.join(layer)} from ({rows})"
    outputs = [*_outputs(shape, readings, by_hospital), *_unreadable_outputs(readings, cells)]
    return f"select file_id, {', '.join(outputs)} from ({rows})"


def _title(field: Field) -> str:
    """One column may be read as two kinds: "age, as number" and "age, as category"."""
    name, kind = field
    return f"{name}, as {kind}"


def _value(field: Field) -> str:
    return identifier(_title(field))


def _draft(field: Field) -> str:
    return identifier(f"{_title(field)}, draft")


def _reading(field: Field, cells: Cells, conventions: Conventions) -> Reading | None:
    name, kind = field
    draft = _draft(field)
    if kind == "codes":
        return values.codes(texts, draft) if (texts := _secondary_diagnoses(cells)) else None
    if name not in cells:
        return None
    if kind == "date":
        return values.day(cells[name], draft, conventions.date_format, dict(conventions.orders).get(name))
    if kind in ("number", "risk"):
        read = values.risk if kind == "risk" else values.number
        return read(cells[name], draft, dict(conventions.marks).get(name))
    readers = {
        "name": values.name,
        "patient": values.patient,
        "category": values.category,
        "sex": values.sex,
        "flag": values.flag,
        "onset": values.onset,
    }
    return readers[kind](cells[name], draft)


def _secondary_diagnoses(cells: Cells) -> list[str]:
    """The text of each column that holds any."""
    texts = []
    for name, cell in cells.items():
        wide = WIDE_DIAGNOSIS.fullmatch(name)
        if wide and int(wide[1]) < 2:
            if "principal_diagnosis" in cells:
                texts.append(f"unless_principal({values.code_text(cell)}, {cells['principal_diagnosis'].text})")
        elif wide or name == "secondary_diagnoses":
            texts.append(values.code_text(cell))
    return texts


def _outputs(shape: Shape, readings: Readings, by_hospital: Mapping[Field, str]) -> list[str]:
    hospital = _value(("hospital", "name")) if ("hospital", "name") in readings else None

    def output(field: Field) -> str:
        name, kind = field
        if field in by_hospital:
            return f"({by_hospital[field]})[{hospital}]"
        if field not in readings:
            return "false" if field == ("died", "flag") and name not in shape.unused else "null"
        if kind == "flag" and name in STANDARD_FLAGS:
            return f"coalesce({_value(field)}, false)"
        if field == ("ward", "name") and hospital:
            return f"{hospital} || '/' || {_value(field)}"
        return _value(field)

    outputs = [
        f"({'null' if name in shape.unused else output((name, kind))})::{TYPES.get(kind, 'varchar')} as {name}"
        for name, kind in shape.columns.items()
    ]
    for (name, fields), item in zip(shape.lists.items(), ("double", "varchar"), strict=False):
        outputs.append(f"[{', '.join(f'({output(field)})::{item}' for field in fields)}]::{item}[] as {name}")
    return outputs


def _is_unreadable(field: Field, reading: Reading) -> str:
    return f"if({_value(field)} is null, not ({reading.empty}), false)"


def _first_unreadable(readings: Readings) -> str:
    arms = [
        f"when {_is_unreadable(field, reading)} then {literal(_title(field))}"
        for field, reading in readings.items()
        if reading.empty
    ]
    return f"case {' '.join(arms)} when false then '' end as first_unreadable"


def _unreadable_outputs(readings: Readings, cells: Cells) -> list[str]:
    arms: dict[str, list[str]] = {"unreadable_column": [], "unreadable_value": [], "unreadable_reason": []}
    for field, reading in readings.items():
        if reading.empty:
            name, _ = field
            when = f"when first_unreadable = {literal(_title(field))} then"
            arms["unreadable_column"].append(f"{when} {literal(name)}")
            arms["unreadable_value"].append(f"{when} {f'left({cells[name].text}, 200)' if name in cells else 'null'}")
            arms["unreadable_reason"].append(f"{when} {reading.reason}")
    return [
        f"case when first_unreadable is null then null {' '.join(found)} end::varchar as {output}"
        for output, found in arms.items()
    ]
