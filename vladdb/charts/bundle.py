"""Vega's JavaScript in one file, and JSON that is safe beside it, for pages that open with no network."""

import contextlib
import json
import os
import subprocess
import sys
import uuid
from importlib.metadata import version
from pathlib import Path

_MAKE = "import sys, vl_convert; sys.stdout.buffer.write(vl_convert.javascript_bundle().encode())"


def vega_script() -> str:
    """Bundling takes seconds, so the result is kept in the user's cache folder where that can be written."""
    with contextlib.suppress(OSError, RuntimeError):
        return _cached().read_text(encoding="utf-8")
    # vl_convert holds the interpreter's lock throughout. In a process of its own, the caller's other threads run on.
    made = subprocess.run([sys.executable, "-P", "-c", _MAKE], capture_output=True, check=True).stdout
    with contextlib.suppress(OSError, RuntimeError):
        path = _cached()
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{uuid.uuid4().hex}")
        draft.write_bytes(made)
        draft.replace(path)
    return made.decode()


def _cached() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
    return Path(home) / "vladdb" / f"vega-{version('vl-convert-python')}.js"


def script_json(value: object) -> str:
    """JSON that cannot close the script element that holds it."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
