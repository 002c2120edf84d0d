"""Runs independent steps side by side. Most steps are too small for DuckDB to give them more than one core."""

import importlib
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from threading import Event
from typing import TypeVar

from vladdb.engine.database import Connection
from vladdb.engine.steps import Step
from vladdb.engine.stopping import STOP

Made = TypeVar("Made")
_AT_ONCE = 3
_PAUSE_SECONDS = 0.1
_SLOW_TO_IMPORT = "statsmodels.genmod.generalized_linear_model"


def overlapped(
    connection: Connection, steps: Sequence[Step], make: Callable[[Connection, Step], Made]
) -> Generator[tuple[Step, Made], None, None]:
    """Yields each step as it ends, with what `make` returned. `steps` come in an order in which they could run alone.

    Python steps take turns. If the run ends early, the steps under way are stopped.
    """
    ((threads,),) = connection.execute("select current_setting('threads')").fetchall()
    waiting, unmade = list(steps), {step.name for step in steps}
    awaited, in_python = _awaited(steps), {step for step in steps if not isinstance(step.source, str)}
    running: dict[Future[Made], tuple[Step, Connection]] = {}
    stop = Event()

    def make_until_stopped(own: Connection, step: Step) -> Made:
        STOP.set(stop)
        return make(own, step)

    with ThreadPoolExecutor(_AT_ONCE) as pool, ThreadPoolExecutor(1) as python:
        if "fits" in unmade and _may_fit(connection, steps):
            python.submit(importlib.import_module, _SLOW_TO_IMPORT)
        try:
            while unmade:
                for step in [step for step in waiting if unmade.isdisjoint(awaited[step])]:
                    if len(running) == (_AT_ONCE if threads > 1 else 1):
                        break
                    if step in in_python and any(other in in_python for other, _ in running.values()):
                        continue
                    waiting.remove(step)
                    own, workers = connection.cursor(), python if step in in_python else pool
                    # A thread starts with an empty context, in which no progress bar would show.
                    running[workers.submit(copy_context().run, make_until_stopped, own, step)] = step, own
                # Ctrl-C does not always wake a wait that has no timeout.
                for future in wait(running, _PAUSE_SECONDS, FIRST_COMPLETED).done:
                    step, own = running.pop(future)
                    own.close()
                    unmade.remove(step.name)
                    yield step, future.result()
        finally:
            stop.set()
            # An interrupt reaches only a query that has begun, so it is repeated.
            while not all(future.cancel() or future.done() for future in running):
                for _, own in running.values():
                    own.interrupt()
                wait(running, _PAUSE_SECONDS)


def _awaited(steps: Sequence[Step]) -> dict[Step, set[str]]:
    """What must end before each step starts: the steps that it reads, and the audits of inputs and models that are
    ahead of it, since it could fail with a less helpful message. A step that uses no model need not wait for theirs."""
    audits: list[Step] = []
    after_fits: set[str] = set()
    awaited = {}
    for step in steps:
        if step.name == "fits" or not after_fits.isdisjoint(step.reads):
            after_fits.add(step.name)
        uses_models = step.is_audit or step.stage in ("risk", "profile") or step.name in after_fits
        awaited[step] = {*step.reads, *(audit.name for audit in audits if uses_models or audit.stage != "risk")}
        if step.is_audit and step.stage in ("intake", "cohort", "risk"):
            audits.append(step)
    return awaited


def _may_fit(connection: Connection, steps: Sequence[Step]) -> bool:
    """Signals from stored models need no regression."""
    validates = any(step.name == "validation_periods" and step.kept_as != "empty" for step in steps)
    return validates or not connection.execute("select 1 from stored_fits limit 1").fetchall()
