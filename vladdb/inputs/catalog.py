"""Opens what [sources] and [inputs] name, whatever its format."""

import re
from collections.abc import Set
from dataclasses import replace
from pathlib import Path

import duckdb

from vladdb.connections import urls
from vladdb.definitions.sources import Source
from vladdb.errors import VladdbError, suggestion
from vladdb.inputs.files import statistical
from vladdb.inputs.files.archive import is_archive, split_at_archive, unpack
from vladdb.inputs.files.delimited import TextFile
from vladdb.inputs.files.footer import stated_rows
from vladdb.inputs.files.paths import find_files, is_delta, partitions, path_literal, shown
from vladdb.inputs.problems import Problems, brief, without_values
from vladdb.inputs.remote import databases, delta, frames, storage
from vladdb.inputs.remote.fetching import IsUsed, Opener, fetch
from vladdb.inputs.remote.selection import own_name
from vladdb.inputs.table import Column, Table, WrongEncodingError, how_to_set
from vladdb.text import identifier, literal

SCHEMA = "vladdb_sources"
_DATE = re.compile(r"(\d{1,4}[-/. ]?(\d\d?|[A-Za-z]{3})[-/. ]\d{1,4}|\d\d[A-Za-z]{3}\d{2,4}|(19|20)\d{6})([ T:].*)?")
_NUMBER_OR_CODE = re.compile(r"[A-Z]?\d[\d.]*")


class Catalog:
    def __init__(self, connection: duckdb.DuckDBPyConnection, folder: Path, scratch: Path) -> None:
        self.connection = connection
        self.folder = folder
        self.scratch = scratch
        self.attached: dict[Path, str] = {}
        self.texts: list[tuple[TextFile, Table, Set[str]]] = []
        self.files: list[Table] = []
        self.paths: list[Path] = []  # Each file that is read, or the copy of a table that was fetched.
        self.archives = 0
        self.handed: dict[str, object] = {}  # By key, the tables that stand in for what vladdb.toml names.

    def tables(self, key: str, source: Source, expected: Set[str], is_used: IsUsed) -> list[Table]:
        """One table for each file. `expected` holds names that its header is likely to have."""
        if key in self.handed or not source.paths:
            self.files.append(self._fetched(*self._elsewhere(key, source), key, source, is_used))
            return self.files[-1:]
        tables = []
        problems, misread = Problems(), {}
        files = self._files(key, source, problems)
        for path, file, own in files:
            with problems.noted():
                try:
                    if isinstance(path, Path):
                        table = self._table(path, file, key, own, expected)
                    else:
                        table = self._fetched(path, file, key, own, is_used)
                except WrongEncodingError as error:
                    misread[file] = error
                    continue
                for name, value in partitions(table.file).items():
                    column = Column(name, "null::varchar" if value is None else literal(value))
                    table.add_unless_present(column)
                tables.append(table)
                self.files.append(table)
        if misread:  # One line for them all, since each of several would undo the others.
            likely = {file: error.likely for file, error in misread.items()}
            is_for_all = len(misread) == len(files) and len({*likely.values()}) == 1 and source.paths == source.listed
            setting = f'encoding = "{min(likely.values())}"'
            advice = how_to_set(key, source, setting) if is_for_all else how_to_set(key, source, encodings=likely)
            *faults, last = (error.fault for error in misread.values())
            problems += [*faults, f"{last} {advice}"]
        problems.raise_any()
        return tables

    def _elsewhere(self, key: str, source: Source) -> tuple[Opener, str]:
        """A table that is in no file, and its name in messages and results. A URL stays out of those."""
        name = own_name(key)
        if key in self.handed:
            return frames.opened(self.handed[key], f'sources["{name}"]'), name
        return databases.opened(key, source, self.folder), source.table or name

    def _files(self, key: str, source: Source, problems: Problems) -> list[tuple[Path | Opener, str, Source]]:
        """Where each file is, its name in messages and its settings. One that two paths match is read once."""
        found: dict[str, tuple[Path | Opener, Source]] = {}
        for written, own in source.by_path():
            outer, inner = (written, "") if urls.scheme(written) else split_at_archive(self.folder, written)
            with problems.noted():
                for path, file in self._found(key, outer):
                    if isinstance(path, Path) and (inner or is_archive(path)):
                        self.archives += 1
                        members = unpack(path, file, inner, self.scratch / f"archive_{self.archives}")
                        found |= {name: (copy, own) for copy, name in members}
                    else:
                        found[file] = path, own
        return [(path, file, own) for file, (path, own) in found.items()]

    def _found(self, key: str, written: str) -> list[tuple[Path | Opener, str]]:
        if urls.scheme(written):
            return storage.find_objects(key, written, self.scratch)
        named = [(path, shown(path, self.folder)) for path in find_files(self.folder, key, written)]
        return [(delta.opened(str(path.absolute()), file) if is_delta(path) else path, file) for path, file in named]

    def _fetched(self, opener: Opener, file: str, key: str, source: Source, is_used: IsUsed) -> Table:
        copy = self.scratch / f"input_{len(self.files)}.parquet"
        names, fetched = fetch(opener, is_used, file, copy)
        self.paths.append(copy)
        rows = _parquet(copy)
        kept = dict(zip(fetched, typed_columns(self.connection.sql(f"from {rows}")), strict=True))
        # The others are listed too, so that a message can offer them for a mistyped name.
        unfetched = f"error({literal(f'{file}: a query uses columns that it does not name. Name them.')})::varchar"
        columns = [replace(kept[name], name=name) if name in kept else Column(name, unfetched) for name in names]
        return Table(file, key, source, rows, columns)

    def _table(self, path: Path, file: str, key: str, source: Source, expected: Set[str]) -> Table:
        copy = self.scratch / f"input_{len(self.files)}.csv"
        try:
            start = _start(path)
            self.paths.append(path)
            if is_database(path):
                return self._database_table(path, file, key, source)
            if start.startswith(b"PAR1") or path.suffix.lower() == ".parquet":
                return self._typed(file, key, source, _parquet(path))
            if path.suffix.lower() in statistical.READERS:
                parts = statistical.as_parquet(self.connection, path, file, key, source, copy.with_suffix(""))
                listed = ", ".join(map(path_literal, parts))
                rows = f"read_parquet([{listed}], union_by_name = true, hive_partitioning = false)"
                return self._typed(file, key, source, rows)
            if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
                from vladdb.inputs.files.workbook import sheet_table

                return self._whole(_with_header(sheet_table(path, file, key, source, expected, copy), expected))
            text = TextFile(path, file, key, source, gzipped=start.startswith(b"\x1f\x8b"))
            table = _with_header(text.table(expected, copy), expected)
            self.texts.append((text, table, expected))
            try:
                return self._whole(table)
            except duckdb.Error:
                text.check(expected)
                raise
        except OSError as error:
            raise VladdbError(f"{file}: cannot be read: {error.strerror}. Check that you may open it.") from None
        except duckdb.Error as error:
            raise damaged(file, error) from None

    def _whole(self, table: Table) -> Table:
        """A file that states how many rows it has must have them."""
        if stated := stated_rows(table.footer or ""):
            ((rows,),) = self.connection.execute(f"select count(*) + {len(table.ragged)} from {table.rows}").fetchall()
            # A line break within a value makes two ragged lines of one row.
            if not any(rows - len(table.ragged) <= count <= rows for count in stated):
                raise VladdbError(
                    f'{table.file}: has {rows:,} rows, but ends with "{table.footer}". Export it again. '
                    "If you added or removed rows on purpose, remove that line too."
                )
        return table

    def _typed(self, file: str, key: str, source: Source, rows: str) -> Table:
        return Table(file, key, source, rows, typed_columns(self.connection.sql(f"from {rows}")))

    def attach(self, path: Path, name: str) -> list[str]:
        """Attach a database for reading, unless it is already, and list its tables."""
        path = path.resolve()
        if path not in self.attached:
            try:
                self.connection.execute(f"attach {literal(path)} as {identifier(name)} (read_only)")
            except duckdb.Error as error:
                raise VladdbError(
                    f'{shown(path, self.folder.resolve())}: cannot be opened as "{name}": {brief(error)} '
                    "Close any program that is writing to it, or give the source another name."
                ) from None
            self.attached[path] = name
            self.paths.append(path)
        tables = self.connection.execute(
            "select if(table_schema = 'main', '', table_schema || '.') || table_name "
            "from information_schema.tables where table_catalog = ? order by all",
            [self.attached[path]],
        )
        return [table for (table,) in tables.fetchall()]

    def _database_table(self, path: Path, file: str, key: str, source: Source) -> Table:
        names = {name.lower(): name for name in self.attach(path, f"{SCHEMA}_{len(self.attached)}")}
        wanted = source.table or (next(iter(names)) if len(names) == 1 else own_name(key))
        if not (name := names.get(wanted.lower().removeprefix("main."))):
            raise VladdbError(
                f'{file}: has no table "{wanted}". {suggestion(wanted, names.values())} '
                + how_to_set(key, source, 'table = "..."')
            )
        return self._typed(file, key, source, self.in_database(path, name))

    def in_database(self, path: Path, table: str) -> str:
        """The full name of a table that `attach` has listed."""
        parts = [self.attached[path.resolve()], *(table.split(".", 1) if "." in table else ["main", table])]
        return ".".join(map(identifier, parts))

    def close(self) -> None:
        for name in self.attached.values():
            self.connection.execute(f"detach {identifier(name)}")


def _with_header(table: Table, expected: Set[str]) -> Table:
    """A first row of data must not be taken for names, which messages quote."""
    names, known = [column.name.strip() for column in table.listed], len(expected & table.columns.keys())
    has_date = any(map(_DATE.fullmatch, names)) and 2 * known < min(len(names), 4)
    if has_date or (not known and any(map(_NUMBER_OR_CODE.fullmatch, names))):
        remedy = "Add a row that names its columns."
        if table.key.startswith(("inputs.", "sources.")):
            remedy += " Or set header = false, and name them in mapping SQL, where they are column1, column2 and so on."
        raise VladdbError(
            f"{table.file}: has no header, as its first row holds {'a date' if has_date else 'a number or a code'}. "
            f"{remedy} {table.remedy('header = false') * table.key.startswith('sources.')}".strip()
        )
    return table


def _parquet(path: Path) -> str:
    return f"read_parquet({path_literal(path)}, hive_partitioning = false)"


def _start(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(12)


def is_database(path: Path) -> bool:
    try:
        return _start(path)[8:] == b"DUCK"
    except OSError:
        return False


def typed_columns(relation: duckdb.DuckDBPyRelation) -> list[Column]:
    return [
        Column(name, identifier(name), str(kind)) for name, kind in zip(relation.columns, relation.types, strict=True)
    ]


def damaged(file: str, error: duckdb.Error) -> VladdbError:
    return VladdbError(f"{file}: cannot be read: {without_values(error)} Copy or export it again.")
