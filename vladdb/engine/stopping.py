"""Lets a Python step end early once its run has failed or been interrupted. Only the main thread hears Ctrl-C."""

from contextvars import ContextVar
from threading import Event

STOP: ContextVar[Event] = ContextVar("stop")


class StoppedError(Exception):
    """The run is over, and nobody waits for this step's table."""


def stop_if_asked() -> None:
    """Call this in each round of a loop that can take long."""
    if (stop := STOP.get(None)) and stop.is_set():
        raise StoppedError
