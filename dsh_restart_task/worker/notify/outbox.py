"""The notifications that have yet to arrive: which of them go together, and when each is tried."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from dsh_restart_task.policy.news import SHARED
from dsh_restart_task.records import Delivery, Record

#: A message waits this long after its latest record for more of the kind, up to the longest.
GATHER_S = 3
LONGEST_GATHER_S = 30
#: How long one waits where more of its kind are known to be coming. Others pass it meanwhile.
HOLD_S = 10 * 60
#: The pause after each failed attempt. The last one repeats.
RETRY_PAUSES_S = (2, 5, 15, 30, 60, 120)
#: A refusal gets this many attempts, and any other failure this much time.
MAX_REFUSALS = 3
GIVE_UP_S = 24 * 3600
#: Beyond this, the oldest message makes room.
MAX_MESSAGES = 200


@dataclass(eq=False)
class _Pending:
    since: float
    due_at: float
    records: list[Record] = field(default_factory=list)
    is_held: bool = False
    failures: int = 0
    refusals: int = 0


class Outbox:
    def __init__(self) -> None:
        #: Oldest first, so that "finished" does not overtake "still waiting".
        self._messages: list[_Pending] = []

    def __len__(self) -> int:
        return len(self._messages)

    @property
    def records(self) -> list[Record]:
        return [record for message in self._messages for record in message.records]

    @property
    def due_at(self) -> float:
        return self._next().due_at if self._messages else math.inf

    def add(self, record: Record, now: float, *, gathers: bool, expects_more: bool = False) -> None:
        alike = (each for each in self._messages if gathers and _topic(each.records[0]) == _topic(record))
        if not (message := next(alike, None)):
            message = _Pending(since=now, due_at=now)
            self._messages = [*self._messages[1 - MAX_MESSAGES :], message]
        message.records.append(record)
        if gathers and not message.failures:
            message.is_held = expects_more
            gathered_at = min(now + GATHER_S, message.since + LONGEST_GATHER_S)
            message.due_at = message.since + HOLD_S if expects_more else gathered_at

    def hurry(self, now: float) -> None:
        """Nothing more is coming, or there is a new address to try."""
        for message in self._messages:
            message.due_at = now

    def send_due(self, send: Callable[[Sequence[Record]], Delivery], now: Callable[[], float]) -> Iterator[Delivery]:
        while self.due_at <= now():
            message = self._next()
            delivery = send(message.records)
            message.due_at = now() + RETRY_PAUSES_S[min(message.failures, len(RETRY_PAUSES_S) - 1)]
            message.failures += 1
            message.refusals += delivery.is_refused
            if delivery.is_delivered or message.refusals >= MAX_REFUSALS or now() - message.since >= GIVE_UP_S:
                self._messages.remove(message)
            yield delivery

    def _next(self) -> _Pending:
        """Only a message that is held may be passed."""
        unheld = (index for index, message in enumerate(self._messages) if not message.is_held)
        in_line = self._messages[: next(unheld, len(self._messages)) + 1]
        return min(in_line, key=lambda message: message.due_at)


def _topic(record: Record) -> object:
    """Sessions in one outage meet it as different errors. One that gave up needs its own cure."""
    return record.outcome, record.model, None if record.outcome in SHARED else record.why
