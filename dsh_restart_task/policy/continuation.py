"""Tier 3: whether to open a new turn after a broken one. Every occasion is decided here."""

from dsh_restart_task.decisions import Continue, Leave
from dsh_restart_task.events import Idle, Mode, Occasion, Trigger
from dsh_restart_task.failures import FailureClass, Verdict
from dsh_restart_task.policy import instructions, retry
from dsh_restart_task.policy.breaks import Break, break_of, describe
from dsh_restart_task.settings import Settings
from dsh_restart_task.text import Text

NOTHING = Text("There is nothing to continue.", "没有需要继续的任务。")
NOT_OURS = Text("The program or agent that started this session has the error.", "错误已交给启动该会话的程序或代理。")
NOT_CHOSEN = Text("The settings do not continue this kind of ending.", "当前设置不会自动继续这类中断。")
FAILED_AGAIN = Text("The continuation failed too, before any output.", "自动继续后再次失败，且没有任何输出。")
CAPPED = Text("{count} automatic turns in a row did not finish the task.", "连续 {count} 轮自动继续都没能完成任务。")
SUBAGENTS = Text("A restart interrupted a subagent.", "重启中断了一个子代理。")
TRANSIENT = (FailureClass.OUTAGE, FailureClass.GLITCH, FailureClass.LIMIT)


def decide_continuation(idle: Idle, verdict: Verdict | None, settings: Settings) -> Continue | Leave:
    """For a session that `veto_continuation` has let through."""
    broken = break_of(idle.ending)
    if broken is None and not idle.interrupted_subagents:
        return Leave(reason=NOTHING)

    reason = describe(broken, verdict) if broken else SUBAGENTS
    instruction = _instruction(idle, broken, reason, settings)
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
        delay_s=max(delay_s, _limit_left_s(idle, verdict)),
    )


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
        return Leave(reason=NOT_OURS, gives_up=gives_up)
    if reason := _why_not_wait_for_limit(idle, verdict, settings):
        return Leave(reason=reason, gives_up=gives_up)
    if not _is_chosen(idle, broken, settings):
        failed_again = settings.live_watch and session.is_second_chance
        return Leave(reason=FAILED_AGAIN if failed_again else NOT_CHOSEN, gives_up=gives_up)
    # A parent completes each turn in which it revives a subagent, even one that keeps taking DSH down.
    in_a_row = session.streak if broken else session.resumes
    if 0 < settings.max_consecutive <= in_a_row:
        return Leave(reason=CAPPED.format(count=in_a_row), gives_up=True)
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
    left_s = _limit_left_s(idle, verdict)
    if left_s > retry.longest_reset_s(idle.session, settings):
        return retry.TOO_LATE
    # Tier 1 has had its share of long waits, and a new turn would get round that.
    is_declined = idle.occasion is Occasion.ENDED and retry.is_on(settings) and left_s >= retry.LONG_WAIT_S
    return retry.SPENT if is_declined else None


def _limit_left_s(idle: Idle, verdict: Verdict | None) -> float:
    failure = idle.ending.failure if idle.ending else None
    lifts_at = verdict.lifts_at(failure) if verdict and failure else None
    return 0 if lifts_at is None else max(0, lifts_at + retry.LIMIT_MARGIN_S - idle.now)


def _instruction(idle: Idle, broken: Break | None, reason: Text, settings: Settings) -> str:
    session = idle.session
    subagents = ", ".join(idle.interrupted_subagents)
    about_subagents = [instructions.REVIVE_SUBAGENTS.format(subagents=subagents)] if subagents else []
    if broken is None:
        return instructions.compose(session, about_subagents)
    if settings.continue_text.strip():
        tool = ", ".join(call.name for call in idle.unknown_calls)
        own = instructions.fill_in(
            settings.continue_text, reason=instructions.in_language_of(session, reason), tool=tool
        )
        return "\n".join([own, *(instructions.in_language_of(session, part) for part in about_subagents)])

    if broken is Break.STOPPED:
        opening = instructions.AFTER_STOP
    elif broken is Break.OUTPUT_LIMIT and idle.tail:
        opening = instructions.GO_ON.format(tail=idle.tail)
    else:
        opening = instructions.AFTER_BREAK.format(reason=reason)
    about_tools = [instructions.CHECK_CALL.format(tool=call.name, id=call.id) for call in idle.unknown_calls]
    return instructions.compose(session, [opening, *about_tools, *about_subagents])
