"""Reads the files that a risk model names: a lookup of diagnosis groups, and published coefficients."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import duckdb

from vladdb.definitions.codes import parse_range
from vladdb.definitions.fields import as_level, column_key
from vladdb.definitions.project import Project
from vladdb.definitions.published import matched
from vladdb.definitions.risk import GroupedCode, Lookup, PublishedTerm, Risk
from vladdb.definitions.sources import Source
from vladdb.engine.database import connect
from vladdb.errors import VladdbError, suggestion
from vladdb.inputs import failures
from vladdb.inputs.catalog import Catalog
from vladdb.inputs.values.readers import create_macros

MAX_ROWS = 200_000
Cells = dict[str, str | None]


def with_model_files(project: Project) -> Project:
    indicators = {}
    for name, indicator in project.indicators.items():
        risk, key = indicator.risk.model_copy(), f"indicators.{name}.risk"
        if risk.by_diagnosis and risk.by_diagnosis.lookup:
            risk._grouped_codes = _grouped_codes(project.folder, f"{key}.by_diagnosis.lookup", risk.by_diagnosis.lookup)
        if risk.coefficients:
            terms = _published_terms(project.folder, f"{key}.coefficients", risk.coefficients, risk)
            risk._published_terms, risk._published_knots = matched(terms, risk, risk.coefficients.path, key)
        indicators[name] = indicator.model_copy(update={"risk": risk})
    return replace(project, indicators=indicators)


def _grouped_codes(folder: Path, key: str, lookup: Lookup) -> list[GroupedCode]:
    found: dict[str, GroupedCode] = {}
    for row in _rows(folder, key, lookup, [lookup.code, lookup.group, *filter(None, [lookup.title])]):
        code, group = row[lookup.code], row[lookup.group]
        if group is None:
            continue
        try:
            prefix, last = parse_range(code or "")
        except ValueError:
            prefix, last = "", None
        if prefix != last:
            raise VladdbError(f'{lookup.path}: "{code or ""}" is not one ICD-10 code. Give each code a row of its own.')
        first = found.setdefault(prefix, GroupedCode(prefix, group, row.get(lookup.title or "")))
        if first.diagnosis_group != group:
            raise VladdbError(f'{lookup.path}: {code} is in both "{first.diagnosis_group}" and "{group}". Keep one.')
    if not found:
        raise VladdbError(f"{lookup.path}: no code has a group. Check the columns that {key} names.")
    return list(found.values())


def _published_terms(folder: Path, key: str, source: Source, risk: Risk) -> list[PublishedTerm]:
    terms = []
    for row in _rows(folder, key, source, ["term", "estimate", *(["diagnosis_group"] if risk.by_diagnosis else [])]):
        term, written = row["term"] or "", row["estimate"] or ""
        try:
            # A log odds ratio has no thousands, so a comma can only be its decimal mark.
            estimate = float(written.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            estimate = float("nan")
        if not abs(estimate) < 1e12:
            said = f'"{written}"' if written else "empty"
            raise VladdbError(f'{source.path}: the estimate of "{term}" is {said}. Write a log odds ratio.')
        terms.append(PublishedTerm(row.get("diagnosis_group"), term, estimate))
    return terms


def _rows(folder: Path, key: str, source: Source, names: Sequence[str]) -> list[Cells]:
    """These columns as text, from each row that has a value in any."""
    found: list[Cells] = []
    with tempfile.TemporaryDirectory() as scratch, connect() as connection:
        create_macros(connection)
        catalog = Catalog(connection, folder, Path(scratch))
        for table in catalog.tables(key, source, set(names), lambda name: column_key(name) in names):
            for line, reason in table.ragged.items():
                raise VladdbError(f"{table.file}: line {line} {reason}. Mend or remove the line.")
            for name in names:
                if name not in table.columns:
                    raise VladdbError(f'{table.file}: has no column "{name}". {suggestion(name, table.columns)}')
                if fault := table.fault(name):
                    raise VladdbError(fault)
            cells = ", ".join(f"as_label(({table.columns[name].sql})::varchar)" for name in names)
            try:
                rows = connection.execute(f"select {cells} from {table.rows} limit {MAX_ROWS + 1}").fetchall()
            except duckdb.Error as error:
                failures.explain(catalog, [], error)
                raise
            if len(rows) > MAX_ROWS:
                raise VladdbError(f"{table.file}: is past the limit of {MAX_ROWS:,} rows for {key}.")
            found += [dict(zip(names, map(_text, row), strict=True)) for row in rows]
    return [row for row in found if any(row.values())]


def _text(cell: str | None) -> str | None:
    """A whole number that was stored as 73.0 names the group 73."""
    return as_level(cell or "") or None
