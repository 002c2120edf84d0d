"""The tables to write, and the mark by which a later export knows them for its own."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from vladdb.engine.catalogue import result_tables
from vladdb.engine.database import Connection
from vladdb.errors import VladdbError
from vladdb.text import identifier, literal

MARK = "Written by vladdb export."
RUNS = "select concat_ws(' ', started_at::text, definitions_hash), label from {}.runs order by run_id"


@dataclass(frozen=True)
class Exported:
    name: str
    about: str
    key: list[str]
    types: dict[str, str]
    comments: dict[str, str]

    def definition(self, types: Mapping[str, str]) -> str:
        """What follows the name in CREATE TABLE."""
        columns = ", ".join(f"{identifier(column)} {kind}" for column, kind in types.items())
        return f"({columns}, primary key ({', '.join(map(identifier, self.key))}))"

    def commenting(self, place: str) -> Iterator[str]:
        yield f"comment on table {place} is {literal(f'{self.about} {MARK}')}"
        for column, comment in self.comments.items():
            yield f"comment on column {place}.{identifier(column)} is {literal(comment)}"


def published(results: Connection, project: str) -> list[Exported]:
    found = []
    for name, table in result_tables().items():
        rows = results.sql(f"from {identifier(name)}")
        types = dict(zip(rows.columns, map(str, rows.types), strict=True))
        comments = {column: table.comments.get(column, "") for column in types}
        about = f'{table.about} From the project "{project}".' if name == "runs" else table.about
        found.append(Exported(name, about, table.key, types, comments))
    return found


def check_all_ours(tables: Sequence[Exported], comments: Mapping[str, str | None], schema: str) -> None:
    """`comments` holds all that is in the schema already, by name."""
    taken = [table.name for table in tables if not (comments.get(table.name, MARK) or "").endswith(MARK)]
    if taken:
        raise VladdbError(
            f'The schema "{schema}" has {", ".join(taken)}, which `vladdb export` did not make. Nothing was written. '
            f'Name another schema, or rename what is in the way. A table\'s comment ends with "{MARK}" if it made it.'
        )


def check_same_project(
    results: Connection, tables: Sequence[Exported], comment: str, runs: Sequence[Any], schema: str
) -> None:
    """A project is known by its builds, and by its folder's name, since a folder may be copied with its state.

    `comment` is that of the schema's `runs`, and `runs` the rows that RUNS finds there.
    """
    own = next(table.about for table in tables if table.name == "runs")
    ours, theirs = (re.search('From the project "(.*)"', text) for text in (own, comment))
    own_runs = dict(results.execute(RUNS.format("results")).fetchall())
    for run, label in runs[-1:]:
        if run not in own_runs or (ours and theirs and ours[1] != theirs[1]):
            named = " ".join(filter(None, [theirs and f'"{theirs[1]}"', label and f"({label})"]))
            raise VladdbError(
                f'The schema "{schema}" holds the results of another project, {named}{named and ", "}last built on '
                f"{run[:10]}. Nothing was written. Name another schema. To replace them all the same, as after "
                "renaming the project's folder or restoring a backup, first empty the table runs there."
            )


def refuse_added_columns(added: Mapping[str, Sequence[str]], schema: str) -> None:
    """Each export replaces every row, and the keys of some rows change, so their values could not be kept."""
    if named := [f"{table}.{column}" for table, columns in added.items() for column in columns]:
        raise VladdbError(
            f'An export would lose what has been added to the schema "{schema}": {", ".join(named)}. Nothing was '
            "written. Move it to a table of your own, or to a view, and drop the column."
        )
