"""What the page asks the worker."""

from dataclasses import dataclass

from dsh_restart_task.events import Ending
from dsh_restart_task.failures import FailureClass
from dsh_restart_task.policy.breaks import break_of, describe
from dsh_restart_task.records import Outcome, Record
from dsh_restart_task.text import Text
from dsh_restart_task.worker.page_feed import Status
from dsh_restart_task.worker.services import Services
from dsh_restart_task.worker.waits import LiveWait


@dataclass(frozen=True, kw_only=True)
class State:
    revision: int
    waits: list[LiveWait]
    statuses: list[Status]
    notices: list[Record]


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """Why a turn is left broken."""

    reason: Text
    advice: Text | None = None
    failure_class: FailureClass | None = None
    #: When a limit lifts.
    reset_at: float | None = None
    #: Why the plugin did not go on by itself, where that is more than the reason.
    left_because: Text | None = None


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
            notices=list(page_feed.notices),
        )

    async def explain(self, session_id: str, ending: Ending) -> Explanation | None:
        broken, failure = break_of(ending), ending.failure
        if broken is None:
            return None
        verdict = self._services.hooks.judge(failure, self._services.settings) if failure else None
        reason = describe(broken, verdict)
        left_because = [
            record.reason
            for record in await self._services.journal.recent(1, session_id)
            if record.turn == ending.turn and record.outcome in (Outcome.GAVE_UP, Outcome.LEFT)
        ]
        return Explanation(
            reason=reason,
            advice=verdict.advice if verdict else None,
            failure_class=verdict.failure_class if verdict else None,
            reset_at=verdict.lifts_at(failure) if verdict and failure else None,
            left_because=next((text for text in left_because if text != reason), None),
        )


METHODS = (PageApi.state, PageApi.explain)
