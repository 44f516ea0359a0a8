"""Tier 3 in the worker: complete the facts of an idle session, ask the hooks, and record the outcome."""

import asyncio
import logging
import time
from dataclasses import dataclass, replace
from typing import Literal

from dsh_restart_task.decisions import Continue, IdleDecision, Leave, Pause
from dsh_restart_task.events import Ending, Idle, Mode, Occasion, Trigger
from dsh_restart_task.failures import Failure, Verdict
from dsh_restart_task.policy import continuation as policy
from dsh_restart_task.policy.breaks import Break, break_of, describe
from dsh_restart_task.policy.instructions import in_language_of
from dsh_restart_task.policy.progress import credit_progress
from dsh_restart_task.records import Outcome
from dsh_restart_task.text import Text
from dsh_restart_task.worker.orphans import any_began_since, find_orphans
from dsh_restart_task.worker.services import Services
from dsh_restart_task.worker.waits import Ticket

log = logging.getLogger(__name__)

CANCELLED = Text("You cancelled the continuation.", "你取消了自动继续。")
OUTCOMES = {Trigger.RESUME: Outcome.RESUMED, Trigger.BY_HAND: Outcome.CONTINUED_BY_HAND}
LOOK_FOR_COMMAND_S = 1

WaitKind = Literal["command", "delay"]


@dataclass(frozen=True, kw_only=True)
class ContinuationWait:
    kind: WaitKind
    ticket: Ticket
    #: For a command: when its call began. Older processes, such as a server, are not waited for.
    command_at: float | None = None
    #: Another model does not share a limit.
    ends_with_model: bool = False


@dataclass(frozen=True, kw_only=True)
class IdleAnswer:
    decision: IdleDecision
    #: The decision's reason in the language of the conversation.
    summary: str
    #: What to wait out before asking again.
    wait: ContinuationWait | None = None
    #: Automatic turns in a row, with this one. It is logged with the message.
    streak: int = 0
    rearms_goal: bool = False
    #: The message says more than to go on, so a prompt that was never logged cannot stand in for it.
    has_news: bool = False


class Continuations:
    def __init__(self, services: Services) -> None:
        self._services = services

    async def idle(self, idle: Idle, waited: tuple[WaitKind, ...] = ()) -> IdleAnswer:
        services, session = self._services, idle.session
        may_have_orphans = break_of(idle.ending) is Break.INTERRUPTED and (session.has_output or idle.unknown_calls)
        orphans = await self._orphans(session.id) if may_have_orphans else {}
        is_settled = idle.is_settled or await self._is_settled(idle)
        idle = credit_progress(replace(idle, now=time.time(), orphans=tuple(orphans), is_settled=is_settled))
        verdict = services.hooks.judge_ending(idle, services.settings)
        decision = services.hooks.decide_idle(idle, verdict, services.settings)
        summary = in_language_of(session, decision.reason)
        if isinstance(decision, Leave):
            if decision.gives_up:
                self._give_up(idle, decision, verdict)
            return IdleAnswer(decision=decision, summary=summary)

        waits = (self._wait_for_command(idle, orphans), self._delay(idle, decision, verdict))
        return IdleAnswer(
            decision=decision,
            summary=summary,
            wait=next((wait for wait in waits if wait and wait.kind not in waited), None),
            streak=0 if decision.trigger is Trigger.BY_HAND else idle.session.streak + 1,
            rearms_goal=policy.rearms_goal(idle),
            has_news=bool(idle.interrupted_subagents),
        )

    async def wait_to_continue(self, wait: ContinuationWait) -> bool:
        """Whether to go on, rather than the wait being called off."""
        waiting = asyncio.create_task(self._services.waits.wait(wait.ticket))
        try:
            while wait.command_at is not None and not (await asyncio.wait([waiting], timeout=LOOK_FOR_COMMAND_S))[0]:
                if not any_began_since(await self._orphans(wait.ticket.session_id), wait.command_at):
                    return True
            return await waiting
        finally:
            waiting.cancel()

    def continued(
        self, session_id: str, turn: int, trigger: Trigger, reason: Text, failure: Failure | None = None
    ) -> None:
        outcome = OUTCOMES.get(trigger, Outcome.CONTINUED)
        self._services.record(outcome, reason, session_id, turn, failure, self._judge(failure))

    def continuation_cancelled(self, session_id: str, ending: Ending | None = None) -> None:
        verdict = self._judge(ending.failure if ending else None)
        record_left(self._services, session_id, ending, Leave(reason=CANCELLED), verdict)

    def _judge(self, failure: Failure | None) -> Verdict | None:
        return self._services.hooks.judge(failure, self._services.settings) if failure else None

    async def _orphans(self, session_id: str) -> dict[int, float]:
        return await asyncio.to_thread(find_orphans, self._services.home.path, session_id)

    async def _is_settled(self, idle: Idle) -> bool:
        # The scan has consulted the journal already, and a turn that has only just ended cannot be in it.
        if idle.occasion is not Occasion.OPENED or idle.ending is None:
            return False
        memory = await self._services.journal.memory()
        return not memory.is_known or (idle.session.id, idle.ending.turn) in memory.settled

    def _wait_for_command(self, idle: Idle, orphans: dict[int, float]) -> ContinuationWait | None:
        command_at = policy.cut_off_command_at(idle)
        pause = Pause(delay_s=policy.command_wait_s(idle, self._services.settings))
        if command_at is None or not pause.delay_s or not any_began_since(orphans, command_at):
            return None
        ticket = self._services.waits.ticket(idle.session, policy.COMMAND_RUNNING, pause, None)
        return ContinuationWait(kind="command", ticket=ticket, command_at=command_at)

    def _delay(self, idle: Idle, decision: Continue, verdict: Verdict | None) -> ContinuationWait | None:
        if not decision.delay_s:
            return None
        is_for_limit = verdict and policy.limit_left_s(idle, verdict, self._services.settings) > 0
        reason = verdict.reason if verdict and is_for_limit else decision.reason
        turn, failure = (idle.ending.turn, idle.ending.failure) if idle.ending else (0, None)
        pause = Pause(delay_s=decision.delay_s)
        ticket = self._services.waits.ticket(idle.session, reason, pause, verdict, turn=turn, failure=failure)
        return ContinuationWait(kind="delay", ticket=ticket, ends_with_model=True)

    def _give_up(self, idle: Idle, decision: Leave, verdict: Verdict | None) -> None:
        record_left(self._services, idle.session.id, idle.ending, decision, verdict)
        if idle.occasion is not Occasion.ENDED:
            self._services.journal.settle(idle.session.id, idle.ending.turn if idle.ending else 0)
        if idle.session.mode is Mode.HEADLESS:
            log.info("Gave up. %s", _farewell(decision, idle.ending.failure if idle.ending else None, verdict))


def record_left(
    services: Services, session_id: str, ending: Ending | None, decision: Leave, verdict: Verdict | None
) -> None:
    """With what broke, since the decision's reason may say only why nothing more was tried."""
    turn, failure = (ending.turn, ending.failure) if ending else (0, None)
    broken = break_of(ending)
    outcome = Outcome.GAVE_UP if decision.gives_up else Outcome.LEFT
    cause = describe(broken, verdict) if broken else None
    services.record(outcome, decision.reason, session_id, turn, failure, verdict, cause=cause)


def _farewell(decision: Leave, failure: Failure | None, verdict: Verdict | None) -> str:
    if not (failure and verdict):
        return decision.reason.en
    sentences = [verdict.reason.en, decision.reason.en]
    if lifts_at := verdict.lifts_at(failure):
        sentences.append(time.strftime("It lifts at %Y-%m-%d %H:%M:%S %Z.", time.localtime(lifts_at)))
    return " ".join(dict.fromkeys([*sentences, verdict.advice.en]))
