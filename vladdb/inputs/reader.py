"""Checks every input, and creates the input_* views and tables that the steps read."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import duckdb

from vladdb.definitions.fields import column_key
from vladdb.definitions.needs import Needs
from vladdb.definitions.project import Project
from vladdb.definitions.sources import Inputs, Source
from vladdb.errors import suggestion
from vladdb.inputs import failures, hospitals, mapping
from vladdb.inputs.catalog import SCHEMA, Catalog, typed_columns
from vladdb.inputs.checks import column_problems, present
from vladdb.inputs.problems import Problems
from vladdb.inputs.query import Query
from vladdb.inputs.table import Table
from vladdb.inputs.values import readers, views, zones
from vladdb.inputs.values.conventions import Conventions, check_onsets, prove
from vladdb.inputs.values.shapes import MERGED_INTO, Field, Shape, shapes
from vladdb.inputs.values.views import Files
from vladdb.text import literal


@contextmanager
def reading(
    connection: duckdb.DuckDBPyConnection,
    project: Project,
    needs: Needs,
    scratch: Path,
    handed: Mapping[str, object] | None = None,
) -> Iterator[list[Path]]:
    """Raise one error for all that is wrong with the inputs. Within the block, explain any scan that fails.

    `handed` holds tables that stand in for the sources or inputs of their names. It yields the files that are read.
    """
    reader = _Reader(Catalog(connection, project.folder, scratch), project, needs)
    try:
        reader.take(handed or {})
        reader.create_views()
        yield reader.catalog.paths
    except duckdb.Error as error:
        failures.explain(reader.catalog, reader.mappings, error)
        raise
    finally:
        with suppress(duckdb.Error):  # It must not hide the error that spoiled the connection.
            reader.catalog.close()


class _Reader:
    def __init__(self, catalog: Catalog, project: Project, needs: Needs) -> None:
        self.catalog = catalog
        self.connection = catalog.connection
        self.sources = dict(project.settings.sources)
        self.inputs: dict[str, Source] = {name: source for name, source in project.settings.inputs if source}
        self.needed_inputs = needs.inputs
        self.shapes = shapes(needs)
        self.problems = Problems()
        self.time_zone = project.settings.time_zone
        self.queries: dict[str, Query] = {}
        self.offered: mapping.Offered = {}
        self.mappings: list[Table] = []

    def take(self, handed: Mapping[str, object]) -> None:
        """A table keeps the settings, such as date_format, of what it stands in for."""
        for name, table in handed.items():
            is_input = name in Inputs.model_fields and name not in self.sources
            section, declared = ("inputs", self.inputs) if is_input else ("sources", self.sources)
            declared[name] = declared.get(name, Source.model_construct()).model_copy(update={"listed": [name]})
            self.catalog.handed[f"{section}.{name}"] = table

    def create_views(self) -> None:
        self.connection.execute(
            f"set global file_search_path = {literal(self.catalog.folder.absolute())}; create schema {SCHEMA}"
        )
        zones.set_time_zone(self.connection, self.time_zone)
        readers.create_macros(self.connection)
        tables = self._open()
        columns = {name: {column for table in found for column in present(table)} for name, found in tables.items()}
        borrowed = self._borrowed_columns(columns)
        supplied = {name for name, _ in borrowed} | ({"secondary_diagnoses"} if "diagnoses" in self.inputs else set())
        files: dict[str, Files] = {name: [] for name in self.shapes}
        for name, found in tables.items():
            shape = self.shapes[name]
            self.problems += column_problems(shape, found, supplied if name == "episodes" else set())
            for table in found:
                with self.problems.noted():
                    files[name].append((sum(map(len, files.values())) + 1, table, self._conventions(shape, table)))
        self.problems.raise_any()
        lent = self._lent(borrowed, files, "merged_into" in columns.get("hospitals", ()))
        for name, shape in self.shapes.items():
            self.connection.execute(f"create view main.input_{name} as {views.select(shape, files[name], lent)}")
        further = hospitals.further_columns(tables.get("hospitals", []))
        self.connection.execute(f"create view main.input_hospital_columns as {further}")
        self._store(
            "input_files (file_id integer, input varchar, file varchar)",
            [(file_id, name, table.file) for name, found in files.items() for file_id, table, _ in found],
        )
        self._store("input_episode_columns (column_name varchar)", [(name,) for name in columns["episodes"] | supplied])
        self._store(
            "input_footers (file varchar, footer varchar)",
            [(table.file, table.footer) for table in self.catalog.files if table.footer],
        )
        self._store(
            "input_ragged_rows (input varchar, file varchar, line bigint, reason varchar)",
            [
                (name, table.file, line, reason)
                for table in self.catalog.files
                for name in self._inputs_reading(table)
                for line, reason in table.ragged.items()
            ],
        )
        self.connection.execute(
            f"create view main.input_sources as {mapping.source_counts(self.queries, self.offered)}"
        )

    def _inputs_reading(self, table: Table) -> list[str]:
        section, name = table.key.split(".", 1)
        mapped = [each for each, query in self.queries.items() if name.lower() in query.tables]
        return [name] if section == "inputs" else mapped

    def _open(self) -> dict[str, list[Table]]:
        """The tables of each input that can be opened."""
        for name, key in self.needed_inputs.items():
            if name not in self.inputs:
                self.problems.append(
                    f'vladdb.toml: {key} needs the {name} input. Under [inputs], add {name} = "{name}.csv", '
                    f"with the columns {' and '.join(self.shapes[name].required_by)}."
                )
        for name, source in self.inputs.items():
            if mapping.is_mapping(source):
                with self.problems.noted():
                    text = mapping.read_query(self.catalog.folder, f"inputs.{name}", source)
                    self.queries[name] = Query(self.connection, text)
        broken = self._create_sources()
        tables = {}
        for name, source in self.inputs.items():
            with self.problems.noted():
                if not mapping.is_mapping(source):
                    tables[name] = self.catalog.tables(
                        f"inputs.{name}", source, self.shapes[name].expected, partial(self._is_used, name)
                    )
                elif (query := self.queries.get(name)) and not broken & mapping.names_in(query.text):
                    source = mapping.with_settings_of(self.sources, source, query.text)
                    tables[name] = [mapping.mapped_table(self.catalog, f"inputs.{name}", source, query, self.offered)]
                    self.mappings += tables[name]
                    if self.time_zone is None:
                        self._check_zoned_sources(query, tables[name][0])
        return tables

    def _is_used(self, name: str, column: str) -> bool:
        return name == "hospitals" or self.shapes[name].uses(column)

    def _create_sources(self) -> set[str]:
        """Returns the names of those that cannot be read."""
        expected = {column for shape in self.shapes.values() for column in shape.expected}
        queries = list(self.queries.values())
        if self.catalog.handed:
            self._drop_unread_sources(queries)
        broken = set(map(str.lower, self.sources))
        # A database can be attached only once, so a source that is a whole database comes first, and names it.
        for name, source in sorted(self.sources.items(), key=lambda item: item[1].table is not None):
            with self.problems.noted():
                self.offered |= mapping.create_source(self.catalog, name, source, queries, expected)
                broken.discard(name.lower())
        return broken

    def _drop_unread_sources(self, queries: list[Query]) -> None:
        """The sources of a mapping that a table has replaced need not exist. A table that nothing reads is a slip."""
        mentioned = mapping.names_in("\n".join(query.text for query in queries))
        choices = {*Inputs.model_fields, *(table for query in queries for table in query.tables)}
        for name in [name for name in self.sources if name.lower() not in mentioned]:
            del self.sources[name]
            if f"sources.{name}" in self.catalog.handed:
                self.problems.append(
                    f'sources["{name}"]: is not an input, and no mapping reads it. {suggestion(name, choices)}'
                )

    def _check_zoned_sources(self, query: Query, mapped: Table) -> None:
        """A query that makes a date of a zoned timestamp itself does so in UTC, unless it names a zone."""
        mentioned = mapping.names_in(query.text)
        hands_them_on = any(column.type == zones.ZONED for column in mapped.listed)
        if not hands_them_on and not mentioned & {"zone", "timezone"}:
            for name, rows in self.offered.items():
                if name.lower() in query.tables:
                    columns = typed_columns(self.connection.sql(f"from {rows}"))
                    source = Table(name, mapped.key, mapped.source, rows, [c for c in columns if c.type == zones.ZONED])
                    zones.check_typed(self.connection, source, sorted(map(column_key, mentioned)))

    def _conventions(self, shape: Shape, table: Table) -> Conventions:
        try:
            check_onsets(self.connection, table, shape.of_kind("onset"))
            dates, numbers = shape.of_kind("date"), shape.of_kind("number", "risk")
            return prove(self.connection, table, dates, numbers, has_time_zone=self.time_zone is not None)
        except duckdb.Error as error:
            failures.explain(self.catalog, self.mappings, error)
            raise

    def _borrowed_columns(self, columns: dict[str, set[str]]) -> list[Field]:
        """The flags, categories and units that the episodes lack and the hospitals have."""
        episodes = self.shapes["episodes"]
        spare = columns.get("hospitals", set()) - columns.get("episodes", set()) - {"hospital"}
        named = [field for struct in ("flags", "categories", "units") for field in episodes.structs[struct]]
        borrowed = [(name, kind) for name, kind in named if name in spare]
        for name, _ in borrowed:
            episodes.required_by.setdefault("hospital", episodes.required_by.get(name, f"the hospitals' {name}"))
        return borrowed

    def _lent(self, borrowed: list[Field], files: Mapping[str, Files], has_mergers: bool) -> dict[Field, str]:
        """A SQL map from hospital to value for each borrowed column, and for any mergers."""
        shape = self.shapes["hospitals"]
        lent = {field: hospitals.by_hospital(self.connection, shape, files["hospitals"], field) for field in borrowed}
        if has_mergers:
            written = hospitals.by_hospital(self.connection, shape, files["hospitals"], MERGED_INTO)
            rows = (views.select(self.shapes[name], files[name], {}) for name in ("hospitals", "episodes"))
            hospitals.check_known(self.connection, written, rows, self.inputs["hospitals"].path)
            lent[MERGED_INTO] = hospitals.successors(written, self.inputs["hospitals"].path)
        self._store("input_mergers (hospital varchar, merged_into varchar)", list(lent.get(MERGED_INTO, {}).items()))
        listed = f"from ({views.select(shape, files['hospitals'], {})}) where hospital = 'NA'"
        if files["hospitals"] and not self.connection.execute(listed).fetchall():
            lent[MERGED_INTO] = lent.get(MERGED_INTO, {}) | {"NA": ""}  # It is then R's empty cell.
        return {field: hospitals.as_map(values, field) for field, values in lent.items()}

    def _store(self, table: str, rows: list[tuple[object, ...]]) -> None:
        listed = ", ".join(f"({', '.join(map(literal, row))})" for row in rows)
        self.connection.execute(f"create table main.{table}")
        if rows:
            self.connection.execute(f"insert into main.{table.split()[0]} values {listed}")
