"""The graph of steps. Each makes the table that it is named after, from the tables that it names."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from vladdb.definitions.variations import VARIED
from vladdb.engine.parsing import Mention, cached_mentions, renamed
from vladdb.paths import PACKAGE, SQL, STAGES
from vladdb.text import literal

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True, eq=False)
class Step:
    name: str
    stage: str
    reads: tuple[str, ...]
    source: str | Callable[..., Any]  # A query, or a function.
    mentions: tuple[Mention, ...] = ()

    @property
    def is_audit(self) -> bool:
        """An audit returns a `problem` for each fault that it finds, and any row stops the build."""
        return self.name.startswith("audit_")


_PYTHON_STEPS: list[Step] = []


def step(stage: str) -> Callable[[Function], Function]:
    """Mark a function from Arrow tables to an Arrow table as a step. Its parameters name the tables that it reads."""

    def marked(function: Function) -> Function:
        _PYTHON_STEPS.append(Step(function.__name__, stage, tuple(inspect.signature(function).parameters), function))
        return function

    return marked


@cache
def all_steps() -> dict[str, Step]:
    for module in pkgutil.iter_modules([str(PACKAGE / "fitting")]):
        importlib.import_module(f"vladdb.fitting.{module.name}")
    queries = {
        (path.stem, stage): _query(path)
        for stage, folder in STAGES.items()
        for path in sorted((SQL / folder).iterdir())
        if path.is_dir() or path.suffix == ".sql"
    }
    found = cached_mentions(queries.values())
    steps = [
        Step(name, stage, tuple(dict.fromkeys(each.table for each in found[query])), query, tuple(found[query]))
        for (name, stage), query in queries.items()
    ]
    by_name = {each.name: each for each in steps + _PYTHON_STEPS}
    assert len(by_name) == len(steps + _PYTHON_STEPS), "two steps have one name"
    return by_name


def _query(path: Path) -> str:
    """A folder within a stage is one step: the rows of all its files, each with the name of its `file`."""
    if path.is_file():
        return path.read_text(encoding="utf-8")
    parts = (f"select *, {literal(part.stem)} as file from (\n{_query(part)})\n" for part in sorted(path.glob("*.sql")))
    return "union all by name\n".join(parts)


def plan(targets: Iterable[str], given: Collection[str]) -> list[Step]:
    """The steps that make the targets from the given tables, in order.

    Intake comes first, so that the extract's rows are soon dropped. An audit follows the last table that it reads.
    """
    step_named = _with_variations(given)

    def in_order(names: Iterable[str], audits: Collection[Step] = ()) -> list[Step]:
        ordered: dict[str, Step] = {}

        def visit(name: str) -> None:
            if name in ordered or name in given:
                return
            for table in step_named(name).reads:
                visit(table)
            ordered[name] = step_named(name)
            for audit in audits:
                if all(table in ordered or table in given for table in audit.reads):
                    ordered.setdefault(audit.name, audit)

        for name in names:
            visit(name)
        return list(ordered.values())

    needed = sorted(in_order(targets), key=lambda each: each.stage != "intake")
    return in_order([each.name for each in needed], [each for each in needed if each.is_audit])


def _with_variations(given: Collection[str]) -> Callable[[str], Step]:
    """Looks up steps. `varied_NAME` is the step NAME run again on the sensitivity variations' definitions.

    This is the only place that tells variations from indicators, so no step has to leave them out.
    """
    steps = all_steps()
    has_variations = f"{VARIED}cohort_definitions" in given

    @cache
    def varied(name: str) -> str:
        """The table that a variation reads in place of this one. They all share the extract."""
        if VARIED + name in given or VARIED + name in steps:
            return VARIED + name
        if name not in steps or steps[name].stage == "intake":
            return name
        return VARIED + name if any(varied(table) != table for table in steps[name].reads) else name

    @cache
    def step_named(name: str) -> Step:
        if name in steps or not name.startswith(VARIED):
            return steps[name]
        original = steps[name.removeprefix(VARIED)]
        if not has_variations:
            return Step(name, original.stage, (original.name,), f"select * from {original.name} where false")
        source = original.source
        return replace(
            original,
            name=name,
            reads=tuple(map(varied, original.reads)),
            source=renamed(source, original.mentions, varied) if isinstance(source, str) else source,
        )

    return step_named
