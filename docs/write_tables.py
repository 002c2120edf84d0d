"""write_tables.py FOLDER: writes tables.md from the comments in a built project's results."""

import sys
from collections import Counter
from itertools import groupby
from pathlib import Path

import vladdb
from vladdb.engine.catalogue import result_tables
from vladdb.results import Results
from vladdb.results.records import Row

PAGE = Path(__file__).with_name("tables.md")
INTRODUCTION = """# Result tables

Every build publishes these in `build/results.duckdb` and `build/parquet/`. The columns in bold are a table's key. Those
that several tables share are [explained once](#shared-columns). In SQL, `describe alerts` gives the columns' order and
types. `write_tables.py` writes this page from the comments in the database, so edit those in `sql/`.
"""


def dictionary(results: Results) -> str:
    about = {row["table_name"]: row["comment"] for row in results.sql("from duckdb_tables()").to_pylist()}
    columns = results.sql("from duckdb_columns() where not internal order by table_name, column_index").to_pylist()
    # Of a name with several meanings, the commonest is the shared one.
    meanings = reversed(Counter((row["column_name"], row["comment"]) for row in columns).most_common())
    shared = {name: meaning for (name, meaning), count in meanings if count > 1}
    tables = result_tables()
    lines = [INTRODUCTION]
    for stage, names in groupby(tables, lambda name: tables[name].stage):
        lines.append(f"- {stage.replace('_', ' ').capitalize()}: " + ", ".join(f"[{name}](#{name})" for name in names))
    for name, table in tables.items():
        lines += [f"\n## {name}\n\n{about[name]}\n"]
        lines += _listed([row for row in columns if row["table_name"] == name], table.key, shared)
    lines += ["\n## Shared columns\n", *(f"- `{name}`: {meaning}" for name, meaning in sorted(shared.items()))]
    return "\n".join(lines) + "\n"


def _listed(columns: list[Row], key: list[str], shared: dict[str, str]) -> list[str]:
    common, own = [], []
    for column in columns:
        name = column["column_name"]
        shown = f"**`{name}`**" if name in key else f"`{name}`"
        if shared.get(name) == column["comment"]:
            common.append(shown)
        else:
            own.append(f"- {shown}: {column['comment']}")
    return [f"- Shared: {', '.join(common)}"] * bool(common) + own


if __name__ == "__main__":
    PAGE.write_text(dictionary(vladdb.open(sys.argv[1])), encoding="utf-8")
