"""The graph of steps. Each makes the table that it is named after, from the tables that it names."""

import importlib
import inspect
import pkgutil
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cache, cached_property, wraps
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from vladdb.engine.catalogue import result_tables
from vladdb.engine.parsing import mentions
from vladdb.paths import PACKAGE, SQL, STAGES
from vladdb.text import literal

Function = Callable[..., Any]
PARTS = ".parts"
_NEEDS = "Empty unless an indicator uses"
_IGNORES = "To save time, a preview of this table skips"
_HEADER = re.compile(rf"(?m)^-- ({_NEEDS}|Kept as|{_IGNORES}): (?:a )?(.*)\.$")
_STAGE_HEADERS = {"profile": {_NEEDS: "profile"}}


@dataclass(frozen=True, eq=False)
class Step:
    name: str
    stage: str
    source: str | Function
    needs: tuple[str, ...] = ()
    """Keys of vladdb.toml. A project that uses none of them has no rows here."""
    kept_as: str | None = None
    """A table or a view, where the number of its readers should not decide."""
    ignores: tuple[str, ...] = ()
    """Earlier steps whose rows cannot change this one's, though it reads what is made from them."""
    parts: tuple["Step", ...] = ()

    @cached_property
    def mentioned(self) -> list[str]:
        """The tables that it reads, each as often as it does."""
        if self.parts:
            return [table for part in self.parts for table in part.mentioned]
        if isinstance(self.source, str):
            return [mention.table for mention in mentions(self.source)]
        return list(inspect.signature(self.source).parameters)

    @cached_property
    def reads(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.mentioned))

    @property
    def is_audit(self) -> bool:
        """An audit returns a `problem` for each fault that it finds, and any row stops the build."""
        return self.name.startswith("audit_")

    def is_used(self, keys: Collection[str]) -> bool:
        if self.parts:
            return any(part.is_used(keys) for part in self.parts)
        return not self.needs or any(key in keys for key in self.needs)

    def with_parts(self, parts: Collection["Step"]) -> "Step":
        """The rows of all the parts, each with the name of its `file`."""
        queries = (f"select *, {literal(part.name)} as file from (\n{part.source})\n" for part in parts)
        return replace(self, source="union all by name\n".join(queries), parts=tuple(parts))


_PYTHON_STEPS: list[Step] = []


def step(stage: str, *needs: str) -> Callable[[Function], Function]:
    """Mark a function from Arrow tables to an Arrow table as a step. Its parameters name the tables that it reads."""

    def marked(function: Function) -> Function:
        @wraps(function)
        def on_one_thread(*tables: Any) -> Any:
            importlib.import_module("scipy.linalg")  # It has a BLAS of its own, which is limited only once loaded.
            # On matrices this small, threads only wait for each other: twenty times longer on a busy machine.
            with threadpool_limits(1, "blas"):
                return function(*tables)

        _PYTHON_STEPS.append(Step(function.__name__, stage, on_one_thread, needs))
        return on_one_thread

    return marked


@cache
def all_steps() -> dict[str, Step]:
    for module in pkgutil.iter_modules([str(PACKAGE / "steps")]):
        importlib.import_module(f"vladdb.steps.{module.name}")
    steps = [each for stage, folder in STAGES.items() for each in _steps_in(SQL / folder, stage)] + _PYTHON_STEPS
    by_name = {each.name: _as_published(each) for each in steps}
    assert len(by_name) == len(steps), "two steps have one name"
    return by_name


def _as_published(step: Step) -> Step:
    if step.name in result_tables() and isinstance(step.source, str):
        return replace(step, source=published(step.name, step.source))
    return step


def published(table: str, query: str) -> str:
    """A query of a result table's rows, with the filters and labels that many such tables share."""
    for name in result_tables()[table].published:
        query = (SQL / "publication" / f"{name}.sql").read_text(encoding="utf-8").replace("$rows", f"(\n{query})")
    return query


def _step_in(path: Path, stage: str) -> Step:
    query = path.read_text(encoding="utf-8")
    header = _STAGE_HEADERS.get(stage, {}) | dict(_HEADER.findall(query))
    needs = tuple(header[_NEEDS].split(" or ")) if _NEEDS in header else ()
    ignores = tuple(header[_IGNORES].split(" and ")) if _IGNORES in header else ()
    return Step(path.stem, stage, query, needs, header.get("Kept as", "").partition(",")[0] or None, ignores)


def _steps_in(folder: Path, stage: str) -> list[Step]:
    """A folder named NAME.parts is one step. Any other only groups its files."""
    steps = []
    for path in sorted(folder.iterdir()):
        if path.suffix == ".sql":
            steps.append(_step_in(path, stage))
        elif path.suffix == PARTS:
            steps.append(Step(path.stem, stage, "").with_parts(_steps_in(path, stage)))
        elif path.is_dir():
            steps += _steps_in(path, stage)
    return steps
