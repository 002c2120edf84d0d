"""The SQL functions that analysts call. Each is a file in sql/functions, put together from the build's own steps.

In those files, `$name` stands for a step, a file of sql/functions/parts or a list of codes. All are written out within
the macro, because one that reads a table fails when its database is attached under another name.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from vladdb.definitions.codes import LETTERED_CATEGORIES
from vladdb.definitions.risk import Risk
from vladdb.definitions.risk_rows import index_conditions
from vladdb.definitions.rows import numbered_lists
from vladdb.paths import SQL
from vladdb.results.records import Row
from vladdb.text import literal

_FOLDER = SQL / "functions"
_COMMENT = re.compile(r"(?m)^ *--.*\n")
_SINGLE = ("vlad_chart", "smr", "has_code")
_INDEXES = ("charlson", "elixhauser", "frailty")


@cache
def functions() -> str:
    """The statements that create them all."""
    lettered = [{"category": code, "sorts_as": key} for code, key in LETTERED_CATEGORIES.items()]
    common = {"lettered_categories": _table(lettered)}
    statements = [_filled(name, common) for name in _SINGLE]
    for index in _INDEXES:
        conditions = index_conditions(Risk.model_validate({index: True}))
        ranges = _table(numbered_lists(conditions))
        lists = _table([{name: row[name] for name in ("list_id", "family", "weight")} for row in conditions])
        statements.append(_filled("index", common | {"name": index, "code_lists": lists, "code_ranges": ranges}))
    return "\n".join(statements)


def names() -> list[str]:
    return [*_SINGLE, *_INDEXES]


def _filled(name: str, given: Mapping[str, str]) -> str:
    def part(found: re.Match[str]) -> str:
        return given.get(found[1]) or "(\n" + _COMMENT.sub("", _filled(found[1], given)) + ")"

    (path,) = [*_FOLDER.rglob(f"{name}.sql")] or SQL.glob(f"[0-9]*/**/{name}.sql")
    return re.sub(r"\$([a-z_]+)", part, path.read_text(encoding="utf-8"))


def _table(rows: Sequence[Row]) -> str:
    """Each column is one text, which DuckDB parses and stores far more quickly than as many values."""
    kinds = {name: {int: "integer", float: "double", str: "varchar"}[type(value)] for name, value in rows[0].items()}
    texts = {name: literal(" ".join(str(row[name]) for row in rows)) for name in kinds}
    columns = (f"unnest(string_split({texts[name]}, ' '))::{kind} as {name}" for name, kind in kinds.items())
    return f"(select {', '.join(columns)})"
