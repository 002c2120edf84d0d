"""Ranges of ICD-10 and procedure codes, as definitions write them."""

import re

_PREFIX = re.compile(r"[A-Z]([0-9][0-9A-Z]{0,5})?")
_TWO_CODES = re.compile(r"[0-9A-Z][\s*+\u2020]+[A-Z][0-9]")
_EXAMPLE = 'Write a code such as "I21.0", or a range such as "I60-I69", one to a string.'


def parse_range(text: str) -> tuple[str, str]:
    """The first and last prefix of a code or range, as the SQL compares them."""
    ends = re.split("[-\u2013]", re.sub("[.\\s*+\u2020]", "", text).upper())
    if len(ends) > 2 or _TWO_CODES.search(text.upper()) or not all(_PREFIX.fullmatch(end) for end in ends):
        raise ValueError(f'"{text}" is not an ICD-10 code or range. {_EXAMPLE}')
    # A closing X is padding, as in I10X, or stands for any digit, as in I21.x.
    first, last = (end[0] + end[1:].rstrip("X") for end in (ends[0], ends[-1]))
    if first[: len(last)] > last:
        padded = f"{first[0]}0{first[1:]}"
        meant = f"{padded}-{last}" if len(first) == 2 and padded <= last else f"{last}-{first}"
        raise ValueError(f'"{text}" runs backwards and matches no code. Did you mean "{meant}"?')
    return first, last


def checked_range(text: str) -> str:
    parse_range(text)
    return text


def parse_procedures(text: str) -> tuple[str, str]:
    """The first and last prefix of a procedure code or range, in any coding system.

    Some systems have a hyphen within a code, as in 38497-00 or 5-820.0. So the middle hyphen makes a range only if its
    two sides are alike: they start with letters, have hyphens of their own, or are equally long.
    """
    parts = [part.strip().replace(".", "") for part in re.split("[-\u2013]", text.upper())]
    if not all(re.fullmatch("[0-9A-Z]+", part) for part in parts):
        raise ValueError(
            f'"{text}" is not a procedure code or range. Write a code such as "W37.1", or a range such as '
            '"W37-W39", one to a string.'
        )
    first, last = "".join(parts[: len(parts) // 2]), "".join(parts[len(parts) // 2 :])
    if len(parts) % 2 or not (len(parts) > 2 or len(first) == len(last) or (first[0] + last[0]).isalpha()):
        return first + last, first + last
    if first[: len(last)] > last:
        raise ValueError(f'"{text}" runs backwards and matches no code. Write the lower end first.')
    return first, last


def checked_procedures(text: str) -> str:
    parse_procedures(text)
    return text
