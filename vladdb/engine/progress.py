"""Progress bars. They show only inside `shown`, and only on a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_BARS: ContextVar["Progress | None"] = ContextVar("bars", default=None)


@contextmanager
def shown() -> Iterator[None]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    text = TextColumn("{task.description}", markup=False)
    columns = SpinnerColumn(), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), text
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bars:
        token = _BARS.set(bars)
        try:
            yield
        finally:
            _BARS.reset(token)


@contextmanager
def tracking(description: str, total: float | None = None) -> Iterator[Callable[..., None]]:
    """Yields `advance(amount, description=None)`."""
    bars = _BARS.get()
    if bars is None:
        yield lambda amount, description=None: None
        return
    task = bars.add_task(description, total=total)
    try:
        yield lambda amount, description=None: bars.update(task, advance=amount, description=description)
    finally:
        bars.remove_task(task)
