"""Writes the SELECT that turns an input's tables into its typed view."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from vladdb.definitions.needs import STANDARD_FLAGS
from vladdb.inputs.table import Table
from vladdb.inputs.values import readers
from vladdb.inputs.values.conventions import Conventions
from vladdb.inputs.values.readers import Cell, Reading
from vladdb.inputs.values.shapes import IDENTIFYING, MERGED_INTO, NUMBERED, TYPES, Field, Shape
from vladdb.text import identifier, literal

# Each of a user's columns that is read, by name.
Cells = Mapping[str, Cell]
Readings = Mapping[Field, Reading]
Files = list[tuple[int, Table, Conventions]]


def select(shape: Shape, files: Files, by_hospital: Mapping[Field, str]) -> str:
    """`by_hospital` has a SQL map from hospital to value for each column that the hospitals input supplies."""
    alike: dict[tuple[tuple[tuple[str, Cell], ...], Conventions], list[str]] = {}
    for file_id, table, conventions in files:
        cells = {
            name: Cell(identifier(f"{name}, as written"), table.columns[name].type)
            for name in [*columns_read(shape, table), *_identifying(shape, table)]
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
    names += [column for name, _ in shape.fields if name in NUMBERED for column in numbered(name, table.columns)]
    return list(dict.fromkeys(names))


def _identifying(shape: Shape, table: Table) -> list[str]:
    """The columns by which a patient_id is checked. They are taken as found: no fault in them stops anything."""
    return [name for name in IDENTIFYING if shape.links_patients and name in table.columns]


def numbered(name: str, columns: Iterable[str]) -> dict[str, int]:
    """The columns such as diagnosis_2 that stand for this one, in order, each with its number."""
    numbers = {column: int(match[1]) for column in columns if (match := NUMBERED[name].fullmatch(column))}
    return dict(sorted(numbers.items(), key=lambda item: item[1]))


def _typed(shape: Shape, rows: str, cells: Cells, conventions: Conventions, by_hospital: Mapping[Field, str]) -> str:
    """Each layer adds named columns to the one below, so that DuckDB works nothing out twice."""
    readings = {field: found for field in shape.fields if (found := _reading(field, cells, conventions))}
    layers = [
        [f"{reading.draft} as {_draft(field)}" for field, reading in readings.items() if reading.draft],
        [f"{reading.value} as {_value(field)}" for field, reading in readings.items()],
    ]
    for layer in filter(None, layers):
        rows = f"select *, {', '.join(layer)} from ({rows})"
    outputs = [*_outputs(shape, readings, by_hospital), _unreadable(readings, cells)]
    if shape.input == "episodes":
        age, sex = (cells[name].text if name in cells and shape.links_patients else "null" for name in ("age", "sex"))
        outputs += [f"try_cast({age} as float) as stated_age", f"as_sex({sex}::varchar) as stated_sex"]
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
        return readers.codes(texts, draft) if (texts := _secondary_diagnoses(cells)) else None
    if kind == "procedures":
        texts = [readers.code_text(cells[column]) for column in [name, *numbered(name, cells)] if column in cells]
        return readers.codes(texts, draft) if texts else None
    if name not in cells:
        return None
    if kind == "date":
        day = readers.day(cells[name], draft, conventions.date_format, dict(conventions.orders).get(name))
        if spelling := dict(conventions.spellings).get(name):
            day = replace(day, draft=f"coalesce(date_in_format({cells[name].text}, {literal(spelling)}), {day.draft})")
        return readers.in_time_zone(cells[name], day) if conventions.has_time_zone else day
    if kind in ("number", "risk"):
        read = readers.risk if kind == "risk" else readers.number
        return read(cells[name], draft, dict(conventions.marks).get(name))
    by_kind = {
        "name": readers.name if name in ("episode_id", "hospital") else readers.label,
        "patient": readers.patient,
        "category": readers.category,
        "sex": readers.sex,
        "flag": readers.flag,
        "onset": readers.onset,
    }
    return by_kind[kind](cells[name], draft)


def _secondary_diagnoses(cells: Cells) -> list[str]:
    """The text of each column that holds any."""
    texts = [readers.code_text(cells["secondary_diagnoses"])] if "secondary_diagnoses" in cells else []
    for name, number in numbered("secondary_diagnoses", cells).items():
        if number > 1:
            texts.append(readers.code_text(cells[name]))
        elif "principal_diagnosis" in cells:
            texts.append(f"unless_principal({readers.code_text(cells[name])}, {cells['principal_diagnosis'].text})")
    return texts


def _outputs(shape: Shape, readings: Readings, by_hospital: Mapping[Field, str]) -> list[str]:
    hospital = _value(("hospital", "name")) if ("hospital", "name") in readings else None
    has_merged = hospital and MERGED_INTO in by_hospital and shape.input == "episodes"
    if has_merged:  # A hospital that is mapped to empty text is no hospital.
        hospital = f"nullif(coalesce(({by_hospital[MERGED_INTO]})[{hospital}], {hospital}), '')"

    def output(field: Field) -> str:
        name, kind = field
        if field in by_hospital:
            value = f"({by_hospital[field]})[{hospital}]"
        elif name == "hospital" and has_merged:
            value = str(hospital)
        elif field in readings:
            value = _value(field)
        else:
            return "false" if field == ("died", "flag") and name not in shape.unused else "null"
        if kind == "flag" and name in STANDARD_FLAGS:
            return f"coalesce({value}, false)"
        if kind == "number" and (name, "flag") in readings:
            return f"coalesce({value}, ({output((name, 'flag'))})::double)"
        if field == ("ward", "name") and hospital and field in readings:
            return f"{hospital} || '/' || {value}"
        return value

    outputs = [
        f"({'null' if name in shape.unused else output((name, kind))})::{TYPES.get(kind, 'varchar')} as {name}"
        for name, kind in shape.columns.items()
    ]
    for struct, fields in shape.structs.items():
        # A column that is both a risk and a number goes as the number, which differs only where the risk is spoilt.
        kinds = dict(sorted(fields, key=lambda field: field[1] == "number"))
        members = {name: f"({output((name, kind))})::{TYPES.get(kind, 'varchar')}" for name, kind in kinds.items()}
        outputs.append(f"{_struct(members) if members else 'null::map(varchar, varchar)'} as {struct}")
    return outputs


def _struct(members: Mapping[str, str]) -> str:
    return "{" + ", ".join(f"{literal(name)}: {value}" for name, value in members.items()) + "}"


def _unreadable(readings: Readings, cells: Cells) -> str:
    """A list of the row's unreadable values, or NULL if it has none."""
    tests, faults = ["false"], ["null::struct(column_name varchar, kind varchar, value varchar, reason varchar)"]
    for (name, kind), reading in readings.items():
        if reading.empty:
            test = f"if({_value((name, kind))} is null, not ({reading.empty}), false)"
            if kind == "number" and (name, "flag") in readings:  # A yes or no is the number 1 or 0.
                test += f" and {_value((name, 'flag'))} is null"
            fault = {
                "column_name": literal(name),
                "kind": literal("category" if kind == "sex" else kind),
                "value": f"quotable(left({cells[name].text}, 200))" if name in cells else "null",
                "reason": reading.reason,
            }
            tests.append(test)
            faults.append(f"if({test}, {_struct(fault)}, null)")
    listed = f"list_filter([{', '.join(faults)}], lambda fault: fault is not null)"
    return f"case when {' or '.join(tests)} then {listed} end as unreadable"
