"""Writes the SELECT that turns an input's tables into its typed view."""

from collections.abc import Mapping

from vladdb.definitions.needs import STANDARD_FLAGS
from vladdb.inputs import values
from vladdb.inputs.conventions import Conventions
from vladdb.inputs.shapes import TYPES, WIDE_DIAGNOSIS, Field, Shape
from vladdb.inputs.table import Table
from vladdb.inputs.values import QUICK, Parsed
from vladdb.text import literal

MAX_CODES = 1000
_FAULT = ("unreadable_column", "unreadable_value", "unreadable_reason")

# Each of a user's columns that is read, with its name in the SELECT and its type.
Raw = Mapping[str, tuple[str, str]]


def select(shape: Shape, files: list[tuple[int, Table, Conventions]], by_hospital: Mapping[Field, str]) -> str:
    """`by_hospital` has a SQL map from hospital to value for each label that the hospitals input supplies."""
    alike: dict[tuple[tuple[tuple[str, str], ...], Conventions], list[str]] = {}
    for file_id, table, conventions in files:
        names = columns_read(shape, table)
        picked = "".join(f", {table.columns[name].sql} as r{index}" for index, name in enumerate(names))
        scan = f"select {file_id} as file_id{picked} from {table.rows}"
        alike.setdefault((tuple((name, table.columns[name].type) for name in names), conventions), []).append(scan)
    if not alike:
        return _typed(shape, "select 0 as file_id where false", {}, Conventions(None, (), ()), {})
    selects = []
    for (columns, conventions), scans in alike.items():
        raw = {name: (f"r{index}", kind) for index, (name, kind) in enumerate(columns)}
        selects.append(_typed(shape, " union all ".join(scans), raw, conventions, by_hospital))
    return " union all ".join(selects)


def columns_read(shape: Shape, table: Table) -> list[str]:
    names = [name for name, _ in shape.fields if name in table.columns]
    return list(dict.fromkeys(names + (wide_diagnoses(table) if shape.of_kind("codes") else [])))


def wide_diagnoses(table: Table) -> list[str]:
    places = {name: int(match[1]) for name in table.columns if (match := WIDE_DIAGNOSIS.fullmatch(name))}
    return sorted(places, key=lambda name: places[name])


def _typed(shape: Shape, rows: str, raw: Raw, conventions: Conventions, by_hospital: Mapping[Field, str]) -> str:
    """Each layer names its results, so that DuckDB works nothing out twice."""
    parsed = {field: found for field in shape.fields if (found := _parse(field, raw, conventions))}
    place = {field: index for index, field in enumerate(parsed)}
    quick = "".join(f", {found.quick} as q{place[field]}" for field, found in parsed.items())

    def named(field: Field, sql: str) -> str:
        return sql.replace(QUICK, f"q{place[field]}")

    slow = "".join(f", {named(field, found.value)} as v{place[field]}" for field, found in parsed.items())
    faults = [
        (f"if(v{place[field]} is null, not ({named(field, found.empty)}), false)", field[0], found.reason)
        for field, found in parsed.items()
        if found.empty
    ]
    first = "".join(f"when {test} then {index} " for index, (test, _, _) in enumerate(faults))
    shown = {name: f"left({values.as_text(*raw[name])}, 200)" if name in raw else "null" for _, name, _ in faults}
    details = [[literal(name), shown[name], literal(reason)] for _, name, reason in faults]
    described = [
        "case when fault is null then null "
        + "".join(f"when fault = {index} then {detail[part]} " for index, detail in enumerate(details))
        + f"end::varchar as {name}"
        for part, name in enumerate(_FAULT)
    ]

    def value(field: Field) -> str:
        name, kind = field
        hospital = f"v{place['hospital', 'name']}" if ("hospital", "name") in place else None
        if field in by_hospital:
            return f"({by_hospital[field]})[{hospital}]"
        if field not in place:
            return "false" if field == ("died", "flag") and name not in shape.unused else "null"
        if kind == "flag" and name in STANDARD_FLAGS:
            return f"coalesce(v{place[field]}, false)"
        if field == ("ward", "name") and hospital:
            return f"{hospital} || '/' || v{place[field]}"
        return f"v{place[field]}"

    outputs = [
        f"({'null' if name in shape.unused else value((name, kind))})::{TYPES.get(kind, 'varchar')} as {name}"
        for name, kind in shape.columns.items()
    ]
    for (name, fields), item in zip(shape.lists.items(), ("double", "varchar"), strict=False):
        outputs.append(f"[{', '.join(f'({value(field)})::{item}' for field in fields)}]::{item}[] as {name}")
    return (
        f"select file_id, {', '.join(outputs + described)} from ("
        f"select *, case {first}when false then 0 end as fault from ("
        f"select *{slow} from (select *{quick} from ({rows}))))"
    )


def _parse(field: Field, raw: Raw, conventions: Conventions) -> Parsed | None:
    name, kind = field
    if kind == "codes":
        return _codes(raw)
    if name not in raw:
        return None
    if kind == "date":
        return values.day(*raw[name], conventions.date_format, dict(conventions.orders).get(name))
    if kind in ("number", "risk"):
        return values.number(*raw[name], dict(conventions.marks).get(name), risk=kind == "risk")
    readers = {
        "name": values.name,
        "patient": values.patient,
        "category": values.category,
        "sex": values.sex,
        "flag": values.flag,
        "onset": values.onset,
    }
    return readers[kind](*raw[name])


def _codes(raw: Raw) -> Parsed | None:
    """Secondary diagnoses in every form, as one text."""
    parts = []
    for name, (sql, kind) in raw.items():
        wide = WIDE_DIAGNOSIS.fullmatch(name)
        text = f"array_to_string({sql}, ';')" if kind.endswith("]") else values.as_text(sql, kind)
        if wide and int(wide[1]) < 2:
            # Some extracts repeat the principal diagnosis here, and others begin their secondary ones.
            if "principal_diagnosis" in raw:
                principal = values.as_text(*raw["principal_diagnosis"])
                parts.append(f"case when trim({text}) is distinct from trim({principal}) then {text} end")
        elif wide or name == "secondary_diagnoses":
            parts.append(text)
    if not parts:
        return None
    joined = parts[0] if len(parts) == 1 else f"concat_ws(';', {', '.join(parts)})"
    # Each code is counted by the letter that it loses, since a list of them could exhaust the memory.
    codes = rf"strlen({QUICK}) - strlen(regexp_replace({QUICK}, '[A-Za-z]([0-9])', '\1', 'g'))"
    few = f"strlen({QUICK}) <= {MAX_CODES} or {codes} <= {MAX_CODES}"
    reason = f"has more codes than the limit of {MAX_CODES:,} to an episode"
    return Parsed(f"case when {few} then {QUICK} end", joined, f"{QUICK} is null", reason)
