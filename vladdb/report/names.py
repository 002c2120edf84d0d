"""File names that are safe and distinct on every system, whatever a unit or an indicator is called."""

import hashlib
import re

from vladdb.results.records import base_indicator


def unit_stem(unit: str) -> str:
    return _stem(unit, "[A-Z0-9_]{1,40}")


def home_page(unit_type: str, unit: str) -> str:
    return f"{_stem(unit_type, '[a-z0-9_]{1,40}')}.{unit_stem(unit)}.html"


def indicator_page(indicator: str) -> str:
    """A diagnosis group shares the page of its indicator."""
    return f"indicator-{_stem(base_indicator(indicator), '[a-z0-9_]{1,40}')}.html"


def models_page(indicator: str) -> str:
    """The risk model of each of its diagnosis groups."""
    return indicator_page(indicator).replace("indicator-", "models-", 1)


def chart_page(indicator: str, unit: str) -> str:
    return f"vlad-{_stem(indicator, '[a-z0-9_]{1,40}')}.{unit_stem(unit)}.html"


def all_cases_script(indicator: str, unit: str) -> str:
    return chart_page(indicator, unit).removesuffix("html") + "js"


def cases_file(alert_id: int, extension: str = "csv") -> str:
    return f"alert-{alert_id}-cases.{extension}"


def _stem(text: str, as_it_is: str) -> str:
    """`as_it_is` allows letters of one case only, because many file systems take H1 and h1 for the same name."""
    if re.fullmatch(as_it_is, text):
        return text
    readable = "-".join(re.findall("[A-Za-z0-9_]+", text))[:40]
    return f"{readable}-{hashlib.sha256(text.encode()).hexdigest()[:10]}".lstrip("-")
