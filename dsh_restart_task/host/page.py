"""What the page asks the worker."""

from dataclasses import dataclass

from dsh_restart_task.events import Ending
from dsh_restart_task.failures import FailureClass
from dsh_restart_task.host.desk import Desk
from dsh_restart_task.host.waits import LiveWait
from dsh_restart_task.policy.breaks import break_of, describe
from dsh_restart_task.records import Outcome, Record
from dsh_restart_task.text import Text

RECENT_RECORDS = 20


@dataclass(frozen=True, kw_only=True)
class State:
    revision: int
    waits: list[LiveWait]
    notices: list[Record]


@dataclass(frozen=True, kw_only=True)
class History:
    recent: list[Record]
    totals: dict[str, int]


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


class Page:
    """The bridge may call each public method."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    async def state(self, after: int = 0) -> State:
        """Answers at once, unless the page already has this revision: then when there is news."""
        bulletin = self._desk.bulletin
        await bulletin.news_after(after)
        return State(revision=bulletin.revision, waits=self._desk.waits.live(), notices=list(bulletin.notices))

    async def history(self) -> History:
        archivist = self._desk.archivist
        totals = {outcome.value: count for outcome, count in (await archivist.totals()).items()}
        return History(recent=await archivist.recent(RECENT_RECORDS), totals=totals)

    async def explain(self, session_id: str, ending: Ending) -> Explanation | None:
        broken, failure = break_of(ending), ending.failure
        if broken is None:
            return None
        verdict = self._desk.plugins.judge(failure, self._desk.settings) if failure else None
        reason = describe(broken, verdict)
        left_because = [
            record.reason
            for record in await self._desk.archivist.recent(1, session_id)
            if record.turn == ending.turn and record.outcome in (Outcome.GAVE_UP, Outcome.LEFT)
        ]
        return Explanation(
            reason=reason,
            advice=verdict.advice if verdict else None,
            failure_class=verdict.failure_class if verdict else None,
            reset_at=verdict.lifts_at(failure) if verdict and failure else None,
            left_because=next((text for text in left_because if text != reason), None),
        )
