"""Dataclasses to and from JSON values, with the camelCase keys that JavaScript uses."""

import dataclasses
import json
from collections.abc import Callable
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

T = TypeVar("T")


@cache
def camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.title() for word in rest)


def to_json(value: object) -> str:
    return _ENCODER.encode(value)


def encode(value: object) -> Any:
    """`value` as dicts, lists and scalars."""
    return json.loads(to_json(value))


def decode(kind: type[T], value: object) -> T:
    """Build a `kind`. A missing or null field takes its default; a value of the wrong type is a `TypeError`."""
    decoded: T = _decoder(kind)(value)  # type: ignore[arg-type]
    return decoded


def _fields_of(instance: Any) -> dict[str, object]:
    return {key: getattr(instance, name) for name, key in _keys(instance.__class__)}


@cache
def _keys(kind: Any) -> list[tuple[str, str]]:
    return [(field.name, camel_case(field.name)) for field in dataclasses.fields(kind)]


_ENCODER = json.JSONEncoder(default=_fields_of, check_circular=False)


@cache
def _decoder(kind: Any) -> Callable[[Any], Any]:
    if get_origin(kind) in (UnionType, Union):
        (present,) = set(get_args(kind)) - {NoneType}
        return _decoder(present)
    if get_origin(kind) is tuple:
        item = _decoder(get_args(kind)[0])
        return lambda value: tuple(map(item, _checked(value, list)))
    if get_origin(kind) is dict:
        return lambda value: _checked(value, dict)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        parts = [(name, camel_case(name), _decoder(hint)) for name, hint in get_type_hints(kind).items()]

        def build(value: Any) -> Any:
            given = _checked(value, dict)
            return kind(**{name: part(given[key]) for name, key, part in parts if given.get(key) is not None})

        return build
    if issubclass(kind, Enum):
        return lambda value: kind(value)
    return lambda value: _checked(value, (int, float) if kind is float else kind)


def _checked(value: Any, kind: type | tuple[type, ...]) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind}, not {type(value).__name__}")
    return value
