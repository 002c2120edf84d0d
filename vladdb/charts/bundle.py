"""Vega's JavaScript in one file, and JSON that is safe beside it, for pages that open with no network."""

import json
import subprocess
import sys
from functools import cache

_MAKE = "import sys, vl_convert; sys.stdout.buffer.write(vl_convert.javascript_bundle().encode())"


@cache
def vega_script() -> str:
    # Bundling holds the interpreter's lock for over a second. In a process of its own, other threads run on.
    return subprocess.run([sys.executable, "-P", "-c", _MAKE], capture_output=True, check=True).stdout.decode()


def script_json(value: object) -> str:
    """JSON that cannot close the script element that holds it."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
