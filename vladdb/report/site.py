"""The static site over all units."""

import json
import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import chain
from pathlib import Path

from vladdb import __version__
from vladdb.charts.bundle import vega_script
from vladdb.errors import VladdbError
from vladdb.report import names
from vladdb.report.contents import QUERIES, Contents
from vladdb.report.hospital import hospital_values
from vladdb.report.indicator import indicator_values
from vladdb.report.overview import overview_values
from vladdb.report.rendering import STATIC, render, shared_layouts
from vladdb.report.requests import merged_cases
from vladdb.responses.writing import cases_workbook
from vladdb.results import Results
from vladdb.results.records import Row, grouped, rows
from vladdb.store import atomic, written
from vladdb.store.atomic import patiently
from vladdb.store.folder import remove
from vladdb.text import csv_file

_STAMP = "assets/stamp.json"


def write_site(results: Results, folder: str | os.PathLike[str]) -> Path:
    """Write the site in place of the one in `folder`, and return its index.html."""
    target = Path(folder).resolve()
    # Drafted inside the folder, the files inherit its permissions, and it may be a link or a mount.
    draft = target / ".draft"
    try:
        target.mkdir(parents=True, exist_ok=True)
        # A site that was cut short may have lost any part, but not all trace of being one.
        traces = [draft, target / "assets" / "layouts.js", target / "pages" / "guide.html"]
        known = any(path.exists() for path in traces) or written.has_record_of(target, "index.html")
        if not known and any(target.iterdir()):
            raise VladdbError(f"{folder} holds other files, which the report could replace. Choose an empty folder.")
        remove(draft)
        try:
            _write(Contents(results), draft)
            parts = [target / name for name in ("pages", "assets", "index.html")]
            written.set_aside(target, parts)
            _swap_in(draft, parts)
            written.record(target, parts)
        finally:
            remove(draft)
    except OSError as error:
        raise VladdbError(f"{folder} cannot be written: {error.strerror}. Choose another place.") from None
    return Path(folder) / "index.html"


def update_site(results: Results, folder: Path) -> Path:
    """Rewrite only the pages that reviews, or the date, have changed since the site in `folder` was written."""
    contents, target = Contents(results), folder.resolve()
    now, then = _stamp(contents), {}
    with suppress(OSError, ValueError):
        then = json.loads((target / _STAMP).read_bytes())
    if then.get("run") != now["run"] or then["review_id"] > now["review_id"] or (target / ".draft").exists():
        return write_site(results, folder)
    reviewed = {alert_id for alert_id, own in contents.reviews.items() if own[-1]["review_id"] > then["review_id"]}
    changed = [
        alert
        for alert in contents.alerts
        if alert["alert_id"] in reviewed or (alert["due_on"] and then["day"] != now["day"])
    ]
    try:
        # The stamp comes last, so the next update finishes one that was cut short.
        files = {target / name: content for name, content in _reviewable(contents, {row["page"] for row in changed})}
        stale = [path for path, content in files.items() if not path.exists() or path.read_bytes() != content]
        written.set_aside(target, stale)
        try:
            for path in stale:
                atomic.write(path, files[path])
        finally:
            written.record(target, [path for path in stale if path.exists() and path.read_bytes() == files[path]])
    except OSError as error:
        raise VladdbError(f"{folder} cannot be written: {error.strerror}. Then run: vladdb report") from None
    return folder / "index.html"


def _stamp(contents: Contents) -> Row:
    """What a site shows: a run, the reviews up to one, and what was overdue on a day."""
    return {
        "run": f"{contents.run['run_id']} {contents.run['started_at']} {contents.run['seconds']} {__version__}",
        "review_id": max((own[-1]["review_id"] for own in contents.reviews.values()), default=0),
        "day": str(contents.today),
    }


def _swap_in(draft: Path, parts: list[Path]) -> None:
    """If a rename is refused, those before it are undone, so that the earlier site stays whole."""
    moves = [(part, draft / f"old-{part.name}") for part in parts if part.exists()]
    with ExitStack() as undo:
        for source, target in moves + [(draft / part.name, part) for part in parts]:
            patiently(source.rename, target)
            undo.callback(patiently, target.rename, source)
        undo.pop_all()


def _write(contents: Contents, folder: Path) -> None:
    for part in ("assets", "pages"):
        (folder / part).mkdir(parents=True)
    for asset in STATIC.iterdir():
        shutil.copyfile(asset, folder / "assets" / asset.name)
    with ThreadPoolExecutor(1) as pool:
        vega = pool.submit(vega_script)
        for name, content in chain(_fixed(contents), _reviewable(contents)):
            (folder / name).write_bytes(content)
        (folder / "assets" / "vega.js").write_text(vega.result(), encoding="utf-8")


def _page(contents: Contents, name: str, template: str, /, **values: object) -> tuple[str, bytes]:
    return name, render(template, report=contents, root="../" * name.count("/"), alone=False, **values).encode()


def _fixed(contents: Contents) -> Iterator[tuple[str, bytes]]:
    """The files that no review changes."""
    yield "assets/layouts.js", shared_layouts(contents.indicators.values()).encode()
    yield _page(contents, "pages/guide.html", "guide.html")
    for about in contents.defined:
        values = indicator_values(contents, about)
        yield _page(contents, f"pages/{names.indicator_page(about['indicator'])}", "indicator.html", **values)
        if values.get("group_terms") is not None:
            yield _page(contents, f"pages/{names.models_page(about['indicator'])}", "group_models.html", **values)


def _reviewable(contents: Contents, homes: Collection[str] | None = None) -> Iterator[tuple[str, bytes]]:
    """The pages about all units, and the files of the hospitals that have these pages, or of all."""
    results = contents.results
    of_units = [found for found in contents.findings if found["unit"] is not None]
    yield _page(contents, "index.html", "overview.html", **overview_values(contents))
    yield _page(
        contents,
        "pages/quality.html",
        "quality.html",
        findings_by_page=sorted(grouped(of_units, "page").values(), key=len, reverse=True),
        caveats_by_page=grouped(contents.caveats(), "page"),
        counts=rows(results, "from row_counts order by rows_read desc"),
        sources=rows(results, "from source_counts"),
        rejections=rows(results, QUERIES / "rejections.sql"),
    )
    for name, values in hospital_values(contents, homes):
        yield _page(contents, f"pages/{name}", "hospital.html", **values)
    units = None if homes is None else sorted({row["unit"] for row in contents.charts.values() if row["page"] in homes})
    for vlad in contents.vlads(units):
        yield _page(contents, f"pages/{names.chart_page(vlad['indicator'], vlad['unit'])}", "vlad.html", vlad=vlad)
        if packed := vlad["all_cases"]:
            script = names.all_cases_script(vlad["indicator"], vlad["unit"])
            yield f"pages/{script}", f'document.currentScript.dataset.allCases = "{packed}";'.encode()
        # A review can change which alerts are one problem, and so which file has their cases.
        yield from _case_files(map(merged_cases, vlad["problems"]))
    if homes is None:
        yield from _case_files(contents.excess_alerts())
    yield _STAMP, json.dumps(_stamp(contents)).encode()


def _case_files(alerts: Iterable[Row]) -> Iterator[tuple[str, bytes]]:
    for alert in alerts:
        yield f"pages/{names.cases_file(alert['alert_id'])}", csv_file(alert["window"])
        yield f"pages/{names.cases_file(alert['alert_id'], 'xlsx')}", cases_workbook(alert)
