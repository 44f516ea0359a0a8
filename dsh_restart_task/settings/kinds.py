"""The kinds of value that a setting can hold. Each validates, and describes itself to DSH and the card."""

import re
from dataclasses import dataclass, field
from typing import Any

from schema import And, Or, Use

from dsh_restart_task.text import Text


@dataclass(frozen=True)
class Switch:
    type: str = field(default="switch", init=False)

    def schema(self) -> Any:
        return bool

    def expected(self) -> Text:
        return Text("true or false", "开（true）或关（false）")


@dataclass(frozen=True)
class Count:
    max: int
    min: int = 0
    type: str = field(default="count", init=False)

    def schema(self) -> Any:
        return And(int, lambda value: self.min <= value <= self.max)

    def expected(self) -> Text:
        return Text("a whole number from {min} to {max}", "介于 {min} 和 {max} 之间的整数").format(**vars(self))


@dataclass(frozen=True)
class Duration(Count):
    """Stored as milliseconds."""

    type: str = field(default="duration", init=False)

    def expected(self) -> Text:
        return Text("{number} (milliseconds)", "{number}（毫秒）").format(number=super().expected())


@dataclass(frozen=True)
class Choice:
    options: dict[str, Text]
    type: str = field(default="choice", init=False)

    def schema(self) -> Any:
        return Or(*self.options)

    def expected(self) -> Text:
        return Text("one of {options}", "以下之一：{options}").format(options=", ".join(self.options))


@dataclass(frozen=True)
class Phrases:
    type: str = field(default="phrases", init=False)

    def schema(self) -> Any:
        return And([str], Use(tuple))

    def expected(self) -> Text:
        return Text("a list of phrases", "一组短语")


@dataclass(frozen=True)
class Models:
    """An ordered list of `provider/model`. A model's own name may hold further slashes."""

    pattern: str = r"^[^\s/]+/\S+$"
    type: str = field(default="models", init=False)

    def schema(self) -> Any:
        return And([And(str, re.compile(self.pattern).search)], Use(tuple))

    def expected(self) -> Text:
        return Text("a list of provider/model", "一组 provider/model")


@dataclass(frozen=True)
class String:
    multiline: bool = False
    #: Read by Python and by JavaScript, so it keeps to the syntax that they share.
    pattern: str = ""
    described: Text = field(default=Text("text", "文本"))
    type: str = field(default="string", init=False)

    def schema(self) -> Any:
        return And(str, re.compile(self.pattern, re.IGNORECASE).search)

    def expected(self) -> Text:
        return self.described


Kind = Switch | Count | Choice | Phrases | Models | String
