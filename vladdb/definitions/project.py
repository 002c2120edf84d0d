"""Reads vladdb.toml, and resolves each indicator against what it extends."""

import logging
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from vladdb.definitions.messages import explain
from vladdb.definitions.schema import Indicator, Settings
from vladdb.errors import VladdbError, suggestion
from vladdb.paths import BUILT_INS

Toml = dict[str, Any]
_REPLACED = {("outcome",), ("baseline",)}
_SWITCHES = {("monitor", "enabled")}  # Here false is a value, and unsetting it would turn it on.


@dataclass(frozen=True)
class Project:
    folder: Path
    settings: Settings
    indicators: dict[str, Indicator]


def load(folder: Path, overrides: Mapping[str, object] | None = None) -> Project:
    """`overrides` gives values that replace those of vladdb.toml, by their dotted keys."""
    try:
        str(folder.absolute()).encode()
    except UnicodeError:
        raise VladdbError(f"{folder.absolute()}: DuckDB opens only paths that are UTF-8. Rename the folder.") from None
    try:
        written = _parsed(folder)
        for key, value in (overrides or {}).items():
            _override(written, key, value)
        return Project(folder, *resolve(written))
    except RecursionError:
        raise VladdbError("vladdb.toml: is nested too deeply. Look for a run of brackets or of dotted keys.") from None


def _override(written: Toml, key: str, value: object) -> None:
    *tables, name = path = [part.strip() for part in key.split(".")]
    table = written
    for part in tables:
        table = table.setdefault(part, {})
        if not isinstance(table, dict):
            raise VladdbError(f'Cannot set {key}, because "{part}" is not a table in vladdb.toml. Set it whole.')
    is_new, before = table.get(name) != value, _indicators_if_valid(written)
    table[name] = value
    # An answer that ignored the setting would be taken to show that the setting does not matter.
    if path[0] in ("monitor", "baseline") and is_new and before and before == _indicators_if_valid(written):
        logging.getLogger(__name__).warning(
            "Setting %s changes no indicator. If one has its own value, set indicators.NAME.%s.", key, key
        )


def _indicators_if_valid(written: Toml) -> dict[str, Indicator] | None:
    with suppress(VladdbError):
        return resolve(written)[1]
    return None


def _parsed(folder: Path) -> Toml:
    try:
        return tomllib.loads((folder / "vladdb.toml").read_text(encoding="utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        raise VladdbError(f"{folder} has no vladdb.toml. Name a project's folder, or make one: vladdb init") from None
    except OSError as error:
        raise VladdbError(f"vladdb.toml: cannot be read: {error.strerror}. Check that you may open it.") from None
    except UnicodeDecodeError:
        raise VladdbError("vladdb.toml: is not UTF-8 text. Save it as UTF-8.") from None
    except ValueError as error:
        raise VladdbError(
            f"vladdb.toml: is not valid TOML: {error}. Text needs straight quotes, paths need forward slashes, "
            "a space must not be a no-break one, and a key may stand only once."
        ) from None


def resolve(written: Toml) -> tuple[Settings, dict[str, Indicator]]:
    """Validate everything, and raise one error that lists every problem."""
    problems: list[str] = []
    try:
        settings = Settings.model_validate(written)
    except ValidationError as error:
        problems += explain(error, Settings)
    # A fault in the project's own [baseline] or [monitor] is told once, not again for each indicator.
    defaults = {
        key: written[key]
        for key in ("baseline", "monitor")
        if key in written and not any(problem.startswith(f"vladdb.toml: {key}") for problem in problems)
    }
    own = written.get("indicators")
    own = {name: table for name, table in own.items() if isinstance(table, dict)} if isinstance(own, dict) else {}
    indicators = {}
    for name in own:
        try:
            merged = defaults
            for layer in _layers(name, own, ()):
                merged = _merge(merged, layer, ())
            indicators[name] = Indicator.model_validate(merged)
        except ValidationError as error:
            problems += explain(error, Indicator, ("indicators", name))
        except VladdbError as error:
            problems += error.problems
    if problems:
        raise VladdbError(*dict.fromkeys(problems))
    return settings, indicators


def _layers(name: str, own: dict[str, Toml], extended_by: tuple[str, ...]) -> list[Toml]:
    """The indicator's table, after those that it extends: a built-in, or another of the project's."""
    table = dict(own[name])
    parent = table.pop("extends", None)
    if parent is None:
        return [table]
    built_ins = {path.stem: path for path in BUILT_INS.glob("*.toml")}
    where = f'vladdb.toml: indicators.{name}.extends: "{parent}"'
    if isinstance(parent, str) and parent in built_ins:
        return [tomllib.loads(built_ins[parent].read_text(encoding="utf-8")), table]
    if not isinstance(parent, str) or parent not in own:
        raise VladdbError(f"{where} is not an indicator. {suggestion(str(parent), {*built_ins, *own} - {name})}")
    if parent in (*extended_by, name):
        raise VladdbError(f"{where} leads back to {name}. Extend a built-in instead.")
    return [*_layers(parent, own, (*extended_by, name)), table]


def _merge(base: Toml, changes: Toml, place: tuple[str, ...]) -> Toml:
    merged = dict(base)
    for key, value in changes.items():
        here = (*place, key)
        if value is False and key in merged and here not in _SWITCHES:
            del merged[key]
        elif value is False and here in {("baseline",), ("profile",)}:
            continue
        elif isinstance(value, dict) and isinstance(merged.get(key), dict) and here not in _REPLACED:
            merged[key] = _merge(merged[key], value, here)
        else:
            merged[key] = value
    return merged
