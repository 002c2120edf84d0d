"""The command line. Each command imports what it needs, so that the light ones start at once."""

import gc
import io
import os
import signal
import sys

from vladdb.errors import VladdbError


def main() -> None:
    # Windows would write redirected output in a code page that lacks many letters of hospitals' names.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Importing the statistics libraries makes many objects and no garbage. Looking for some costs a second.
    gc.set_threshold(500_000)
    # Our matrices are small, and idle BLAS threads spin on the cores that DuckDB needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A second Ctrl-C kills, which a project survives too.
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:  # As a shell sets it for a job in the background.
        signal.signal(signal.SIGINT, interrupt)
    try:
        from vladdb.cli.commands import app

        # On Windows, Click would expand ~, $ and * in every argument, a note included.
        app(prog_name="vladdb", windows_expand_args=False)
    except (Exception, KeyboardInterrupt) as error:
        if interrupted:  # DuckDB turns the KeyboardInterrupt into an error of its own, and so may an import.
            sys.exit("\nAborted!")
        if isinstance(error, VladdbError):
            sys.exit(str(error))
        raise
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The command is over, and Python's own exit has no handler.
        gc.freeze()
