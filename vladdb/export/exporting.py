"""Checks the destination, and chooses its writer."""

from pathlib import Path

from vladdb.connections import urls
from vladdb.errors import VladdbError
from vladdb.export import to_duckdb, to_postgres
from vladdb.export.tables import Exported, published
from vladdb.results import connect_to_results
from vladdb.store.folder import RESULTS, ProjectFolder


def export(folder: Path, url: str, schema: str, chosen: str | None = None) -> tuple[int, list[Exported]]:
    """Returns the run's number, and its tables. `chosen` lists them with commas, and by default they are all."""
    try:
        kind = urls.scheme(urls.checked(url))
    except ValueError as error:
        raise VladdbError(f"The destination {error}") from None
    if kind not in ("postgres", "duckdb"):
        raise VladdbError(
            f"vladdb exports to postgresql:// and duckdb:///, not to {kind}://. "
            f"Load the files in {folder / 'build' / 'parquet'} with that database's own tools."
        )
    # PostgreSQL would cut a longer name short, and so write to another schema.
    if not schema.isprintable() or not 1 <= len(schema.encode()) <= 63:
        raise VladdbError("The schema's name cannot be used. Give one of 1 to 63 bytes, with no control character.")
    with connect_to_results(folder) as results:
        ((run_id,),) = results.execute("select max(run_id) from runs").fetchall()
        tables = published(results, folder.resolve().name, chosen)
        if kind == "postgres":
            to_postgres.write(results, tables, url, schema)
        else:
            path, home = urls.file_of(url, Path()), ProjectFolder(folder)
            if path.resolve() in (home.state.resolve(), (home.build / RESULTS).resolve()):
                raise VladdbError(f"{path} is the project's own file, which each build replaces. Name another.")
            to_duckdb.write(results, tables, path, schema)
    return run_id, tables
