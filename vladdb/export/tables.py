"""The tables to write, and the mark by which a later export knows them for its own."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from vladdb.engine.catalogue import result_tables
from vladdb.engine.database import Connection
from vladdb.errors import VladdbError
from vladdb.text import identifier, literal

MARK = "Written by vladdb export."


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


def published(results: Connection) -> list[Exported]:
    found = []
    for name, table in result_tables().items():
        rows = results.sql(f"from {identifier(name)}")
        types = dict(zip(rows.columns, map(str, rows.types), strict=True))
        comments = {column: table.comments.get(column, "") for column in types}
        found.append(Exported(name, table.about, table.key, types, comments))
    return found


def check_all_ours(tables: Sequence[Exported], comments: Mapping[str, str | None], schema: str) -> None:
    """`comments` holds all that is in the schema already, by name."""
    taken = [table.name for table in tables if not (comments.get(table.name, MARK) or "").endswith(MARK)]
    if taken:
        raise VladdbError(
            f'The schema "{schema}" has {", ".join(taken)}, which `vladdb export` did not make. Nothing was written. '
            f'Name another schema, or rename what is in the way. A table\'s comment ends with "{MARK}" if it made it.'
        )
