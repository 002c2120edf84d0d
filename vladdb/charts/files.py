"""Writes a chart to a file, in the format of its extension."""

import html
import json
import os
from collections.abc import Callable
from pathlib import Path

import altair as alt
import vl_convert

from vladdb.charts.bundle import script_json, vega_script
from vladdb.charts.figure import as_dict
from vladdb.errors import VladdbError
from vladdb.results.records import Row
from vladdb.store import atomic


def _page(spec: Row) -> bytes:
    title = html.escape(" ".join(spec["title"]["text"]))
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>{title}</title>
<div id="chart"></div>
<script>{vega_script()}</script>
<script>vegaEmbed("#chart", {script_json(spec)}, {{actions: false, renderer: "svg"}});</script>
</html>
""".encode()


_FORMATS: dict[str, Callable[[Row], bytes]] = {
    ".html": _page,
    ".svg": lambda spec: vl_convert.vegalite_to_svg(spec).encode(),
    ".png": lambda spec: vl_convert.vegalite_to_png(spec, scale=2),
    ".pdf": vl_convert.vegalite_to_pdf,
    ".json": lambda spec: json.dumps(spec, ensure_ascii=False).encode(),
}


def save(chart: alt.LayerChart, path: str | os.PathLike[str]) -> None:
    """Write one of `vladdb.charts`' charts. No format needs the network, to write or to open."""
    target = Path(path)
    render = _FORMATS.get(target.suffix.lower())
    if not render:
        raise VladdbError(f"{target}: a chart's format comes from its extension. Use one of {', '.join(_FORMATS)}.")
    write_file(target, render(as_dict(chart)))


def write_file(target: Path, content: bytes) -> Path:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        atomic.write(target, content)
    except OSError as error:
        raise VladdbError(f"{target} cannot be written: {error.strerror}. Choose another place.") from None
    return target
