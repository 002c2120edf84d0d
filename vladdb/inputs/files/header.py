"""Tells a table's header from the titles and notes above it."""

from collections.abc import Sequence, Set

from vladdb.definitions.fields import column_key

SEARCHED_ROWS = 100


def find_header(rows: Sequence[Sequence[str]], expected: Set[str]) -> tuple[tuple[int, int], int]:
    """How well the best row fits, and its index: the first with most expected names, or else the first full one."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    named = [len(expected & {column_key(cell) for cell in row}) for row in rows]
    if not any(filled):
        return (0, 0), 0
    if any(named):
        index = named.index(max(named))
    else:
        index = next(index for index, count in enumerate(filled) if 2 * count > max(filled))
    return (named[index], filled[index]), index
