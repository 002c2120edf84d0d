"""Hashes of what a build read, by which a published figure can be traced to its records and its mapping SQL."""

import hashlib
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event

from vladdb.definitions.project import Project
from vladdb.definitions.rows import digest
from vladdb.errors import VladdbError
from vladdb.inputs.catalog import is_database
from vladdb.inputs.mapping import is_mapping, read_query

_BLOCK = 2**22


def mapping_hash(project: Project) -> str:
    """Of the mapping SQL, and of the queries that sources send to a database."""
    queries = []
    for name, source in [*project.settings.sources.items(), *project.settings.inputs]:
        if source and source.query:
            queries.append((name, source.query))
        elif source and is_mapping(source):
            with suppress(VladdbError):  # The reader reports this, together with any other problem.
                queries.append((name, read_query(project.folder, f"inputs.{name}", source)))
    return digest(queries)


@contextmanager
def hashing(files: Sequence[Path]) -> Iterator[Future[str]]:
    """The hash of the files' contents, which is worked out while the block runs."""
    has_ended = Event()

    def of_file(path: Path) -> object:
        if is_database(path):  # It may hold a whole warehouse, of which little is read.
            return path.stat().st_size, path.stat().st_mtime_ns
        found = hashlib.sha256()
        with path.open("rb") as file:
            while not has_ended.is_set() and (block := file.read(_BLOCK)):
                found.update(block)
        return found.hexdigest()

    with ThreadPoolExecutor(1) as pool:
        try:
            yield pool.submit(lambda: digest([of_file(path) for path in dict.fromkeys(files)]))
        finally:
            has_ended.set()
