"""Checks that an input's files have the columns that the definitions need."""

from collections.abc import Iterator, Set

from vladdb.errors import suggestion
from vladdb.inputs.mapping import is_mapping
from vladdb.inputs.table import Table, is_nested
from vladdb.inputs.values.shapes import NUMBERED, Shape
from vladdb.inputs.values.views import columns_read, numbered


def present(table: Table) -> set[str]:
    found = set(table.columns)
    if any(number > 1 for number in numbered("secondary_diagnoses", found).values()):
        found.add("secondary_diagnoses")
    return found | ({"procedures"} if numbered("procedures", found) else set())


def column_problems(shape: Shape, tables: list[Table], elsewhere: Set[str]) -> Iterator[str]:
    """`elsewhere` holds the columns that another input supplies."""
    somewhere = {name for table in tables for name in present(table)}
    for table in tables:
        here = present(table)
        for name in dict.fromkeys([*(name for name, _ in shape.fields), *columns_read(shape, table)]):
            if name in shape.required_by and name not in here | elsewhere:
                yield _missing(shape, table, name)
            elif (name in table.repeated or name in somewhere - here) and (fault := table.fault(name)):
                yield fault
            elif name in table.columns and _is_nested(name, table.columns[name].type):
                yield f'{table.file}: column "{name}" holds {table.columns[name].type}. Give one plain value to a row.'


def _is_nested(name: str, kind: str) -> bool:
    may_be_list = name in NUMBERED or any(pattern.fullmatch(name) for pattern in NUMBERED.values())
    return is_nested(kind) and not (may_be_list and kind.endswith("]") and not is_nested(kind[: kind.rindex("[")]))


def _missing(shape: Shape, table: Table, name: str) -> str:
    needer = shape.required_by[name]
    needer = f"{needer} in vladdb.toml" if needer.startswith("indicators.") else needer
    spare = [column for column in table.columns if column not in shape.expected] or list(table.columns)
    if name == "secondary_diagnoses":
        remedy = "Give it, or columns diagnosis_2, diagnosis_3, ..., or a diagnoses input with one code to a row."
    elif name == "procedures":
        remedy = "Give it, as a list or delimited text, or columns procedure_1, procedure_2, ..."
    elif name == "emergency" and needer.endswith(".outcome in vladdb.toml"):
        remedy = "Without it, planned admissions would count. If none is planned, map it as: true as emergency."
    elif "monitor.peers" in needer:
        remedy = "It belongs in the hospitals input, which lacks it too. Check its spelling there."
    elif not table.source.header and not is_mapping(table.source):
        remedy = "With header = false, list the file under [sources], and name its columns in a SELECT."
    elif is_mapping(table.source):
        remedy = f"Add it to the SELECT: ... as {name}."
    else:
        remedy = "Add or rename the column, or map your columns with a SELECT over [sources]."
    near = suggestion(name, spare).replace("Choose from:", "Its other columns are:")
    return f'{table.file}: has no column "{name}", which {needer} needs. {near} {remedy}'
