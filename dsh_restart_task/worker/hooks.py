"""The hooks, with the built-in tiers and every installed extension behind them."""

import logging
from collections.abc import Callable
from functools import wraps
from importlib.metadata import entry_points
from types import ModuleType, NoneType
from typing import Any, get_type_hints

import pluggy

from dsh_restart_task import hookspecs
from dsh_restart_task.classify.judge import classify_by_phrases
from dsh_restart_task.decisions import (
    DroppedStreamDecision,
    EarlyStopDecision,
    IdleDecision,
    LetBe,
    LoopDecision,
    ReplyDecision,
    RequestDecision,
    SilenceDecision,
    TextCallDecision,
    ToolLoopDecision,
)
from dsh_restart_task.events import (
    FinalReply,
    Idle,
    RepeatedSteps,
    ReplySample,
    RequestError,
    ShortReply,
    Silence,
    Stopping,
)
from dsh_restart_task.failures import Failure, Verdict
from dsh_restart_task.identity import HOOK_NAMESPACE
from dsh_restart_task.policy.vetoes import PAUSED, veto_continuation, veto_going_on, veto_retry
from dsh_restart_task.records import Record
from dsh_restart_task.settings import Settings
from dsh_restart_task.worker import builtin_hooks

log = logging.getLogger(__name__)


class Hooks:
    def __init__(self) -> None:
        self._manager = pluggy.PluginManager(HOOK_NAMESPACE)
        self._manager.add_hookspecs(hookspecs)
        self._hook = self._manager.hook
        #: The names of the installed extensions that loaded.
        self.extensions: list[str] = []
        #: A sentence on each that did not.
        self.warnings: list[str] = []
        self.add(builtin_hooks, "built-in")
        for entry in entry_points(group=HOOK_NAMESPACE):
            try:
                self.add(entry.load(), entry.name)
                self.extensions.append(entry.name)
            except Exception as error:
                self.warnings.append(f"skipped the extension {entry.name}, which did not load: {error!r}")

    def add(self, plugin: object, name: str) -> None:
        """Register `plugin`, such that a hook of its that raises or answers nonsense is skipped."""
        guarded = ModuleType(name)
        for attribute in dir(plugin):
            if (options := self._manager.parse_hookimpl_opts(plugin, attribute)) is None:
                continue
            hook = options.get("specname") or attribute
            # A wrapper that raises would take the answer of every other plugin with it.
            if options.get("wrapper") or options.get("hookwrapper"):
                raise pluggy.PluginValidationError(plugin, f"{hook} cannot be a wrapper")
            setattr(guarded, attribute, _guarded(getattr(plugin, attribute), name, hook))
        try:
            self._manager.register(guarded, name)
            self._manager.check_pending()
        except pluggy.PluginValidationError:
            self._manager.unregister(name=name)
            raise

    def judge(self, failure: Failure, settings: Settings) -> Verdict:
        by_user = classify_by_phrases(failure, retry=settings.retry_patterns, give_up=settings.give_up_patterns)
        return by_user or self._hook.classify_failure(failure=failure, settings=settings)

    def judge_ending(self, idle: Idle, settings: Settings) -> Verdict | None:
        return self.judge(idle.ending.failure, settings) if idle.ending and idle.ending.failure else None

    def decide_retry(self, error: RequestError, verdict: Verdict, settings: Settings) -> RequestDecision:
        return veto_retry(settings) or self._hook.agent_request_error(error=error, verdict=verdict, settings=settings)

    def decide_short_reply(self, reply: ShortReply, settings: Settings) -> ReplyDecision:
        return veto_going_on(settings) or self._hook.llm_stream(reply=reply, settings=settings)

    def decide_reply_sample(self, sample: ReplySample, settings: Settings) -> LoopDecision:
        return _veto_rescue(settings) or self._hook.llm_stream_repeats(sample=sample, settings=settings)

    def decide_silence(self, silence: Silence, settings: Settings) -> SilenceDecision:
        return _veto_rescue(settings) or self._hook.llm_stream_silent(silence=silence, settings=settings)

    def decide_text_call(self, reply: FinalReply, settings: Settings) -> TextCallDecision:
        return _veto_rescue(settings) or self._hook.llm_stream_markup(reply=reply, settings=settings)

    def decide_dropped_stream(self, reply: FinalReply, settings: Settings) -> DroppedStreamDecision:
        return _veto_rescue(settings) or self._hook.llm_stream_unfinished(reply=reply, settings=settings)

    def decide_repeated_steps(self, repeated: RepeatedSteps, settings: Settings) -> ToolLoopDecision:
        return _veto_rescue(settings) or self._hook.agent_pre_step(repeated=repeated, settings=settings)

    def decide_stopping(self, stopping: Stopping, settings: Settings) -> EarlyStopDecision:
        return _veto_rescue(settings) or self._hook.agent_turn_stopping(stopping=stopping, settings=settings)

    def decide_idle(self, idle: Idle, verdict: Verdict | None, settings: Settings) -> IdleDecision:
        return veto_continuation(idle, settings) or self._hook.agent_idle(idle=idle, verdict=verdict, settings=settings)

    def announce(self, record: Record, settings: Settings) -> None:
        self._hook.recorded(record=record, settings=settings)


def _veto_rescue(settings: Settings) -> LetBe | None:
    return LetBe(reason=PAUSED) if settings.paused else None


def _guarded(function: Callable[..., Any], plugin: str, hook: str) -> Callable[..., Any]:
    answers = get_type_hints(getattr(hookspecs, hook))["return"] if hasattr(hookspecs, hook) else NoneType
    reported = False

    @wraps(function)  # pluggy reads the arguments and the options from what is wrapped.
    def guarded(*arguments: object) -> object:
        nonlocal reported
        try:
            answer = function(*arguments)
            if answers is not NoneType and not isinstance(answer, answers):
                raise TypeError(f"it answered with a {type(answer).__name__}")
        except Exception as error:
            if not reported:
                log.warning("skipped %s of the extension %s: %r", hook, plugin, error)
            reported = True
            return None
        return answer

    return guarded
