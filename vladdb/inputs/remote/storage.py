"""Finds the files that a path in object storage stands for."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from vladdb.connections import urls
from vladdb.errors import VladdbError
from vladdb.inputs.files.paths import DELTA_LOG, inside_table, is_clutter
from vladdb.inputs.remote import delta
from vladdb.inputs.remote.fetching import ROWS_AT_ONCE, Opener, Remote, write_batches

_REMEDY = "Check the bucket's name, and the credentials and endpoint in the environment."


def find_objects(key: str, written: str, scratch: Path) -> list[tuple[Path | Opener, str]]:
    """Each file or Delta table with its URL, in their order. Only a format that must be read whole is downloaded."""
    from pyarrow import fs

    kind, _, bucket, *parts = written.rstrip("/").split("/")
    fixed = next((index for index, part in enumerate(parts) if "*" in part), len(parts))
    where, start = f'vladdb.toml: {key}: "{written}"', "/".join([kind, "", bucket, *parts[:fixed]])
    with urls.explained(f"{where} cannot be listed", _REMEDY):
        store, root = fs.FileSystem.from_uri(quote(start, safe=":/@"))
        if store.get_file_info(root).is_file:
            below = [""]
        else:
            listed = store.get_file_info(fs.FileSelector(root, recursive=True, allow_not_found=True))
            below = [found.path.removeprefix(root) for found in listed if found.is_file]
    for up in range(1, fixed + 1):
        with suppress(OSError):  # The account may not be allowed to look there.
            if store.get_file_info(f"{root.rsplit('/', up)[0]}/{DELTA_LOG}").type != fs.FileType.NotFound:
                raise inside_table(where, start.rsplit("/", up)[0])
    tables = {path.split(f"/{DELTA_LOG}/")[0] for path in below if f"/{DELTA_LOG}/" in path}
    files = {path for path in below if not path.startswith(tuple(f"{table}/" for table in tables))}
    pattern = "".join(
        "(/[^/]+)*" if part == "**" else "/" + re.escape(part).replace(r"\*", "[^/]*") for part in parts[fixed:]
    )
    found: list[tuple[Path | Opener, str]] = []
    for path in sorted(files | tables):
        if re.fullmatch(f"{pattern}(/.*)?", path) and not any(map(is_clutter, path.split("/"))):
            url = start + path
            found.append((delta.opened(url, url) if path in tables else _file(store, root + path, url, scratch), url))
    if not found and tables:
        raise inside_table(where, start + min(tables))
    if not found:
        raise VladdbError(f"{where} holds or matches no data file. Check its spelling and its case.")
    return found


def _file(store: Any, path: str, url: str, scratch: Path) -> Path | Opener:
    from pyarrow import fs

    if path.lower().endswith(".parquet"):
        return _parquet(store, path, url)
    ending = PurePosixPath(path).suffix
    copy = Path(tempfile.mkdtemp(dir=scratch), f"object{ending if ending[1:].isalnum() else ''}").absolute()
    with urls.explained(f"{url}: could not be read to its end", _REMEDY):
        fs.copy_files(path, str(copy), source_filesystem=store, destination_filesystem=fs.LocalFileSystem())
    return copy


@contextmanager
def _parquet(store: Any, path: str, url: str) -> Iterator[Remote]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with urls.explained(f"{url}: cannot be read", "Check that you may read it, or copy or export it again."):
        # In nanoseconds, Spark's timestamps would overflow at a placeholder such as 9999-12-31.
        file = pq.ParquetFile(path, filesystem=store, pre_buffer=True, coerce_int96_timestamp_unit="us")

    def save(names: list[str], copy: Path) -> None:
        groups = (file.read_row_group(group, names).select(names) for group in range(file.num_row_groups))
        batches = (batch for group in groups for batch in group.to_batches(ROWS_AT_ONCE))
        write_batches(pa.schema(map(file.schema_arrow.field, names)), batches, copy)

    with file:
        yield Remote(file.schema_arrow.names, save)
