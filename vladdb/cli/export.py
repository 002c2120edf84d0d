"""Runs `vladdb export`."""

from pathlib import Path

from vladdb.connections import urls
from vladdb.dbt import sources
from vladdb.engine import progress
from vladdb.export import export
from vladdb.text import printable


def run(folder: Path, url: str, schema: str, chosen: str | None, dbt_sources: Path | None) -> None:
    if dbt_sources:
        sources.check_place(dbt_sources)
    with progress.shown():
        run_id, tables = export(folder, url, schema, chosen)
    print(printable(f'Wrote the {len(tables)} tables of run {run_id} to the schema "{schema}" of {urls.shown(url)}'))
    if dbt_sources:
        sources.write_sources(dbt_sources, schema, tables)
        print(f"Described them to dbt in {dbt_sources}")
