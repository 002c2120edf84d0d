"""The static site over all units."""

import os
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from vladdb.charts.bundle import vega_script
from vladdb.errors import VladdbError
from vladdb.report import names
from vladdb.report.contents import QUERIES, Contents
from vladdb.report.hospital import hospital_values
from vladdb.report.indicator import indicator_values
from vladdb.report.overview import overview_values
from vladdb.report.rendering import STATIC, render, shared_layouts
from vladdb.responses.writing import cases_workbook
from vladdb.results import Results
from vladdb.results.records import grouped, rows
from vladdb.store import written
from vladdb.store.folder import remove
from vladdb.text import csv_file


def write_site(results: Results, folder: str | os.PathLike[str]) -> Path:
    """Write the site in place of the one in `folder`, and return its index.html."""
    target = Path(folder).resolve()
    # Drafted inside the folder, the files inherit its permissions, and it may be a link or a mount.
    draft = target / ".draft"
    try:
        target.mkdir(parents=True, exist_ok=True)
        known = draft.exists() or (target / "assets" / "layouts.js").exists()
        if not known and any(target.iterdir()):
            raise VladdbError(f"{folder} holds other files, which the report could replace. Choose an empty folder.")
        remove(draft)
        try:
            _write(Contents(results), draft)
            parts = [target / name for name in ("pages", "assets", "index.html")]
            written.set_aside(target, parts)
            for part in parts:
                if part.exists():
                    part.rename(draft / f"old-{part.name}")
                (draft / part.name).rename(part)
            written.record(target, parts)
        finally:
            remove(draft)
    except OSError as error:
        raise VladdbError(f"{folder} cannot be written: {error.strerror}. Choose another place.") from None
    return Path(folder) / "index.html"


def _write(contents: Contents, folder: Path) -> None:
    for part in ("assets", "pages"):
        (folder / part).mkdir(parents=True)
    for asset in STATIC.iterdir():
        shutil.copyfile(asset, folder / "assets" / asset.name)
    with ThreadPoolExecutor(1) as pool:
        vega = pool.submit(vega_script)
        for name, content in _files(contents):
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        (folder / "assets" / "vega.js").write_text(vega.result(), encoding="utf-8")


def _files(contents: Contents) -> Iterator[tuple[str, str | bytes]]:
    results = contents.results
    of_units = [found for found in contents.findings if found["unit"] is not None]
    by_unit = grouped(contents.charts.values(), "unit_type", "unit")

    def page(name: str, template: str, **values: object) -> tuple[str, str]:
        return name, render(template, report=contents, root="../" * name.count("/"), alone=False, **values)

    yield "assets/layouts.js", shared_layouts(contents.indicators.values())
    yield page("index.html", "overview.html", **overview_values(contents))
    yield page("pages/guide.html", "guide.html")
    yield page(
        "pages/quality.html",
        "quality.html",
        findings_by_page=sorted(grouped(of_units, "page").values(), key=len, reverse=True),
        doubts_by_page=grouped(contents.doubts(), "page"),
        counts=rows(results, "from row_counts order by rows_read desc"),
        sources=rows(results, "from source_counts"),
        rejections=rows(results, QUERIES / "rejections.sql"),
    )
    for name, values in hospital_values(contents):
        yield page(f"pages/{name}", "hospital.html", **values)
    for about in contents.defined:
        values = indicator_values(contents, about)
        yield page(f"pages/{names.indicator_page(about['indicator'])}", "indicator.html", **values)
        if values.get("group_terms") is not None:
            yield page(f"pages/{names.models_page(about['indicator'])}", "group_models.html", **values)
    for vlad in contents.vlads():
        name, siblings = names.chart_page(vlad["indicator"], vlad["unit"]), by_unit[vlad["unit_type"], vlad["unit"]]
        yield page(f"pages/{name}", "vlad.html", vlad=vlad, siblings=siblings)
        if packed := vlad["all_cases"]:
            script = names.all_cases_script(vlad["indicator"], vlad["unit"])
            yield f"pages/{script}", f'document.currentScript.dataset.allCases = "{packed}";'
        for alert in vlad["alerts"]:
            yield f"pages/{names.cases_file(alert['alert_id'])}", csv_file(alert["window"])
            yield f"pages/{names.cases_file(alert['alert_id'], 'xlsx')}", cases_workbook(alert)
