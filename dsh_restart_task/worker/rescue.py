"""Asks the hooks about tasks that are dying without an error."""

import asyncio
import time
from dataclasses import replace

from dsh_restart_task.decisions import (
    DroppedStreamDecision,
    EarlyStopDecision,
    KeepWaiting,
    LoopDecision,
    SilenceDecision,
    TextCallDecision,
    ToolLoopDecision,
)
from dsh_restart_task.events import FinalReply, NudgedReply, RepeatedSteps, ReplySample, Silence, Stopping
from dsh_restart_task.policy.early_stops import answer_after_nudge
from dsh_restart_task.records import Outcome
from dsh_restart_task.text import Text
from dsh_restart_task.worker.page_feed import Status
from dsh_restart_task.worker.services import Services

#: Keeps a hook that asks for no delay from spinning.
SHORTEST_DELAY_S = 0.01


class Rescues:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._hooks = services.hooks

    def reply_sample(self, sample: ReplySample) -> LoopDecision:
        return self._hooks.decide_reply_sample(sample, self._services.settings)

    async def silence(self, silence: Silence) -> SilenceDecision:
        """Shows and waits out the silence for as long as the hooks say. The bridge cancels this at any output."""
        feed, session_id = self._services.page_feed, silence.session.id
        began_at = time.monotonic() - silence.silent_s
        try:
            while True:
                decision = self._hooks.decide_silence(silence, self._services.settings)
                if not isinstance(decision, KeepWaiting) or silence.has_timed_out:
                    return decision
                feed.show(Status(session_id=session_id, kind="silence", text=decision.reason))
                await asyncio.sleep(max(decision.delay_s, SHORTEST_DELAY_S))
                silence = replace(silence, silent_s=time.monotonic() - began_at)
        finally:
            feed.clear(session_id, "silence")

    def markup_in_reply(self, reply: FinalReply) -> TextCallDecision:
        return self._hooks.decide_text_call(reply, self._services.settings)

    def unfinished_reply(self, reply: FinalReply) -> DroppedStreamDecision:
        return self._hooks.decide_dropped_stream(reply, self._services.settings)

    def repeated_steps(self, repeated: RepeatedSteps) -> ToolLoopDecision:
        return self._hooks.decide_repeated_steps(repeated, self._services.settings)

    def stopping(self, stopping: Stopping) -> EarlyStopDecision:
        return self._hooks.decide_stopping(stopping, self._services.settings)

    def nudged_reply(self, answer: str, reply: NudgedReply) -> str | None:
        verdict = self._hooks.judge(reply.failure, self._services.settings) if reply.failure else None
        return answer_after_nudge(answer, reply, verdict)

    def rescued(self, session_id: str, turn: int, reason: Text) -> None:
        """Told once a decision has been carried out, since a stream may end before its answer comes."""
        self._services.record(Outcome.RESCUED, reason, session_id, turn)
