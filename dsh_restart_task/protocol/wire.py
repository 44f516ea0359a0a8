"""Dataclasses to and from JSON values, with the camelCase keys that JavaScript uses."""

import dataclasses
import json
from collections.abc import Callable
from typing import Any, TypeVar

from cattrs import Converter, override
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn

_T = TypeVar("_T")
_converter = Converter(detailed_validation=False, unstruct_collection_overrides={tuple: list})


def camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.title() for word in rest)


def encode(value: object) -> Any:
    """`value` as dicts, lists and scalars."""
    return _converter.unstructure(value)


def to_json(value: object) -> str:
    return json.dumps(encode(value))


def decode(kind: type[_T], value: object) -> _T:
    """Build a `kind`. A missing or null field takes its default; a value of the wrong type is a `TypeError`."""
    return _converter.structure(value, kind)


def _checked(value: Any, kind: type) -> Any:
    if not isinstance(value, (int, float) if kind is float else kind):
        raise TypeError(f"expected {kind.__name__}, not {type(value).__name__}")
    return value


def _renames(kind: Any) -> dict[str, Any]:
    return {field.name: override(rename=camel_case(field.name)) for field in dataclasses.fields(kind)}


def _dataclass_decoder(kind: type) -> Callable[[Any, type], Any]:
    build: Callable[[Any, type], Any] = make_dict_structure_fn(kind, _converter, **_renames(kind))

    def decode_present(value: Any, _: type) -> Any:
        try:
            return build({key: item for key, item in _checked(value, dict).items() if item is not None}, kind)
        except KeyError as missing:
            raise TypeError(f"{kind.__name__} needs {missing}") from None

    return decode_present


def _dataclass_encoder(kind: type) -> Callable[[Any], Any]:
    return make_dict_unstructure_fn(kind, _converter, _cattrs_include_init_false=True, **_renames(kind))


# Left to itself, cattrs would read `[]` as the string "[]" and "no" as true.
_converter.register_structure_hook_func(lambda kind: kind in (str, bool, int, float, object), _checked)
_converter.register_structure_hook_factory(dataclasses.is_dataclass, _dataclass_decoder)
_converter.register_unstructure_hook_factory(dataclasses.is_dataclass, _dataclass_encoder)
_converter.register_unstructure_hook_func(lambda kind: kind is object, encode)
