"""The command line. Each command imports what it needs, so that the light ones start at once."""

import gc
import os
import sys

from vladdb.cli.commands import app
from vladdb.errors import VladdbError


def main() -> None:
    # Importing the statistics libraries makes many objects and no garbage. Looking for some costs a second.
    gc.set_threshold(500_000)
    # Our matrices are small, and idle BLAS threads spin on the cores that DuckDB needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app(prog_name="vladdb")
    except VladdbError as error:
        sys.exit(str(error))
    finally:
        gc.freeze()
