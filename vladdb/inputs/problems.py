"""Gathers problems, so that one run tells the user of them all."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from vladdb.errors import VladdbError

_MOST_LISTED = 40


class Problems(list[str]):
    @contextmanager
    def noted(self) -> Iterator[None]:
        try:
            yield
        except VladdbError as error:
            self.extend(error.problems)

    def raise_any(self) -> None:
        if distinct := list(dict.fromkeys(self)):
            more = [f"... and {len(distinct) - _MOST_LISTED} more."] if len(distinct) > _MOST_LISTED + 1 else []
            raise VladdbError(*(distinct[:_MOST_LISTED] + more if more else distinct))


def brief(error: duckdb.Error) -> str:
    """DuckDB's own words, as a sentence without the query that it quotes."""
    words = " ".join(re.sub(r"^[\w ]+ Error: ", "", str(error).split("\n\n")[0]).split())[:500]
    return words if words.endswith((".", "?", "!")) else f"{words}."


def without_values(error: duckdb.Error) -> str:
    """The same for an error about a row, whose values may identify a patient. Only their form is left."""
    words = brief(error)
    if quoted := re.search(r"""(?<!\w)(['"])(.+?)\1(?!\w)""", words):
        form = re.sub(r"\d", "#", re.sub(r"[^\W\d]", "A", quoted[2]))
        if not re.search(r"[/\\].*\.\w+$", quoted[2]):  # A file's path is no value.
            words = re.sub(rf"(?<!\w){re.escape(quoted[2])}(?!\w)", lambda _: form, words)
    return re.sub(r"\d{4,}", lambda found: "#" * len(found[0]), words)
