"""The tables to write, and the mark by which a later export knows them for its own."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from vladdb.engine.catalogue import result_tables
from vladdb.engine.database import Connection
from vladdb.errors import VladdbError, suggestion
from vladdb.text import identifier, literal

DASHBOARD = "dashboard"
MARK = "Written by vladdb export."
RUNS = "select concat_ws(' ', started_at::text, definitions_hash), label from {}.runs order by run_id"


@dataclass(frozen=True)
class Exported:
    name: str
    about: str
    key: list[str]
    types: dict[str, str]
    comments: dict[str, str]
    rows: str
    """What follows FROM, in the results."""

    def definition(self, types: Mapping[str, str]) -> str:
        """What follows the name in CREATE TABLE."""
        columns = ", ".join(f"{identifier(column)} {kind}" for column, kind in types.items())
        return f"({columns}, primary key ({', '.join(map(identifier, self.key))}))"

    def commenting(self, place: str) -> Iterator[str]:
        yield f"comment on table {place} is {literal(f'{self.about} {MARK}')}"
        for column, comment in self.comments.items():
            yield f"comment on column {place}.{identifier(column)} is {literal(comment)}"


def published(results: Connection, project: str, chosen: str | None) -> list[Exported]:
    """`runs` names the project, so that another's export is stopped. If it is not exported, every table does."""
    found, conditions = [], _conditions(chosen)
    for name, condition in conditions.items():
        table, rows = result_tables()[name], results.sql(f"from {identifier(name)}")
        types = dict(zip(rows.columns, map(str, rows.types), strict=True))
        comments = {column: table.comment(column) for column in types}
        about = table.about + f" Only the rows where {condition} are here." * (condition != "true")
        about += f' From the project "{project}".' * (name == "runs" or "runs" not in conditions)
        found.append(Exported(name, about, table.key, types, comments, f"{identifier(name)} where {condition}"))
    return found


def _conditions(chosen: str | None) -> dict[str, str]:
    """The tables to export, each with the condition that its rows must meet."""
    tables = result_tables()
    names = [name.strip().lower() for name in chosen.split(",")] if chosen is not None else list(tables)
    for name in names:
        if name not in (*tables, DASHBOARD):
            raise VladdbError(f'There is no result table "{name}". {suggestion(name, [*tables, DASHBOARD])}')
    conditions = {
        name: "true" if name in names else DASHBOARD in names and each.dashboard for name, each in tables.items()
    }
    return {name: condition for name, condition in conditions.items() if condition}


def check_all_ours(tables: Sequence[Exported], comments: Mapping[str, str | None], schema: str) -> None:
    """`comments` holds all that is in the schema already, by name."""
    taken = [table.name for table in tables if not (comments.get(table.name, MARK) or "").endswith(MARK)]
    if taken:
        raise VladdbError(
            f'The schema "{schema}" has {", ".join(taken)}, which `vladdb export` did not make. Nothing was written. '
            f'Name another schema, or rename what is in the way. A table\'s comment ends with "{MARK}" if it made it.'
        )


def check_same_project(
    results: Connection,
    tables: Sequence[Exported],
    comments: Mapping[str, str | None],
    runs: Sequence[Any],
    schema: str,
) -> None:
    """A project is known by its builds, and by its folder's name, since a folder may be copied with its state.

    `runs` has the rows that RUNS finds in the schema, if it has that table.
    """
    (ours,) = _projects(table.about for table in tables)
    marked = (text for name, text in comments.items() if text and name in result_tables() and (name != "runs" or runs))
    others, own_runs = _projects(marked) - {ours}, dict(results.execute(RUNS.format("results")).fetchall())
    run, label = runs[-1] if runs else (None, None)
    if others or (run and run not in own_runs):
        about = (
            f'"{min(others or {ours})}"' + f" ({label})" * bool(label) + (f", last built on {run[:10]}" if run else "")
        )
        remedy = "empty the table runs there" if run else "drop its tables"
        raise VladdbError(
            f'The schema "{schema}" holds the results of another project, {about}. Nothing was written. '
            "Name another schema. To replace them all the same, as after renaming the project's folder or restoring "
            f"a backup, first {remedy}."
        )


def _projects(comments: Iterable[str]) -> set[str]:
    return {name for comment in comments for name in re.findall('From the project "(.*)"', comment)}


def refuse_added_columns(added: Mapping[str, Sequence[str]], schema: str) -> None:
    """Each export replaces every row, and the keys of some rows change, so their values could not be kept."""
    if named := [f"{table}.{column}" for table, columns in added.items() for column in columns]:
        raise VladdbError(
            f'An export would lose what has been added to the schema "{schema}": {", ".join(named)}. Nothing was '
            "written. Move it to a table of your own, or to a view, and drop the column."
        )
