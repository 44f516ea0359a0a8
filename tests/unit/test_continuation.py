"""Tier 3, as tables of cases: what is continued, when, and with what words."""

from dataclasses import replace

import pytest

from dsh_restart_task.classify.judge import classify
from dsh_restart_task.decisions import Continue
from dsh_restart_task.events import Ending, Goal, Idle, Mode, Occasion, Session, ToolCall, Trigger
from dsh_restart_task.failures import STALL_CODE, TEXT_CALL_CODE, TOOL_LOOP_CODE, Failure
from dsh_restart_task.policy import continuation, retry, vetoes
from dsh_restart_task.policy.breaks import SIGN_OUT_HOOK, Break
from dsh_restart_task.policy.progress import credit_progress
from dsh_restart_task.settings import Settings
from dsh_restart_task.worker.hooks import Hooks
from tests.unit.samples import BAD_KEY, GLITCH, OUTAGE, limit

HOOKS = Hooks()
ENDED, OPENED, BOOT, BY_HAND = Occasion.ENDED, Occasion.OPENED, Occasion.BOOT, Occasion.BY_HAND


def ending(kind, **details):
    return Ending(turn=1, at=0, kind=kind, **details)


def failed(failure):
    return ending("error", failure=Failure(code=failure, message="", at=0) if isinstance(failure, str) else failure)


COMPLETED, CRASHED, CUT = ending("completed"), ending("interrupted"), ending("max-tokens")
STOPPED = ending("aborted", aborted_by="user")
CANCELLED = ending("aborted", aborted_by="hook", hook="watchdog")
SIGNED_OUT = ending("aborted", aborted_by="hook", hook=SIGN_OUT_HOOK)
DROPPED = failed(GLITCH)
AUTO = {"auto_continue": True}
SECOND_CHANCE = {"trigger": Trigger.FAILURE, "streak": 1}


def idle_of(occasion, ending, **facts):
    """Each fact goes to the session, or else to the event."""
    own = {name: value for name, value in facts.items() if name in Session.__dataclass_fields__}
    rest = {name: value for name, value in facts.items() if name not in own}
    return credit_progress(Idle(session=Session(id="s", **own), occasion=occasion, ending=ending, **rest))


def decide(occasion, ending, settings=None, **facts):
    idle, settings = idle_of(occasion, ending, **facts), Settings(**settings or {})
    return HOOKS.decide_idle(idle, HOOKS.judge_ending(idle, settings), settings)


@pytest.mark.parametrize(
    ("occasion", "ending", "settings", "facts", "trigger"),
    [
        (ENDED, DROPPED, {}, {}, Trigger.FAILURE),
        (ENDED, DROPPED, {}, {"mode": Mode.HEADLESS, "is_scripted": True}, Trigger.FAILURE),
        (ENDED, DROPPED, {}, {**SECOND_CHANCE, "has_output": True}, Trigger.FAILURE),
        (ENDED, DROPPED, AUTO, SECOND_CHANCE, Trigger.FAILURE),
        (ENDED, DROPPED, {"max_consecutive": 0}, {"streak": 99}, Trigger.FAILURE),
        (ENDED, CANCELLED, AUTO, {}, Trigger.FAILURE),
        (OPENED, CRASHED, AUTO, {}, Trigger.RESUME),
        (BOOT, CRASHED, {}, {"streak": 2}, Trigger.RESUME),
        (BOOT, CRASHED, {"target_session_id": " s "}, {}, Trigger.RESUME),
        (BOOT, ending("aborted", aborted_by="disposed"), {}, {}, Trigger.RESUME),
        (BOOT, DROPPED, {}, {}, Trigger.RESUME),
        (BOOT, COMPLETED, {}, {"interrupted_subagents": ("child",)}, Trigger.RESUME),
        (BY_HAND, STOPPED, {"paused": True}, {"streak": 9, "is_settled": True}, Trigger.BY_HAND),
        (BY_HAND, failed(BAD_KEY), {}, {"paid_attempts": 99}, Trigger.BY_HAND),
        (BY_HAND, failed(TOOL_LOOP_CODE), {}, {}, Trigger.BY_HAND),
        (BY_HAND, failed(STALL_CODE), {}, {}, Trigger.BY_HAND),
        (BY_HAND, COMPLETED, {}, {"open_todos": 1}, Trigger.BY_HAND),
        (BY_HAND, COMPLETED, {}, {"passed_over": CRASHED}, Trigger.BY_HAND),
    ],
)
def test_what_is_continued(occasion, ending, settings, facts, trigger):
    assert decide(occasion, ending, settings, **facts).trigger is trigger


@pytest.mark.parametrize(
    ("occasion", "ending", "settings", "facts", "reason"),
    [
        (BY_HAND, None, {}, {}, continuation.NOTHING),
        (BY_HAND, COMPLETED, {}, {}, continuation.NOTHING),
        (BY_HAND, DROPPED, {}, {"is_running": True}, vetoes.RUNNING),
        (BY_HAND, DROPPED, {}, {"is_archived": True}, vetoes.ARCHIVED),
        (OPENED, COMPLETED, AUTO, {"open_todos": 1}, continuation.NOTHING),
        (BOOT, COMPLETED, AUTO, {"passed_over": CRASHED}, continuation.NOTHING),
        (OPENED, CRASHED, {}, {}, continuation.NOT_CHOSEN),
        (OPENED, CRASHED, AUTO, {"is_subagent": True}, continuation.NOT_OURS),
        (ENDED, DROPPED, {}, {"is_subagent": True}, continuation.NOT_OURS),
        (ENDED, CANCELLED, {}, {}, continuation.NOT_CHOSEN),
        (ENDED, CANCELLED, {**AUTO, "on_aborted": False}, {}, continuation.NOT_CHOSEN),
        (ENDED, SIGNED_OUT, AUTO, {}, Break.SIGNED_OUT.value),
        (BOOT, STOPPED, AUTO, {"interrupted_subagents": ("child",)}, Break.STOPPED.value),
        (BOOT, CRASHED, {"paused": True}, {}, vetoes.PAUSED),
        (BOOT, CRASHED, {}, {"is_settled": True}, vetoes.SETTLED),
        (BOOT, CRASHED, {"resume_on_boot": False}, {}, continuation.NOT_CHOSEN),
        (BOOT, CRASHED, {"target_session_id": "other"}, {}, continuation.NOT_CHOSEN),
        (BOOT, CRASHED, {}, {"is_scripted": True}, continuation.NOT_OURS),
        (BOOT, CUT, {}, {}, Break.OUTPUT_LIMIT.value),
        (BOOT, DROPPED, {}, {"paid_attempts": 10}, retry.PAID_OUT),
        (BOOT, failed(TOOL_LOOP_CODE), AUTO, {}, classify(failed(TOOL_LOOP_CODE).failure).reason),
    ],
)
def test_what_is_left_without_a_word(occasion, ending, settings, facts, reason):
    decision = decide(occasion, ending, settings, **facts)
    assert (decision.reason, decision.gives_up) == (reason, False)


@pytest.mark.parametrize(
    ("occasion", "ending", "settings", "facts", "reason"),
    [
        (ENDED, failed(BAD_KEY), AUTO, {}, None),
        (ENDED, failed(TOOL_LOOP_CODE), AUTO, {}, None),
        (ENDED, failed(TEXT_CALL_CODE), AUTO, {}, None),
        (ENDED, failed(STALL_CODE), AUTO, {}, None),
        (ENDED, failed(OUTAGE), {}, {"mode": Mode.SDK}, None),
        (ENDED, CUT, AUTO, {}, Break.OUTPUT_LIMIT.value),
        (ENDED, DROPPED, {}, SECOND_CHANCE, continuation.FAILED_AGAIN),
        (ENDED, DROPPED, {"live_watch": False}, {}, continuation.NOT_CHOSEN),
        (ENDED, DROPPED, AUTO, {"paid_attempts": 10}, retry.PAID_OUT),
        (ENDED, failed(limit(600)), {}, {}, retry.SPENT),
        (ENDED, failed(limit(7 * 3600)), {}, {}, retry.TOO_LATE),
        (BOOT, CRASHED, {}, {"streak": 3}, continuation.CAPPED.format(count=3)),
        (BOOT, COMPLETED, {}, {"streak": 3, "interrupted_subagents": ("child",)}, continuation.CAPPED.format(count=3)),
    ],
)
def test_what_is_given_up(occasion, ending, settings, facts, reason):
    """No `reason` stands for the failure's own."""
    decision = decide(occasion, ending, settings, **facts)
    assert (decision.reason, decision.gives_up) == (reason or classify(ending.failure).reason, True)


@pytest.mark.parametrize(
    ("ending", "facts", "has_advanced"),
    [
        (CRASHED, {"completed_steps": 9, "working_since": -599}, False),
        (CRASHED, {"completed_steps": 10}, True),
        (CRASHED, {"working_since": -600}, True),
        (DROPPED, {"working_since": -6000}, False),
        (DROPPED, {"completed_steps": 1, "working_since": -600}, True),
        (COMPLETED, {"completed_steps": 2, "interrupted_subagents": ("child",)}, False),
        (COMPLETED, {"subagents_advanced": True, "interrupted_subagents": ("child",)}, True),
    ],
)
def test_only_real_progress_lifts_the_cap(ending, facts, has_advanced):
    assert isinstance(decide(BOOT, ending, streak=3, **facts), Continue) == has_advanced


@pytest.mark.parametrize(
    ("occasion", "ending", "settings", "delay_s"),
    [
        (ENDED, DROPPED, {"delay_ms": 1500}, 1.5),
        (BOOT, DROPPED, {"delay_ms": 1500}, 0),
        (ENDED, failed(limit(20)), {}, 20 + retry.LIMIT_MARGIN_S),
        (BOOT, failed(limit(7200)), {}, 7200 + retry.LIMIT_MARGIN_S),
        (BOOT, failed(limit(7200)), {"fallback_models": ("relay/spare",)}, 0),
        (BY_HAND, failed(limit(7200)), {}, 0),
    ],
)
def test_how_long_it_waits(occasion, ending, settings, delay_s):
    assert decide(occasion, ending, settings).delay_s == delay_s


GOAL = Goal(phase="active", is_armed=False, rounds_left=1, was_cut_off=True)


@pytest.mark.parametrize(
    ("goal", "is_armed_again"),
    [
        (GOAL, True),
        (None, False),
        (replace(GOAL, was_cut_off=False), False),
        (replace(GOAL, phase="paused"), False),
        (replace(GOAL, is_armed=True), False),
        (replace(GOAL, rounds_left=0), False),
    ],
)
def test_which_goal_is_armed_again(goal, is_armed_again):
    assert continuation.rearms_goal(idle_of(BOOT, CRASHED, goal=goal)) is is_armed_again


COMMAND = ToolCall("bash", "c1", at=7)
QUESTION = ToolCall("ask_user_question", "c2")
UNAPPROVED = ToolCall("bash", "c3", awaits_approval=True)
OWN_WORDS = {"continue_text": "Onward."}


@pytest.mark.parametrize(
    ("ending", "settings", "facts", "said", "unsaid"),
    [
        (CRASHED, {}, {}, "Carry on", "running"),
        (CRASHED, {}, {"unknown_calls": (COMMAND,)}, "may still be running", "Ask again"),
        (CRASHED, {}, {"unknown_calls": (COMMAND,), "orphans": (41, 42)}, "process ids: 41, 42", "look for its"),
        (CRASHED, {}, {"unknown_calls": (QUESTION,)}, "(c2) got no answer. Ask again", "Carry on"),
        (CRASHED, {}, {"unknown_calls": (ToolCall("exit_plan_mode", "c"),)}, "Ask again", "may have run"),
        (CRASHED, {}, {"unknown_calls": (UNAPPROVED,)}, "was not approved, and did not run", "Carry on"),
        (CRASHED, {}, {"unknown_calls": (COMMAND, QUESTION)}, "(c1) is unknown", "(c2) is unknown"),
        (CRASHED, {}, {"unknown_calls": (QUESTION,), "prompt": "请修复"}, "重新提问", "继续任务"),
        (CRASHED, OWN_WORDS, {"unknown_calls": (QUESTION,)}, "Ask again", "The last turn"),
        (STOPPED, {}, {"unknown_calls": (COMMAND,)}, "(c1) is unknown", "may still be running"),
        (failed(TOOL_LOOP_CODE), {}, {}, "try another way", "is lost"),
        (COMPLETED, OWN_WORDS, {"open_todos": 2}, "todo list", "did not finish"),
        (COMPLETED, {}, {"open_todos": 2, "interrupted_subagents": ("child",)}, "child", "todo list"),
    ],
)
def test_what_the_model_is_told(ending, settings, facts, said, unsaid):
    instruction = decide(BY_HAND, ending, settings, **facts).instruction
    assert said in instruction
    assert unsaid not in instruction


@pytest.mark.parametrize(
    ("ending", "calls", "at"),
    [(CRASHED, (QUESTION, COMMAND), 7), (CRASHED, (QUESTION, UNAPPROVED), None), (STOPPED, (COMMAND,), None)],
)
def test_which_call_may_have_outlived_dsh(ending, calls, at):
    assert continuation.cut_off_command_at(idle_of(BOOT, ending, unknown_calls=calls)) == at


@pytest.mark.parametrize(
    ("occasion", "mode", "wait_s"),
    [(BOOT, Mode.INTERACTIVE, 600), (BY_HAND, Mode.INTERACTIVE, 0), (BY_HAND, Mode.HEADLESS, 30)],
)
def test_how_long_such_a_command_is_waited_for(occasion, mode, wait_s):
    assert continuation.command_wait_s(idle_of(occasion, CRASHED, mode=mode), Settings(script_wait_ms=30_000)) == wait_s
