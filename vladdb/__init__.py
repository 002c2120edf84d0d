"""Hospital outcome monitoring, written as SQL on DuckDB. The names in `__all__` are the public ones."""

import importlib
from typing import TYPE_CHECKING

from vladdb.errors import VladdbError

if TYPE_CHECKING:
    from vladdb import charts
    from vladdb.commands.build import build
    from vladdb.commands.monitor import monitor
    from vladdb.commands.preview import preview
    from vladdb.results import open

__version__ = "1.3.0"
__all__ = ["VladdbError", "build", "charts", "monitor", "open", "preview"]

_HOMES = {"build": "commands.build", "monitor": "commands.monitor", "open": "results", "preview": "commands.preview"}


def __getattr__(name: str) -> object:
    """Import on first use, so that a command loads only the libraries that it needs."""
    if name == "charts":
        return importlib.import_module("vladdb.charts")
    if name in _HOMES:
        return getattr(importlib.import_module(f"vladdb.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'vladdb' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
