"""The error that users see."""

import difflib
from collections.abc import Iterable


class VladdbError(Exception):
    """A problem in the data or definitions. The message says where it is and what to do about it."""

    def __init__(self, *problems: str) -> None:
        self.problems = problems
        super().__init__("\n".join(problems))


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or else lists them."""
    known = sorted(choices)
    if near := difflib.get_close_matches(word, known, n=1):
        return f'Did you mean "{near[0]}"?'
    if not known:
        return "There are none."
    return f"Choose from: {', '.join(known[:30])}{', ...' if len(known) > 30 else ''}."
