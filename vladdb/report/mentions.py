"""Finds units' names and identifiers in text, whatever its case, accents, apostrophes, commas and spaces."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass

# As in "hospital 2", "wards 1 and 2", "#2", or a risk term such as "sent_from=2".
_AFTER_A_UNIT_WORD = re.compile(
    r"(?i)(?:\b(?:hospital|unit|ward|site|team|surgeon|no\.)s?\s*(?:\d+(?:,|\s+and|\s+or)\s+)*|[#=])$"
)
# Letters whose marks Unicode does not take off, and apostrophes that it counts as letters.
_PLAIN = str.maketrans("øØłŁđĐ\u0131\u02bb\u02bc", "oOlLdDi''") | {ord("&"): " and "}
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class _Mention:
    start: int
    end: int
    units: set[str]


class Mentions:
    def __init__(self, names: Iterable[tuple[str, str]]) -> None:
        """`names` pairs each unit's identifier with a name that it goes by."""
        self._spellings: dict[str, set[str]] = defaultdict(set)
        for unit, name in names:
            for text in (unit, name):
                self._spellings[_spelling(_plain(text))].add(unit)
        self._longest = max(map(len, self._spellings), default=0)

    def of_others(self, text: str, own: Set[str]) -> str | None:
        """The first words that name a unit outside `own`, unless they are part of a name of one inside it."""
        plain = _plain(text)
        found = list(self._found(plain))
        ours = [mention for mention in found if mention.units & own]
        for mention in found:
            if not any(our.start <= mention.start and mention.end <= our.end for our in ours):
                return plain[mention.start : mention.end]
        return None

    def _found(self, plain: str) -> Iterator[_Mention]:
        words = list(_WORD.finditer(plain))
        for place, first in enumerate(words):
            for last in words[place : place + self._longest]:
                spelling = _spelling(plain[first.start() : last.end()])
                if len(spelling) > self._longest:
                    break
                is_count = re.fullmatch("[0-9]{1,3}", spelling) and not _AFTER_A_UNIT_WORD.search(
                    plain, 0, first.start()
                )
                if spelling in self._spellings and not is_count:
                    yield _Mention(first.start(), last.end(), self._spellings[spelling])


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.translate(_PLAIN))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _spelling(plain: str) -> str:
    """What all ways of writing a name have in common."""
    words = _WORD.findall(plain)
    if not words:
        return ""
    if all(word.isdigit() for word in words):  # Ward 2/1 is not hospital 21, nor a ratio of 2.1.
        return plain[plain.index(words[0]) : plain.rindex(words[-1]) + len(words[-1])]
    if len(plain) == 1:  # It keeps its case, or a unit called A would be found in every "a".
        return plain
    return "".join("st" if word == "saint" else word for word in map(str.casefold, words))
