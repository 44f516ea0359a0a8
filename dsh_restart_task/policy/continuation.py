"""Tier 3: whether to open a new turn after a broken one. Every occasion is decided here."""

from dsh_restart_task.decisions import Continue, Leave
from dsh_restart_task.events import Idle, Mode, Occasion, Trigger
from dsh_restart_task.failures import STALL_CODE, FailureClass, Verdict
from dsh_restart_task.policy import retry
from dsh_restart_task.policy.breaks import Break, break_of, describe
from dsh_restart_task.policy.new_turn_message import waits_for_human, write_message
from dsh_restart_task.settings import Settings
from dsh_restart_task.text import Text

NOTHING = Text("There is nothing to continue.", "没有需要继续的任务。")
NOT_OURS = Text(
    "A script or another agent started this session, so it is not continued from here.",
    "该会话由脚本或另一个代理启动，因此不会在这里自动继续。",
)
NOT_CHOSEN = Text("The settings do not continue this kind of ending.", "当前设置不会自动继续这类中断。")
FAILED_AGAIN = Text("The continuation failed too, before any output.", "自动继续后再次失败，且没有任何输出。")
CAPPED = Text("{count} automatic turns in a row did not finish the task.", "连续 {count} 轮自动继续都没能完成任务。")
SUBAGENTS = Text("A restart interrupted a subagent.", "重启中断了一个子代理。")
OPEN_TODOS = Text("The todo list has open items.", "待办列表中还有未完成的事项。")
COMMAND_RUNNING = Text("A command from before the restart is still running.", "重启前启动的命令仍在运行。")
TRANSIENT = (FailureClass.OUTAGE, FailureClass.GLITCH, FailureClass.LIMIT)

#: While one occasion is being dealt with, a later one takes its place if it is listed here, and is dropped if not.
PREEMPTS: dict[Occasion, tuple[Occasion, ...]] = {
    Occasion.BY_HAND: (Occasion.ENDED, Occasion.OPENED, Occasion.BOOT),
    Occasion.BOOT: (Occasion.ENDED, Occasion.OPENED),
    Occasion.OPENED: (),
    Occasion.ENDED: (),
}
#: The longest wait for a command that has outlived DSH. It may be a server, which never ends.
COMMAND_WAIT_S = 10 * 60


def decide_continuation(idle: Idle, verdict: Verdict | None, settings: Settings) -> Continue | Leave:
    """For a session that `veto_continuation` has let through."""
    broken = break_of(idle.ending)
    if broken is None and idle.occasion is Occasion.BY_HAND:
        broken = break_of(idle.passed_over)
    if broken:
        reason = describe(broken, verdict)
    elif idle.interrupted_subagents:
        reason = SUBAGENTS
    elif idle.open_todos and idle.occasion is Occasion.BY_HAND:
        reason = OPEN_TODOS
    else:
        return Leave(reason=NOTHING)

    instruction = write_message(idle, broken, reason, settings)
    if idle.occasion is Occasion.BY_HAND:
        return Continue(reason=reason, instruction=instruction, trigger=Trigger.BY_HAND)
    if refusal := _refusal(idle, broken, verdict, settings):
        return refusal

    is_resume = idle.occasion is Occasion.BOOT or broken is Break.INTERRUPTED
    delay_s = 0 if idle.occasion is Occasion.BOOT else settings.delay_ms / 1000
    return Continue(
        reason=reason,
        instruction=instruction,
        trigger=Trigger.RESUME if is_resume else Trigger.FAILURE,
        delay_s=max(delay_s, limit_left_s(idle, verdict, settings)),
    )


def rearms_goal(idle: Idle) -> bool:
    """A continuation takes up the goal that its own break disarmed, and no other."""
    goal = idle.goal
    return bool(goal and goal.was_cut_off and goal.phase == "active" and not goal.is_armed and goal.rounds_left > 0)


def cut_off_command_at(idle: Idle) -> float | None:
    """When the first call began that DSH went down over, and whose process may have outlived it."""
    if break_of(idle.ending) is not Break.INTERRUPTED:
        return None
    return min((call.at for call in idle.unknown_calls if not waits_for_human(call)), default=None)


def command_wait_s(idle: Idle, settings: Settings) -> float:
    """How long to wait for that process. Continue in the page is the way out of this wait, so it has none."""
    if idle.session.mode is Mode.INTERACTIVE:
        return 0 if idle.occasion is Occasion.BY_HAND else COMMAND_WAIT_S
    return min(COMMAND_WAIT_S, settings.script_wait_ms / 1000)


def limit_left_s(idle: Idle, verdict: Verdict | None, settings: Settings) -> float:
    # Tier 1 goes to a spare model, or does the waiting itself.
    if settings.fallback_models and idle.occasion is not Occasion.ENDED and retry.is_on(settings):
        return 0
    failure = idle.ending.failure if idle.ending else None
    lifts_at = verdict.lifts_at(failure) if verdict and failure else None
    return 0 if lifts_at is None else max(0, lifts_at + retry.LIMIT_MARGIN_S - idle.now)


def _refusal(idle: Idle, broken: Break | None, verdict: Verdict | None, settings: Settings) -> Leave | None:
    """Why nothing is sent unasked, strongest reason first."""
    session = idle.session
    is_live = idle.occasion is Occasion.ENDED
    # Only a fresh failure of a whole task is news. A subagent's goes to its parent.
    gives_up = is_live and not session.is_subagent and broken in (Break.FAILED, Break.OUTPUT_LIMIT)

    if broken is Break.OUTPUT_LIMIT:
        return Leave(reason=broken.value, gives_up=gives_up)
    if broken is Break.FAILED and not (verdict and verdict.failure_class in TRANSIENT):
        return Leave(reason=describe(broken, verdict), gives_up=gives_up)
    if session.is_subagent or session.mode is Mode.SDK or (session.is_scripted and not is_live):
        return Leave(reason=describe(broken, verdict) if broken and gives_up else NOT_OURS, gives_up=gives_up)
    # A stall has already had all the time that DSH alone would give it.
    if gives_up and idle.ending and idle.ending.failure and idle.ending.failure.code == STALL_CODE:
        return Leave(reason=describe(Break.FAILED, verdict), gives_up=True)
    if session.paid_attempts >= retry.MAX_PAID_ATTEMPTS:
        return Leave(reason=retry.PAID_OUT, gives_up=gives_up)
    if reason := _why_not_wait_for_limit(idle, verdict, settings):
        return Leave(reason=reason, gives_up=gives_up)
    if not _is_chosen(idle, broken, settings):
        failed_again = settings.live_watch and session.is_second_chance
        return Leave(reason=FAILED_AGAIN if failed_again else NOT_CHOSEN, gives_up=gives_up)
    if 0 < settings.max_consecutive <= session.streak:
        return Leave(reason=CAPPED.format(count=session.streak), gives_up=True)
    return None


def _is_chosen(idle: Idle, broken: Break | None, settings: Settings) -> bool:
    is_target = settings.target_session_id.strip() in ("", idle.session.id)
    match idle.occasion, broken:
        case Occasion.BOOT, Break.INTERRUPTED | Break.FAILED | None:
            return settings.resume_on_boot and is_target
        case Occasion.ENDED, Break.FAILED:
            is_watched = settings.live_watch and is_target and not idle.session.is_second_chance
            return is_watched or (settings.auto_continue and settings.on_error)
        case Occasion.ENDED, Break.CANCELLED:
            return settings.auto_continue and settings.on_aborted
        case Occasion.OPENED, Break.INTERRUPTED:
            return settings.auto_continue and settings.on_interrupted
    return False


def _why_not_wait_for_limit(idle: Idle, verdict: Verdict | None, settings: Settings) -> Text | None:
    left_s = limit_left_s(idle, verdict, settings)
    if left_s > retry.longest_reset_s(idle.session, settings):
        return retry.TOO_LATE
    # Tier 1 has had its share of long waits, and a new turn would get round that.
    is_declined = idle.occasion is Occasion.ENDED and retry.is_on(settings) and left_s >= retry.LONG_WAIT_S
    return retry.SPENT if is_declined else None
