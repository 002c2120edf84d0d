"""write_tables.py FOLDER: writes tables.md from the comments in a built project's results."""

import sys
from itertools import groupby
from pathlib import Path

import vladdb
from vladdb.engine.catalogue import result_tables
from vladdb.results import Results

PAGE = Path(__file__).with_name("tables.md")
INTRODUCTION = """# Result tables

Every build publishes these in `build/results.duckdb` and `build/parquet/`. The columns in bold are a table's key.
`write_tables.py` writes this page from the comments in the database, so edit those in `sql/`.
"""


def dictionary(results: Results) -> str:
    about = {row["table_name"]: row["comment"] for row in results.sql("from duckdb_tables()").to_pylist()}
    columns = results.sql("from duckdb_columns() where not internal order by table_name, column_index").to_pylist()
    tables = result_tables()
    lines = [INTRODUCTION]
    for stage, names in groupby(tables, lambda name: tables[name].stage):
        lines.append(f"- {stage.replace('_', ' ').capitalize()}: " + ", ".join(f"[{name}](#{name})" for name in names))
    for name, table in tables.items():
        lines += [f"\n## {name}\n\n{about[name]}\n", "| Column | Type | Meaning |", "|---|---|---|"]
        for column in (column for column in columns if column["table_name"] == name):
            mark = "**" if column["column_name"] in table.key else ""
            lines.append(
                f"| {mark}{column['column_name']}{mark} | {column['data_type'].lower()} | {column['comment']} |"
            )
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(dictionary(vladdb.open(sys.argv[1])), encoding="utf-8")
