"""Ranges of ICD-10 and procedure codes, as definitions write them."""

import re

# ICD-10-CM's categories with a letter, each as the category that it follows in the tabular list (April 2026) and a
# letter that sorts after that one's dot.
LETTERED_CATEGORIES = {
    "C4A": "C43A",
    "C7A": "C75A",
    "C7B": "C75B",
    "D3A": "D36A",
    "I1A": "I16A",
    "I5A": "I52A",
    "J4A": "J44A",
    "M1A": "M08A",
    "O9A": "O99A",
    "QA0": "Q99A",
    "Z3A": "Z36A",
}
# Each chapter's range, widened to hold both WHO's codes and ICD-10-CM's, with the numeral that WHO gives it.
CHAPTERS = {
    "A00-B99": "I", "C00-D49": "II", "D50-D89": "III", "E00-E99": "IV", "F00-F99": "V", "G00-G99": "VI",
    "H00-H59": "VII", "H60-H99": "VIII", "I00-I99": "IX", "J00-J99": "X", "K00-K99": "XI", "L00-L99": "XII",
    "M00-M99": "XIII", "N00-N99": "XIV", "O00-O9A": "XV", "P00-P99": "XVI", "Q00-Q99": "XVII", "R00-R99": "XVIII",
    "S00-T99": "XIX", "U00-U99": "XXII", "V00-Y99": "XX", "Z00-Z99": "XXI",
}  # fmt: skip
_PREFIX = re.compile(r"[A-Z]([0-9][0-9A-Z]{0,5})?|QA0[0-9]{0,4}")
_TWO_CODES = re.compile(r"[0-9A-Z][\s*+\u2020]+[A-Z][0-9]")
_EXAMPLE = 'Write a code such as "I21.0", or a range such as "I60-I69", one to a string.'


def parse_range(text: str) -> tuple[str, str]:
    """The first and last prefix of a code or range."""
    ends = re.split("[-\u2013]", re.sub("[.\\s*+\u2020]", "", text).upper())
    if len(ends) > 2 or _TWO_CODES.search(text.upper()) or not all(_PREFIX.fullmatch(end) for end in ends):
        raise ValueError(f'"{text}" is not an ICD-10 code or range. {_EXAMPLE}')
    # A closing X is padding, as in I10X, or stands for any digit, as in I21.x.
    first, last = (end[0] + end[1:].rstrip("X") for end in (ends[0], ends[-1]))
    if in_list_order(first)[: len(in_list_order(last))] > in_list_order(last):
        padded = f"{first[0]}0{first[1:]}"
        meant = f"{padded}-{last}" if len(first) == 2 and padded <= last else f"{last}-{first}"
        raise ValueError(f'"{text}" runs backwards and matches no code. Did you mean "{meant}"?')
    return first, last


def in_list_order(prefix: str) -> str:
    """A prefix as listed_codes.sql compares it."""
    return prefix if len(prefix) < 3 else LETTERED_CATEGORIES.get(prefix[:3], f"{prefix[:3]}.") + prefix[3:]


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
