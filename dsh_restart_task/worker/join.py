"""Tier 2 in the worker: ask the hooks about a reply that stopped short, and record the outcome."""

from dataclasses import dataclass

from dsh_restart_task.decisions import GoOn, ReplyDecision
from dsh_restart_task.events import ShortReply
from dsh_restart_task.policy.instructions import in_language_of
from dsh_restart_task.records import Outcome
from dsh_restart_task.worker.services import Services


@dataclass(frozen=True)
class ReplyAnswer:
    decision: ReplyDecision
    #: The decision's reason in the language of the conversation.
    summary: str


class Replies:
    def __init__(self, services: Services) -> None:
        self._services = services

    def short_reply(self, reply: ShortReply) -> ReplyAnswer:
        services = self._services
        decision = services.hooks.decide_short_reply(reply, services.settings)
        if isinstance(decision, GoOn) and reply.tally.continues == 0:
            services.record(Outcome.EXTENDED, decision.reason, reply.session.id, reply.turn)
        return ReplyAnswer(decision, in_language_of(reply.session, decision.reason))


METHODS = (Replies.short_reply,)
