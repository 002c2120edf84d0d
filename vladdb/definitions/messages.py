"""Turns validation errors into messages with the key, the value and the remedy."""

import json
from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from vladdb.connections import urls
from vladdb.errors import suggestion

_WANTED = {
    "list_type": "should be a list. Put it in square brackets.",
    "dict_type": "should be a table of keys and values, such as { key = value }.",
    "model_type": "should be a table of keys and values, such as { key = value }.",
    "string_type": "should be text. Put it in quotes.",
    "int_type": "should be a whole number, without quotes.",
    "float_type": "should be a number, without quotes.",
    "bool_type": "should be true or false, without quotes.",
    "date_type": "should be a date, such as 2020-12-31.",
    "too_short": "is empty. Add an entry, or remove the key.",
    "string_too_short": "is empty. Fill it in, or remove the key.",
    "string_pattern_mismatch": "holds a NUL character. Remove it.",
}
_EXAMPLES = {
    "inputs": 'an [inputs] table with episodes = "episodes.csv"',
    "episodes": 'episodes = "episodes.csv"',
    "indicators": 'an [indicators.stroke] table with extends = "stroke_mortality"',
    "outcome": 'outcome = { kind = "in_hospital_death" }, or `extends` with the name of a built-in',
}
_NO_KEYS = (
    "[key]",
    "[date]",
    "[text]",
    "[table]",
    "[number]",
    "[list]",
)  # How pydantic names the forms that a value may take.


def explain(error: ValidationError, model: type[BaseModel], prefix: tuple[str, ...] = ()) -> Iterator[str]:
    for fault in error.errors():
        place, kind = fault["loc"], fault["type"]
        value = json.dumps(fault["input"], default=str, ensure_ascii=False)
        if place[:1] in (("sources",), ("inputs",)) or "://" in value:
            value = "hidden" if kind == "extra_forbidden" and urls.is_secret(str(place[-1])) else urls.masked(value)
        value = value[:200]
        if kind == "extra_forbidden":
            keys = _keys_at(model, place[:-1]) + (["extends"] if prefix and len(place) == 1 else [])
            message = f"is not a key here (its value is {value}). {suggestion(str(place[-1]), keys)}"
        elif kind == "missing":
            message = f"is missing. Add {_EXAMPLES.get(str(place[-1]), 'it')}."
        elif kind == "value_error":
            message = str(fault["ctx"]["error"])
        elif fault["input"] is False and prefix:
            message = "false unsets an inherited key, but there is none of this name. Check its spelling, or remove it."
        else:
            message = f"{value} " + _WANTED.get(kind, f"will not do: {fault['msg'].replace('Input', 'it')}.")
        key = ".".join(part for part in (*prefix, *place) if isinstance(part, str) and part not in _NO_KEYS)
        yield f"vladdb.toml: {key}: {message}"


def _keys_at(model: type[BaseModel], place: tuple[int | str, ...]) -> list[str]:
    for part in place:
        if isinstance(part, str) and part in model.model_fields:
            model = next(_models_in(model.model_fields[part].annotation), model)
    return [field.alias or name for name, field in model.model_fields.items()]


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
