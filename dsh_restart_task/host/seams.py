"""The worker's side of DSH's seams: complete the facts, ask the hooks, record what they decided."""

import logging
import random
import time
from dataclasses import dataclass, replace

from dsh_restart_task.decisions import Continue, Decision, GoOn, Leave, Pause, Retry
from dsh_restart_task.events import Idle, Mode, Occasion, RequestError, Session, ShortReply, Trigger
from dsh_restart_task.failures import Failure, FailureClass, Verdict
from dsh_restart_task.host.desk import Desk
from dsh_restart_task.host.waits import Ticket
from dsh_restart_task.policy import retry
from dsh_restart_task.policy.instructions import in_language_of
from dsh_restart_task.records import Outcome
from dsh_restart_task.text import Text

log = logging.getLogger(__name__)

CANCELLED = Text("You cancelled the continuation.", "你取消了自动继续。")


@dataclass(frozen=True)
class Answer:
    decision: Decision
    #: The decision's reason in the language of the conversation.
    summary: str
    #: What to wait out before acting on it.
    ticket: Ticket | None = None
    #: If the wait is called off after other listeners have had the failure, DSH's own retry can get only
    #: the next one. This says whether to send the request that would bring it.
    may_send_early: bool = False
    #: The wait is one to tell the journal about, unless another listener takes the failure first.
    awaits_reset: bool = False


class Seams:
    """The bridge may call each public method, by its name in camelCase."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def request_error(self, error: RequestError) -> Answer:
        desk = self._desk
        error = replace(
            error,
            now=time.monotonic(),
            jitter=random.random(),
            route_is_crowded=desk.waits.room.is_crowded(error.route),
        )
        verdict = desk.plugins.judge(error.failure, desk.settings)
        decision = desk.plugins.decide_retry(error, verdict, desk.settings)
        if not isinstance(decision, Retry):
            return _answer(error.session, decision)
        ticket = self._ticket(error.session, decision.reason, decision.pause, verdict, error.route)
        is_limit = verdict.failure_class is FailureClass.LIMIT
        awaits_reset = is_limit and decision.pause.delay_s >= retry.LONG_WAIT_S
        return replace(_answer(error.session, decision, ticket), may_send_early=not is_limit, awaits_reset=awaits_reset)

    def route_answered(self, route: str) -> None:
        self._desk.waits.wake(route)

    def waiting_for_reset(self, session_id: str, turn: int, failure: Failure) -> None:
        self._record_failure(Outcome.WAITING_FOR_RESET, session_id, turn, failure)

    def request_recovered(self, session_id: str, turn: int, failure: Failure) -> None:
        self._record_failure(Outcome.RECOVERED, session_id, turn, failure)

    def short_reply(self, reply: ShortReply) -> Answer:
        desk = self._desk
        decision = desk.plugins.decide_short_reply(reply, desk.settings)
        if isinstance(decision, GoOn) and reply.tally.continues == 0:
            desk.record(Outcome.EXTENDED, decision.reason, reply.session.id, reply.turn)
        return _answer(reply.session, decision)

    async def idle(self, idle: Idle) -> Answer:
        desk, session = self._desk, idle.session
        turn, failure = (idle.ending.turn, idle.ending.failure) if idle.ending else (0, None)
        # The survey has consulted the journal already, and a turn that has only just ended cannot be in it.
        if idle.occasion is Occasion.OPENED and (session.id, turn) in (await desk.archivist.memory()).settled:
            idle = replace(idle, is_settled=True)
        idle = replace(idle, now=time.time())
        verdict = desk.plugins.judge_ending(idle, desk.settings)
        decision = desk.plugins.decide_idle(idle, verdict, desk.settings)
        if isinstance(decision, Continue):
            pause = Pause(delay_s=decision.delay_s)
            ticket = self._ticket(session, decision.reason, pause, verdict) if decision.delay_s else None
            return _answer(session, decision, ticket)

        if decision.gives_up:
            desk.record(Outcome.GAVE_UP, decision.reason, session.id, turn, failure, verdict)
            if idle.occasion is not Occasion.ENDED:
                desk.archivist.settle(session.id, turn)
            if session.mode is Mode.HEADLESS:
                log.info("Gave up. %s", _farewell(decision, failure, verdict))
        return _answer(session, decision)

    def continued(
        self, session_id: str, turn: int, trigger: Trigger, reason: Text, failure: Failure | None = None
    ) -> None:
        verdict = self._desk.plugins.judge(failure, self._desk.settings) if failure else None
        outcome = Outcome.RESUMED if trigger is Trigger.RESUME else Outcome.CONTINUED
        self._desk.record(outcome, reason, session_id, turn, failure, verdict)

    def continuation_cancelled(self, session_id: str, turn: int) -> None:
        self._desk.record(Outcome.LEFT, CANCELLED, session_id, turn)

    async def wait(self, ticket: Ticket) -> bool:
        return not self._desk.settings.paused and await self._desk.waits.wait(ticket)

    def _record_failure(self, outcome: Outcome, session_id: str, turn: int, failure: Failure) -> None:
        verdict = self._desk.plugins.judge(failure, self._desk.settings)
        self._desk.record(outcome, verdict.reason, session_id, turn, failure, verdict)

    def _ticket(self, session: Session, reason: Text, pause: Pause, verdict: Verdict | None, route: str = "") -> Ticket:
        return Ticket(
            session_id=session.id,
            mode=session.mode,
            route=route,
            since=self._desk.waits.now(),
            pause=pause,
            reason=reason,
            advice=verdict.advice if verdict else None,
            failure_class=verdict.failure_class if verdict else None,
        )


def _answer(session: Session, decision: Decision, ticket: Ticket | None = None) -> Answer:
    return Answer(decision, in_language_of(session, decision.reason), ticket)


def _farewell(decision: Leave, failure: Failure | None, verdict: Verdict | None) -> str:
    if not (failure and verdict):
        return decision.reason.en
    sentences = [verdict.reason.en, decision.reason.en]
    if lifts_at := verdict.lifts_at(failure):
        sentences.append(time.strftime("It lifts at %Y-%m-%d %H:%M:%S %Z.", time.localtime(lifts_at)))
    return " ".join(dict.fromkeys([*sentences, verdict.advice.en]))
