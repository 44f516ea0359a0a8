"""Tier 1 in the worker: complete the facts of a failed request, ask the hooks, and record the outcome."""

import random
import time
from dataclasses import dataclass, replace

from dsh_restart_task.decisions import RequestDecision, Retry
from dsh_restart_task.events import RequestError
from dsh_restart_task.failures import Failure, FailureClass
from dsh_restart_task.policy import retry
from dsh_restart_task.records import Outcome
from dsh_restart_task.worker.services import Services
from dsh_restart_task.worker.waits import Ticket


@dataclass(frozen=True)
class RetryAnswer:
    decision: RequestDecision
    #: What to wait out before acting on it.
    ticket: Ticket | None = None
    #: If the wait is called off after other listeners have had the failure, DSH's own retry can get only
    #: the next one. This says whether to send the request that would bring it.
    may_send_early: bool = False
    #: The wait is one to tell the journal about, unless another listener takes the failure first.
    awaits_reset: bool = False


class Retries:
    def __init__(self, services: Services) -> None:
        self._services = services

    def request_error(self, error: RequestError) -> RetryAnswer:
        services = self._services
        error = replace(
            error,
            now=time.monotonic(),
            jitter=random.random(),
            route_is_crowded=services.waits.schedule.is_crowded(error.route),
        )
        verdict = services.hooks.judge(error.failure, services.settings)
        decision = services.hooks.decide_retry(error, verdict, services.settings)
        if not isinstance(decision, Retry):
            return RetryAnswer(decision)
        ticket = services.waits.ticket(error.session, decision.reason, decision.pause, verdict, error.route)
        is_limit = verdict.failure_class is FailureClass.LIMIT
        awaits_reset = is_limit and decision.pause.delay_s >= retry.LONG_WAIT_S
        return RetryAnswer(decision, ticket, may_send_early=not is_limit, awaits_reset=awaits_reset)

    def route_answered(self, route: str) -> None:
        self._services.waits.wake(route)

    def waiting_for_reset(self, session_id: str, turn: int, failure: Failure) -> None:
        self._record_failure(Outcome.WAITING_FOR_RESET, session_id, turn, failure)

    def request_recovered(self, session_id: str, turn: int, failure: Failure) -> None:
        self._record_failure(Outcome.RECOVERED, session_id, turn, failure)

    async def wait(self, ticket: Ticket) -> bool:
        return not self._services.settings.paused and await self._services.waits.wait(ticket)

    def _record_failure(self, outcome: Outcome, session_id: str, turn: int, failure: Failure) -> None:
        verdict = self._services.hooks.judge(failure, self._services.settings)
        self._services.record(outcome, verdict.reason, session_id, turn, failure, verdict)


METHODS = (
    Retries.request_error,
    Retries.route_answered,
    Retries.waiting_for_reset,
    Retries.request_recovered,
    Retries.wait,
)
