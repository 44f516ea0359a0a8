"""Tier 3 in the worker: complete the facts of an idle session, ask the hooks, and record the outcome."""

import logging
import time
from dataclasses import dataclass, replace

from dsh_restart_task.decisions import Continue, IdleDecision, Leave, Pause
from dsh_restart_task.events import Idle, Mode, Occasion, Trigger
from dsh_restart_task.failures import Failure, Verdict
from dsh_restart_task.policy.instructions import in_language_of
from dsh_restart_task.records import Outcome
from dsh_restart_task.text import Text
from dsh_restart_task.worker.services import Services
from dsh_restart_task.worker.waits import Ticket

log = logging.getLogger(__name__)

CANCELLED = Text("You cancelled the continuation.", "你取消了自动继续。")


@dataclass(frozen=True)
class IdleAnswer:
    decision: IdleDecision
    #: The decision's reason in the language of the conversation.
    summary: str
    #: What to wait out before acting on it.
    ticket: Ticket | None = None


class Continuations:
    def __init__(self, services: Services) -> None:
        self._services = services

    async def idle(self, idle: Idle) -> IdleAnswer:
        services, session = self._services, idle.session
        turn, failure = (idle.ending.turn, idle.ending.failure) if idle.ending else (0, None)
        # The survey has consulted the journal already, and a turn that has only just ended cannot be in it.
        if idle.occasion is Occasion.OPENED and (session.id, turn) in (await services.journal.memory()).settled:
            idle = replace(idle, is_settled=True)
        idle = replace(idle, now=time.time())
        verdict = services.hooks.judge_ending(idle, services.settings)
        decision = services.hooks.decide_idle(idle, verdict, services.settings)
        if isinstance(decision, Continue):
            pause = Pause(delay_s=decision.delay_s)
            ticket = services.waits.ticket(session, decision.reason, pause, verdict) if decision.delay_s else None
            return IdleAnswer(decision, in_language_of(session, decision.reason), ticket)

        if decision.gives_up:
            services.record(Outcome.GAVE_UP, decision.reason, session.id, turn, failure, verdict)
            if idle.occasion is not Occasion.ENDED:
                services.journal.settle(session.id, turn)
            if session.mode is Mode.HEADLESS:
                log.info("Gave up. %s", _farewell(decision, failure, verdict))
        return IdleAnswer(decision, in_language_of(session, decision.reason))

    def continued(
        self, session_id: str, turn: int, trigger: Trigger, reason: Text, failure: Failure | None = None
    ) -> None:
        verdict = self._services.hooks.judge(failure, self._services.settings) if failure else None
        outcome = Outcome.RESUMED if trigger is Trigger.RESUME else Outcome.CONTINUED
        self._services.record(outcome, reason, session_id, turn, failure, verdict)

    def continuation_cancelled(self, session_id: str, turn: int) -> None:
        self._services.record(Outcome.LEFT, CANCELLED, session_id, turn)


def _farewell(decision: Leave, failure: Failure | None, verdict: Verdict | None) -> str:
    if not (failure and verdict):
        return decision.reason.en
    sentences = [verdict.reason.en, decision.reason.en]
    if lifts_at := verdict.lifts_at(failure):
        sentences.append(time.strftime("It lifts at %Y-%m-%d %H:%M:%S %Z.", time.localtime(lifts_at)))
    return " ".join(dict.fromkeys([*sentences, verdict.advice.en]))


METHODS = (Continuations.idle, Continuations.continued, Continuations.continuation_cancelled)
