"""write_findings.py: writes findings.md from the file of each kind of finding."""

import re
from itertools import groupby
from pathlib import Path

from vladdb.paths import SQL

PAGE = Path(__file__).with_name("findings.md")
INTRODUCTION = """# Kinds of finding

Each is a `kind` in [`data_quality`](data_quality.md#findings), and links to the file that holds its rule, its words and
its advice. All are for the reader but those marked for the analyst.
`write_findings.py` writes this page from those files, so edit them.
"""


def files() -> list[Path]:
    return sorted(SQL.glob("7_quality/findings/*.parts/**/[a-z]*.sql"))


def row(path: Path) -> str:
    """The rule is the comment that opens the file."""
    query = path.read_text(encoding="utf-8")
    rule = " ".join(re.findall(r"(?m)^-- (?!Empty unless )(.*)", re.split(r"(?m)^(?!--)", query)[0]))
    link = f"[`{path.stem}`](../sql/{path.relative_to(SQL).as_posix()})"
    return f"- {link}{' (analyst)' * (' as note' in query)}: {rule}"


def page() -> str:
    lines = [INTRODUCTION]
    for folder, paths in groupby(files(), lambda path: path.parent):
        lines += [f"## {folder.stem.replace('_', ' ').capitalize()}\n"]
        lines += [*map(row, paths), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
