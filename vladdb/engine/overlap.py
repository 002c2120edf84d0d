"""Runs independent steps side by side. Most steps are too small for DuckDB to give them more than one core."""

import importlib
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TypeVar

from vladdb.engine.database import Connection
from vladdb.engine.steps import Step

Made = TypeVar("Made")
_AT_ONCE = 3
_SLOW_TO_IMPORT = "statsmodels.genmod.generalized_linear_model"


def overlapped(
    connection: Connection, steps: Sequence[Step], make: Callable[[Connection, Step], Made]
) -> Generator[tuple[Step, Made], None, None]:
    """Yields each step as it ends, with what `make` returned. `steps` come in an order in which they could run alone.

    Python steps take turns, and no step starts before the audits ahead of it have passed.
    """
    ((threads,),) = connection.execute("select current_setting('threads')").fetchall()
    waiting, unmade = list(steps), {step.name for step in steps}
    running: dict[Future[Made], tuple[Step, Connection]] = {}
    with ThreadPoolExecutor(_AT_ONCE) as pool, ThreadPoolExecutor(1) as python:
        if "fits" in unmade:
            python.submit(importlib.import_module, _SLOW_TO_IMPORT)
        try:
            while unmade:
                audit = next((step for step in steps if step.is_audit and step.name in unmade), steps[-1])
                allowed = steps[: steps.index(audit) + 1]
                ready = [step for step in waiting if step in allowed and unmade.isdisjoint(step.reads)]
                for step in ready[: (_AT_ONCE if threads > 1 else 1) - len(running)]:
                    waiting.remove(step)
                    own = connection.cursor()
                    running[(pool if isinstance(step.source, str) else python).submit(make, own, step)] = step, own
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    step, own = running.pop(future)
                    own.close()
                    unmade.remove(step.name)
                    yield step, future.result()
        finally:
            for _, own in running.values():
                own.interrupt()
