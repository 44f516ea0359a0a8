"""What the page asks the worker."""

import time
from dataclasses import dataclass, replace

from dsh_restart_task.events import Ending
from dsh_restart_task.failures import Cause, FailureClass
from dsh_restart_task.policy.breaks import break_of, describe
from dsh_restart_task.records import Outcome
from dsh_restart_task.text import Text
from dsh_restart_task.worker.page_feed import Status
from dsh_restart_task.worker.services import Services
from dsh_restart_task.worker.waits import LiveWait

#: A turn's verdict is among its last few records.
RECORDS_TO_SEARCH = 5
COMPACTED = Text("The conversation has been compacted since.", "对话此后已被压缩。")


@dataclass(frozen=True, kw_only=True)
class State:
    revision: int
    waits: list[LiveWait]
    statuses: list[Status]


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """Why a turn is left broken."""

    reason: Text
    advice: Text | None = None
    failure_class: FailureClass | None = None
    cause: Cause | None = None
    #: When a limit lifts.
    reset_at: float | None = None
    #: How long that is from now, unless it has passed.
    lifts_in_s: float | None = None
    #: Why the plugin did not go on by itself, where that is more than the reason.
    left_because: Text | None = None

    def brought_up_to_date(self, now: float, *, is_compacted: bool) -> "Explanation":
        """Without the advice that time or the user has overtaken since the turn ended."""
        if self.reset_at is not None and self.reset_at <= now:
            return replace(self, advice=None, left_because=None)
        if is_compacted and self.cause is Cause.OVERFLOW:
            return replace(self, advice=None, left_because=COMPACTED)
        return replace(self, lifts_in_s=None if self.reset_at is None else self.reset_at - now)


class PageApi:
    def __init__(self, services: Services) -> None:
        self._services = services

    async def state(self, after: int = 0) -> State:
        """Answers at once, unless the page already has this revision: then when there is news."""
        page_feed = self._services.page_feed
        await page_feed.news_after(after)
        return State(
            revision=page_feed.revision,
            waits=self._services.waits.live(),
            statuses=list(page_feed.statuses.values()),
        )

    async def explain(self, session_id: str, ending: Ending, *, is_compacted: bool = False) -> Explanation | None:
        broken, failure = break_of(ending), ending.failure
        if broken is None:
            return None
        verdict = self._services.hooks.judge(failure, self._services.settings) if failure else None
        reason = describe(broken, verdict)
        records = [
            record
            for record in await self._services.journal.recent(RECORDS_TO_SEARCH, session_id)
            if record.turn == ending.turn and record.outcome in (Outcome.GAVE_UP, Outcome.LEFT)
        ]
        # The record was made with the provider's whole response at hand, which the log does not keep.
        reset_at = next((record.reset_at for record in records if record.reset_at), None)
        explanation = Explanation(
            reason=reason,
            advice=verdict.advice if verdict else None,
            failure_class=verdict.failure_class if verdict else None,
            cause=verdict.cause if verdict else None,
            reset_at=reset_at or (verdict.lifts_at(failure) if verdict and failure else None),
            left_because=records[0].reason if records and records[0].reason != reason else None,
        )
        return explanation.brought_up_to_date(time.time(), is_compacted=is_compacted)
