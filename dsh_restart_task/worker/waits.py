"""Runs the schedule of waits against the real clock, and shows each wait to whoever is watching."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from dsh_restart_task.decisions import Pause
from dsh_restart_task.events import Mode, Session
from dsh_restart_task.failures import Failure, FailureClass, Verdict
from dsh_restart_task.policy.retry import FOREVER_S
from dsh_restart_task.policy.wait_schedule import Waiter, WaitSchedule
from dsh_restart_task.text import Text
from dsh_restart_task.worker import clock, wait_records
from dsh_restart_task.worker.wait_records import LongWait, WaitRecords, long_wait

log = logging.getLogger(__name__)

#: A shorter wait is over before anyone could read about it.
WORTH_SHOWING_S = 1


@dataclass(frozen=True, kw_only=True)
class Ticket:
    """A wait that has been decided. The bridge hands it back to begin, or to go on in a new worker."""

    session_id: str
    mode: Mode
    #: Empty ahead of a continuation, which waits on no provider.
    route: str = ""
    #: By `clock.steady`.
    since: float
    pause: Pause
    reason: Text
    advice: Text | None = None
    failure_class: FailureClass | None = None
    long_wait: LongWait | None = None
    #: The step's other models, whose return ends the wait too.
    other_routes: tuple[str, ...] = ()
    is_for_spare: bool = False
    was_refused_again: bool = False

    @property
    def gives_up_at(self) -> float | None:
        left_s = self.pause.shares_until_s
        return None if left_s is None or left_s > FOREVER_S / 2 else self.since + left_s


@dataclass(frozen=True, kw_only=True)
class LiveWait:
    """A wait as the page shows it. Times are seconds since the epoch."""

    session_id: str
    kind: Literal["retry", "continuation"]
    reason: Text
    advice: Text | None
    failure_class: FailureClass | None
    since: float
    until: float
    #: When an outage will be given up.
    gives_up_at: float | None = None
    #: The human asked for the attempt before this wait, and it failed too.
    was_refused_again: bool = False
    #: The spare model that the next attempt goes to.
    spare: str | None = None


class Waits:
    def __init__(
        self,
        on_change: Callable[[], None],
        now: Callable[[], float] = clock.steady,
        record: Callable[..., None] = lambda *_, **__: None,
    ) -> None:
        self.records = WaitRecords(record, now)
        self.now = now
        self.schedule = WaitSchedule()
        self._on_change = on_change
        self._open: dict[Waiter, tuple[Ticket, asyncio.Future[bool]]] = {}
        self._timer: asyncio.TimerHandle | None = None

    def ticket(
        self,
        session: Session,
        reason: Text,
        pause: Pause,
        verdict: Verdict | None,
        route: str = "",
        *,
        turn: int = 0,
        failure: Failure | None = None,
        held_s: float = 0,
    ) -> Ticket:
        """With `failure`, a long wait goes on record. `held_s` is how long its step has been failing."""
        now = self.now()
        on_record = None
        if verdict and failure:
            on_record = long_wait(pause, verdict, failure, turn=turn, route=route, now=now, held_s=held_s)
        return Ticket(
            session_id=session.id,
            mode=session.mode,
            route=route,
            since=now,
            pause=pause,
            reason=reason,
            advice=verdict.advice if verdict else None,
            failure_class=verdict.failure_class if verdict else None,
            long_wait=on_record,
        )

    async def wait(self, ticket: Ticket) -> bool:
        """Whether the wait ran its course, rather than being called off."""
        waiter = Waiter(ticket.route, ticket.since, ticket.pause, ticket.other_routes)
        ended: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._open[waiter] = ticket, ended
        self.schedule.enter(waiter)
        if ticket.mode is not Mode.INTERACTIVE:
            self._announce(waiter, ticket)
        self._advance()
        self._on_change()
        try:
            return await ended
        finally:
            del self._open[waiter]
            self.schedule.leave(waiter)
            # A retry's record stays open until its step ends.
            if not ticket.route:
                self.records.close(ticket.session_id, _how_it_ended(ended))
            self._advance()
            self._on_change()

    def wake(self, route: str) -> None:
        self.schedule.wake(route)
        self._advance()

    def call_off(self) -> None:
        for waiter in self._open:
            self._end(waiter, ran_its_course=False)

    def close(self) -> None:
        """DSH has gone."""
        self.records.close_all(wait_records.SHUT_DOWN)
        self.call_off()

    def live(self) -> list[LiveWait]:
        to_epoch = time.time() - self.now()
        return [
            LiveWait(
                session_id=ticket.session_id,
                kind="retry" if ticket.route else "continuation",
                reason=ticket.reason,
                advice=ticket.advice,
                failure_class=ticket.failure_class,
                since=ticket.since + to_epoch,
                until=self.schedule.next_attempt(waiter) + to_epoch,
                gives_up_at=None if ticket.gives_up_at is None else ticket.gives_up_at + to_epoch,
                was_refused_again=ticket.was_refused_again,
                spare=ticket.route if ticket.is_for_spare else None,
            )
            for waiter, (ticket, ended) in self._open.items()
            if not ended.done() and self.schedule.next_attempt(waiter) - ticket.since >= WORTH_SHOWING_S
        ]

    def _advance(self) -> None:
        if self._timer:
            self._timer.cancel()
        for ticket, ended in self._open.values():
            if ticket.long_wait and ticket.long_wait.due_at <= self.now() and not ended.done():
                self.records.open(ticket.session_id, ticket.long_wait)
        for waiter in self.schedule.release(self.now()):
            self._end(waiter, ran_its_course=True)
        if self._open:
            delay_s = min(self.schedule.next_release() - self.now(), clock.RECHECK_S)
            self._timer = asyncio.get_running_loop().call_later(delay_s, self._advance)

    def _end(self, waiter: Waiter, *, ran_its_course: bool) -> None:
        _, ended = self._open[waiter]
        if not ended.done():
            ended.set_result(ran_its_course)

    def _announce(self, waiter: Waiter, ticket: Ticket) -> None:
        left_s = self.schedule.next_attempt(waiter) - self.now()
        if left_s >= WORTH_SHOWING_S:
            action = "Retrying" if ticket.route else "Continuing"
            action += f" on {ticket.route}" if ticket.is_for_spare else ""
            at = time.strftime("%H:%M:%S", time.localtime(time.time() + left_s))
            log.info("%s %s in %.0f s, at %s.", ticket.reason.en, action, left_s, at)


def _how_it_ended(ended: "asyncio.Future[bool]") -> Text:
    if ended.cancelled() or not ended.done():
        return wait_records.CUT_SHORT
    return wait_records.LIFTED if ended.result() else wait_records.PAUSED
