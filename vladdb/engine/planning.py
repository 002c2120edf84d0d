"""Which steps a project needs, in what order, and how each one's rows are kept."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cache

from vladdb.engine.steps import Step, all_steps


def plan(targets: Collection[str], given: Collection[str], keys: Collection[str] = ()) -> list[Step]:
    """The steps that make the targets from the given tables, each with `kept_as` settled as a table, a view or empty.

    `keys` are those of vladdb.toml that are in use, or none to run every step. Intake comes first, so that the
    extract's rows are soon dropped. An audit follows the last table that it reads.
    """

    @cache
    def step_named(name: str) -> Step:
        step = all_steps()[name]
        used = [part for part in step.parts if not keys or part.is_used(keys)]
        return step.with_parts(used) if 0 < len(used) < len(step.parts) else step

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
    ordered = in_order([each.name for each in needed], [each for each in needed if each.is_audit])
    return _settled(ordered, targets, keys)


def ignored(steps: list[Step], targets: Collection[str]) -> set[str]:
    """The steps of a plan that every one of their readers ignores, or reads only on behalf of steps that do."""
    ignoring: dict[str, set[str]] = {name: set() for name in targets}
    for step in reversed(steps):
        if step.name in ignoring and step.name not in ignoring[step.name]:
            own = ignoring[step.name] | set(step.ignores)
            ignoring |= {table: own & ignoring.get(table, own) for table in step.reads}
    return {step.name for step in steps if step.name in ignoring.get(step.name, {step.name})}


def _settled(steps: list[Step], targets: Collection[str], keys: Collection[str]) -> list[Step]:
    """A step that is read once is a view. One that no key uses is empty, and so is one that only such steps read."""
    times_read: Counter[str] = Counter()
    settled, unwanted = [], ignored(steps, targets)
    for step in reversed(steps):
        is_read = step.name in targets or (times_read[step.name] and step.name not in unwanted)
        if (keys and not step.is_used(keys)) or not is_read:
            kept_as = "empty"
        elif step.name in targets or not isinstance(step.source, str):
            kept_as = "table"
        else:
            kept_as = step.kept_as or ("view" if times_read[step.name] == 1 else "table")
        for table in step.mentioned:
            times_read[table] += {"empty": 0, "table": 1, "view": times_read[step.name]}[kept_as]
        settled.append(replace(step, kept_as=kept_as))
    return settled[::-1]


def select(step: Step) -> str:
    """An SQL step's query. That of an empty one is only asked for its columns."""
    return f"select * from (\n{step.source}) limit 0\n" if step.kept_as == "empty" else str(step.source)
