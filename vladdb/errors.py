"""The error that users see, and its form for a mistyped name."""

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


def check_choice(what: str, value: str, choices: Iterable[str]) -> None:
    known = list(choices)
    if value not in known:
        raise VladdbError(f'There is no {what} "{value}". {suggestion(str(value), known)}')


def check_unit(unit: str, names: dict[str, str], where: str = "") -> None:
    """`names` holds each unit's name by its identifier. Readers know the names, so a name leads to its identifier."""
    if unit in names:
        return
    named = [code for code, name in names.items() if unit.casefold() in name.casefold()]
    # A hospital's name is part of its wards' names too.
    named = [code for code in named if unit.casefold() == names[code].casefold()] or named
    advice = f'Did you mean "{named[0]}"?' if len(named) == 1 else suggestion(unit, names)
    raise VladdbError(f'There is no unit "{unit}"{where}. {advice}')
