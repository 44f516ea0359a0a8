"""The JSON lines that the worker and its sender exchange."""

from dataclasses import dataclass
from typing import Literal

from dsh_restart_task.records import Delivery, Record


@dataclass(frozen=True, kw_only=True)
class Order:
    """With neither a record nor a test, it says to try all that is pending now."""

    #: It holds a token, so it stays off the command line. The latest applies to everything that is pending.
    address: str
    record: Record | None = None
    #: Send a test in this language.
    test_in: Literal["en", "zh"] | None = None


@dataclass(frozen=True, kw_only=True)
class Progress:
    #: How many orders have been acted on.
    taken: int
    #: How many messages have yet to arrive.
    pending: int
    #: Those tried since the last report.
    deliveries: tuple[Delivery, ...] = ()
