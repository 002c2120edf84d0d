"""The result tables, as each stage's tables.toml declares them."""

import tomllib
from dataclasses import dataclass
from functools import cache

from vladdb.paths import SQL, STAGES


@dataclass(frozen=True)
class ResultTable:
    stage: str
    about: str
    key: list[str]
    comments: dict[str, str]


@cache
def result_tables() -> dict[str, ResultTable]:
    common = tomllib.loads((SQL / "columns.toml").read_text(encoding="utf-8"))
    return {
        name: ResultTable(stage, table["about"], table["key"], common | table.get("columns", {}))
        for stage, folder in STAGES.items()
        for path in (SQL / folder).glob("tables.toml")
        for name, table in tomllib.loads(path.read_text(encoding="utf-8")).items()
    }
