"""The command line. Each command imports what it needs, so that the light ones start at once."""

import sys

from vladdb.cli.commands import app
from vladdb.errors import VladdbError


def main() -> None:
    try:
        app(prog_name="vladdb")
    except VladdbError as error:
        sys.exit(str(error))
