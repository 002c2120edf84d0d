"""Describes the vladdb that is imported, so that today's can be compared with the record of a release.

Its public surface is a set of lines, `subject: fact`. A later release may add any line but a new demand.
"""

import inspect
import json
import shutil
from pathlib import Path

import click
import pyarrow as pa

import vladdb
from vladdb.cli.commands import app
from vladdb.engine.catalogue import result_tables

RECORDS = {path.name.removeprefix("v"): path for path in sorted(Path(__file__).parents[1].glob("release/v*"))}
DEMAND = "needs "


def unpack(name, folder, release="1.0.0"):
    shutil.unpack_archive(RECORDS[release] / name / "files.zip", folder)
    shutil.copyfile(RECORDS[release] / name / "vladdb.toml", folder / "vladdb.toml")
    return folder


def recorded(release, path):
    return json.loads((RECORDS[release] / path).read_text(encoding="utf-8"))


def answer(results, query):
    """A query's rows in order, as JSON holds them."""
    return json.loads(json.dumps(results.sql(f"from ({query}) order by all").to_pylist(), default=str))


def broken_promises(released, today):
    """What the release offered that is gone, and what its commands and functions now need that they did not."""
    subjects = {line.partition(": ")[0] for line in released}
    gone = {line for line in released - today if f": {DEMAND}" not in line}
    demanded = {line for line in today - released if line.partition(f": {DEMAND}")[0] in subjects}
    return sorted(gone | demanded)


def surface(built):
    data = pa.table({"n": [1], "o": [1], "e": [0.5]})
    monitored = vladdb.monitor(data, order="n", observed="o", expected="e")
    return {
        *command_facts("vladdb", app),
        *(fact for name, command in app.commands.items() for fact in command_facts(f"vladdb {name}", command)),
        *_python_facts(built),
        *_column_facts("table", built),
        *_column_facts("vladdb.monitor's table", monitored),
        *(f"table {name}: has the key {', '.join(table.key)}" for name, table in result_tables().items()),
    }


def command_facts(subject, command):
    yield f"{subject}: exists"
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    for each in command.params:
        about = each.to_info_dict()
        for name in [f"argument {arguments.index(each) + 1}"] if each in arguments else each.opts:
            yield f"{subject}: takes {name}{' with no value' if about.get('is_flag') else ''}"
            yield from (f"{subject}: {name} may be {choice}" for choice in about["type"].get("choices", []))
            if each.required:
                yield f"{subject}: {DEMAND}{name}"
            elif isinstance(about["default"], str):
                yield f"{subject}: {name} is {about['default']} by default"


def function_facts(subject, function):
    yield f"{subject}: exists"
    for position, each in enumerate(inspect.signature(function).parameters.values(), 1):
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            yield f"{subject}: takes {each.name} in position {position}"
        if each.kind in (each.KEYWORD_ONLY, each.POSITIONAL_OR_KEYWORD):
            yield f"{subject}: takes {each.name} by name"
        if each.default is not each.empty:
            yield f"{subject}: {each.name} is {each.default!r} by default"
        elif each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            yield f"{subject}: {DEMAND}{each.name}"


def _python_facts(results):
    members = [name for name in dir(results) if not name.startswith("_") and name not in results.tables]
    for prefix, owner, names in [
        ("vladdb", vladdb, vladdb.__all__),
        ("vladdb.charts", vladdb.charts, vladdb.charts.__all__),
        ("results", results, members),
    ]:
        for name in names:
            member = getattr(owner, name)
            if callable(member):
                yield from function_facts(f"{prefix}.{name}", member)
            else:
                yield f"{prefix}.{name}: exists"


def _column_facts(kind, results):
    for table in results.tables:
        for column in results.sql(f"from (describe {table})").to_pylist():
            yield f"{kind} {table}: has {column['column_name']} as {column['column_type']}"
