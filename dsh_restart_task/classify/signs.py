"""The tests of which a rule's condition is made."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from dsh_restart_task.classify.evidence import Evidence


@dataclass(frozen=True)
class Sign:
    """A test of the evidence. Signs combine with `|`, `&` and `~`."""

    holds: Callable[[Evidence], bool]

    def __or__(self, other: "Sign") -> "Sign":
        return Sign(lambda evidence: self.holds(evidence) or other.holds(evidence))

    def __and__(self, other: "Sign") -> "Sign":
        return Sign(lambda evidence: self.holds(evidence) and other.holds(evidence))

    def __invert__(self) -> "Sign":
        return Sign(lambda evidence: not self.holds(evidence))


def code(*codes: str) -> Sign:
    return Sign(lambda evidence: evidence.code in codes)


def code_starts(*prefixes: str) -> Sign:
    return Sign(lambda evidence: evidence.code.startswith(prefixes))


def status(*statuses: int | None) -> Sign:
    return Sign(lambda evidence: evidence.status in statuses)


def says(phrasing: re.Pattern[str]) -> Sign:
    return Sign(lambda evidence: phrasing.search(evidence.words) is not None)
