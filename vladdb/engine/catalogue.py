"""The result tables, as each stage's tables.toml declares them."""

import tomllib
from dataclasses import dataclass
from functools import cache

from vladdb.paths import SQL, STAGES

USERS_COLUMN = "A column of the hospitals input, as text."


@dataclass(frozen=True)
class ResultTable:
    stage: str
    about: str
    key: list[str]
    comments: dict[str, str]
    published: list[str]
    """The files of sql/publication that its step's rows pass through, in order."""
    dashboard: str | None
    """If the table is one of the dashboard's, the condition that its rows must meet there."""

    def comment(self, column: str) -> str:
        return self.comments.get(column, USERS_COLUMN)


@cache
def result_tables() -> dict[str, ResultTable]:
    common = tomllib.loads((SQL / "columns.toml").read_text(encoding="utf-8"))
    return {
        name: ResultTable(
            stage,
            table["about"],
            table["key"],
            common | table.get("columns", {}),
            table.get("published", []),
            table.get("dashboard"),
        )
        for stage, folder in STAGES.items()
        for path in (SQL / folder).glob("tables.toml")
        for name, table in tomllib.loads(path.read_text(encoding="utf-8")).items()
    }
