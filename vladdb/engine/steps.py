"""The graph of steps. Each makes the table that it is named after, from the tables that it names."""

import importlib
import inspect
import pkgutil
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar

from vladdb.paths import MACROS, PACKAGE, SQL

Function = TypeVar("Function", bound=Callable[..., Any])
_FUNCTIONS: list[Callable[..., Any]] = []


@dataclass(frozen=True, eq=False)
class Step:
    name: str
    reads: tuple[str, ...]
    source: Path | Callable[..., Any]

    @cached_property
    def stage(self) -> str:
        return self.source.parent.name if isinstance(self.source, Path) else "fitting"

    @property
    def is_audit(self) -> bool:
        """An audit returns a `problem` for each fault that it finds, and any row stops the build."""
        return self.stage == "audits"


def step(function: Function) -> Function:
    """Mark a function from Arrow tables to an Arrow table as a step. Its parameters name the tables that it reads."""
    _FUNCTIONS.append(function)
    return function


@cache
def all_steps() -> dict[str, Step]:
    for module in pkgutil.iter_modules([str(PACKAGE / "fitting")]):
        importlib.import_module(f"vladdb.fitting.{module.name}")
    steps = [Step(path.stem, _tables_read(path), path) for path in sorted(SQL.glob("*/*.sql")) if path.parent != MACROS]
    steps += [Step(f.__name__, tuple(inspect.signature(f).parameters), f) for f in _FUNCTIONS]
    by_name = {each.name: each for each in steps}
    assert len(by_name) == len(steps), "two steps have one name"
    return by_name


def plan(targets: Iterable[str], given: Collection[str]) -> list[Step]:
    """The steps that make the targets from the given tables, in order.

    Intake comes first, so that the extract's ledger is soon dropped. An audit follows the last table that it reads.
    """
    steps = all_steps()

    def in_order(names: Iterable[str], audits: Collection[Step] = ()) -> list[Step]:
        ordered: dict[str, Step] = {}

        def visit(name: str) -> None:
            if name in ordered or name in given:
                return
            for table in steps[name].reads:
                visit(table)
            ordered[name] = steps[name]
            for audit in audits:
                if all(table in ordered or table in given for table in audit.reads):
                    ordered.setdefault(audit.name, audit)

        for name in names:
            visit(name)
        return list(ordered.values())

    needed = sorted(in_order(targets), key=lambda each: each.stage != "intake")
    return in_order([each.name for each in needed], [each for each in needed if each.is_audit])


def _tables_read(path: Path) -> tuple[str, ...]:
    """A test holds this to DuckDB's parser, which would add a third of a second to every build."""
    query = re.sub(r"--.*|'[^']*'|distinct from", "", path.read_text(encoding="utf-8"))
    own = re.findall(r"(?m)(?:^|\bwith |\brecursive )(\w+) (?:\(.*\) )?as (?:materialized )?\(", query)
    named = re.findall(r"\b(?:from|join)\s+(\w+)\b(?![(.])", query)
    return tuple(name for name in dict.fromkeys(named) if name not in own)
