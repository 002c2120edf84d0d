"""Walks the graph of steps, and gives each table that it makes or starts from a node in dbt."""

import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from vladdb.commands.build import audits
from vladdb.commands.deployment import write_files
from vladdb.dbt import inputs, models
from vladdb.dbt.models import as_yaml, column_types, node, ref, verbatim
from vladdb.dbt.seeds import seed
from vladdb.definitions.needs import Needs
from vladdb.definitions.project import Project, load
from vladdb.definitions.rows import Tables, as_rows, digest
from vladdb.engine.catalogue import result_tables
from vladdb.engine.database import Connection, table_names
from vladdb.engine.planning import plan
from vladdb.engine.runner import insert, run, workspace
from vladdb.engine.steps import Step
from vladdb.errors import VladdbError
from vladdb.inputs.hashes import mapping_hash
from vladdb.inputs.model_files import with_model_files
from vladdb.store import atomic, state, written

_SKELETON = Path(__file__).with_name("skeleton")
_MANIFEST = ".vladdb-dbt"
_ALWAYS_EMPTY = ("step_times", "new_review")
_THIS_RUN = f"""union all by name
select
    1 as run_id,
    date_trunc('second', now() at time zone 'UTC') as started_at,
    vladdb_version,
    ltrim(version(), 'v') as duckdb_version,
    definitions_hash,
    true as refit,
    label
from {ref("package")}
"""

# Each file's path in the package, and its text.
Files = Iterator[tuple[str, str]]


def write_package(folder: Path, out: Path) -> None:
    """Write the package of the project in `folder`. No episode is read."""
    project = with_model_files(load(folder))
    files = {
        path.relative_to(_SKELETON).as_posix(): path.read_text(encoding="utf-8") for path in _SKELETON.rglob("*.*")
    }
    with tempfile.TemporaryDirectory() as scratch, workspace(Path(scratch)) as connection:
        rows = as_rows(project.settings, project.indicators, mapping_hash(project))
        definitions = [name for name in table_names(connection) if name not in ("this_run", *_ALWAYS_EMPTY)]
        stored = [f"stored_{name}" for name in state.load(connection, Path(scratch) / "none")]
        no_episodes = {"episodes": connection.sql("select '' as episode_id, current_date as discharged limit 0")}
        with inputs.opened(connection, no_episodes, {"episodes": {}}, Needs.of({})):
            given = table_names(connection)
            # A run over no rows shows which columns each result has.
            run(connection, list(result_tables()))
        files["models/results/results.yml"] = as_yaml(
            models=[_documented(connection, name) for name in result_tables()]
        )
        files |= _steps(given, [row["key"] for row in rows["keys_in_use"]])
        files |= _inputs(project, [name for name in given if name.startswith("input_")])
        files |= {
            f"models/state/{node(name)}.sql": models.no_rows(connection, name) for name in [*stored, *_ALWAYS_EMPTY]
        }
        files[f"models/state/{node('this_run')}.sql"] = models.no_rows(connection, "this_run") + _THIS_RUN
        files |= _seeds(connection, project, rows, definitions)
    _replace(out, files)
    # Where `dbt deps` cannot link to a package, as on Windows, it copies it, and dbt would go on running that copy.
    installed = out.absolute().parent / "dbt_packages" / "vladdb"
    if (installed / _MANIFEST).is_file() and not installed.samefile(out):
        _replace(installed, files)


def _steps(given: Sequence[str], keys: Sequence[str]) -> Files:
    # Each audit as early as it can be, so that it guards the most tables.
    first = sorted(audits(), key=lambda name: len(plan([name], given, keys)))
    for step, after in _gated(plan([*first, *result_tables()], given, keys)):
        name, text = models.from_step(step, after)
        place = "results" if step.name in result_tables() else f"steps/{step.stage}"
        yield f"tests/audits/{name}" if step.is_audit else f"models/{place}/{name}", text


def _gated(steps: Sequence[Step]) -> Iterator[tuple[Step, list[str]]]:
    """Each step, with the further tables that it must wait for if an audit is to stop it as it does in a build.

    A failed test stops only the models that descend from every table that it reads.
    """
    ancestors: dict[str, set[str]] = {}
    audited: list[str] = []
    for step in steps:
        if step.is_audit:
            audited += step.reads
            yield step, []
            continue
        above = set(step.reads).union(*(ancestors.get(table, ()) for table in step.reads))
        after = []
        for table in reversed(audited):
            if table not in above:
                after.append(table)
                above |= {table, *ancestors.get(table, ())}
        ancestors[step.name] = above
        yield step, after


def _inputs(project: Project, tables: Sequence[str]) -> Files:
    names = [name for name, source in project.settings.inputs if source]
    for name in names:
        model = f"ref(project_name, var('{node(name)}', '{name}'))"
        yield f"models/host/{node(f'host_{name}')}.sql", f"select * from {{{{ {model} }}}}\n"
    reads = ["package", *(f"host_{name}" for name in names)]
    supplied = [f"{name}=host_{name}" for name in names]
    for table in tables:
        text = models.python_model(inputs.__name__, "read", reads, [f'"{table}"', "package", *supplied])
        yield f"models/inputs/{node(table)}.py", text


def _seeds(connection: Connection, project: Project, definitions: Tables, tables: Sequence[str]) -> Files:
    package = {"definitions_hash": digest(definitions), "label": project.settings.label}
    package |= inputs.reader_settings(project, Needs.of(project.indicators))
    connection.execute(f"create table package ({', '.join(f'{name} varchar' for name in package)})")
    insert(connection, {**definitions, "package": [package]})
    seeds = {table: seed(connection, table) for table in [*tables, "package"]}
    yield from ((f"seeds/{node(table)}.csv", text) for table, (text, _) in seeds.items())
    yield "seeds/seeds.yml", as_yaml(seeds=[properties for _, properties in seeds.values()])


def _documented(connection: Connection, name: str) -> dict[str, object]:
    table = result_tables()[name]
    return {
        "name": node(name),
        "description": verbatim(table.about),
        "config": {"alias": f"{{{{ var('vladdb_prefix', '') }}}}{name}"},
        "data_tests": [{"vladdb.vladdb_key": {"name": node(f"key_of_{name}"), "arguments": {"key": table.key}}}],
        "columns": [
            {"name": column, "description": verbatim(table.comment(column)), "quote": True}
            for column in column_types(connection, name)
        ],
    }


def _replace(out: Path, files: Mapping[str, str]) -> None:
    """Remove only the files that the folder's manifest lists, and write the new ones."""
    manifest = out / _MANIFEST
    try:
        if out.exists() and any(out.iterdir()) and not manifest.is_file():
            raise VladdbError(f"{out} holds files that `vladdb dbt` did not write. Name a new or empty folder.")
        ours = set(manifest.read_text(encoding="utf-8").splitlines()) if manifest.exists() else set()
        if taken := [name for name in files if name not in ours and os.path.lexists(out / name)]:
            raise VladdbError(f"{out} has {', '.join(taken)}, which `vladdb dbt` did not write. Move it away.")
        replaced = [path for path in out.rglob("*") if path.relative_to(out).as_posix() in ours]
        written.set_aside(out, replaced)
        for path in replaced:
            path.unlink(missing_ok=True)
        out.mkdir(parents=True, exist_ok=True)
        atomic.write(manifest, "".join(f"{name}\n" for name in sorted(files)).encode())
    except OSError as error:
        raise VladdbError(f"Cannot use {error.filename}: {error.strerror}. Choose another folder.") from None
    write_files(out, {name: text.encode() for name, text in files.items()})
    written.record(out, [out / name for name in files])
