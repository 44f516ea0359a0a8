"""Budgets count standing still: what counts as a task getting somewhere."""

from dataclasses import replace

from dsh_restart_task.events import Ending, Idle, Session
from dsh_restart_task.policy.breaks import Break, break_of

#: A completed turn proves nothing, since a goal completes one between any two crashes.
PROGRESS_STEPS = 10
PROGRESS_S = 10 * 60


def has_advanced(session: Session, ending: Ending | None) -> bool:
    if session.completed_steps >= PROGRESS_STEPS:
        return True
    if ending is None or session.working_since is None:
        return False
    # Staying up shows that the task is not what takes DSH down. Waiting for a provider in vain shows nothing.
    time_counts = session.completed_steps > 0 or break_of(ending) is Break.INTERRUPTED
    return time_counts and ending.at - session.working_since >= PROGRESS_S


def credit_progress(idle: Idle) -> Idle:
    """The log counts every automatic turn, and this starts the count again where that is earned."""
    if idle.subagents_advanced or has_advanced(idle.session, idle.ending):
        return replace(idle, session=replace(idle.session, streak=0))
    return idle
