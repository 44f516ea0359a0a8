"""The worker's methods as TypeScript types, so that the type checker sees a call that Python would refuse."""

import dataclasses
import inspect
import json
from collections.abc import Callable
from enum import Enum
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from dsh_restart_task.protocol.wire import camel_case
from dsh_restart_task.worker.methods import METHODS
from dsh_restart_task.worker.server import Server

SCALARS = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null", object: "unknown"}


def wire_types() -> dict[str, object]:
    given, sent = _Namespace("Given", has_defaults=True), _Namespace("Wire", has_defaults=False)
    functions = [*Server.METHODS, *(function for part in METHODS.values() for function in part)]
    methods = {
        camel_case(function.__name__): (given.parameters(function), sent.type_of(get_type_hints(function)["return"]))
        for function in functions
    }
    return {"methods": methods, "given": given.shapes, "sent": sent.shapes}


class _Namespace:
    """Collects each dataclass that it meets."""

    def __init__(self, name: str, *, has_defaults: bool) -> None:
        self.shapes: dict[str, str] = {}
        self._name = name
        self._has_defaults = has_defaults
        self._classes: dict[str, type] = {}

    def type_of(self, hint: Any) -> str:
        origin, arguments = get_origin(hint), get_args(hint)
        if origin in (Union, UnionType):
            return " | ".join(map(self.type_of, arguments))
        if origin is Literal:
            return " | ".join(map(json.dumps, arguments))
        if origin is dict:
            return f"Record<string, {self.type_of(arguments[1])}>"
        if origin is not None:
            return f"readonly ({self.type_of(arguments[0])})[]"
        if hint in SCALARS:
            return SCALARS[hint]
        if issubclass(hint, Enum):
            return " | ".join(json.dumps(member.value) for member in hint)
        return self._declare(hint)

    def parameters(self, function: Callable[..., object]) -> str:
        hints = get_type_hints(function)
        _self, *parameters = inspect.signature(function).parameters.values()
        return _shape([self._member(p.name, hints[p.name], p.default is not p.empty) for p in parameters])

    def _declare(self, kind: Any) -> str:
        # `Record` is a type of TypeScript's own.
        name = "JournalRecord" if kind.__name__ == "Record" else kind.__name__
        if name not in self._classes:
            self._classes[name] = kind
            hints = get_type_hints(kind)
            self.shapes[name] = _shape([self._field(field, hints[field.name]) for field in dataclasses.fields(kind)])
        if self._classes[name] is not kind:
            raise TypeError(f"two types on the wire are called {name}")
        return f"{self._name}.{name}"

    def _field(self, field: "dataclasses.Field[Any]", hint: Any) -> str:
        if not field.init:  # A constant, which tells the members of a union apart.
            return f"{camel_case(field.name)}: {json.dumps(field.default)}"
        has_default = field.default is not dataclasses.MISSING or field.default_factory is not dataclasses.MISSING
        return self._member(field.name, hint, has_default)

    def _member(self, name: str, hint: Any, has_default: bool) -> str:
        if has_default and self._has_defaults:
            return f"{camel_case(name)}?: {self.type_of(hint).removesuffix(' | null')} | null"
        return f"{camel_case(name)}: {self.type_of(hint)}"


def _shape(members: list[str]) -> str:
    return f"{{ {'; '.join(members)} }}"
