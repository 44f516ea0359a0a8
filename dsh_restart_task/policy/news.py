"""Which records are news to someone who has been told of the earlier ones."""

from collections.abc import Iterable, Sequence

from dsh_restart_task.records import Outcome, Record

#: These happen to a model, and so to every session that uses it.
SHARED = (Outcome.STILL_WAITING, Outcome.WAITING_FOR_RESET, Outcome.SWITCHED)
#: After one of these, a session is expected to finish before long.
GOING_ON = (Outcome.STILL_WAITING, Outcome.RECOVERED, Outcome.SWITCHED, Outcome.SWITCHED_BACK)
#: A process that is killed never records that its wait is over, so an older record hides nothing.
SAME_TROUBLE_S = 2 * 3600
#: Each session is told a slightly different time for one limit.
SAME_RESET_S = 60
#: A turn that completes this long after a session's last record belongs to another task.
SAME_TASK_S = 24 * 3600


def awaits_finish(records: Sequence[Record], now: float) -> bool:
    """Whether the user has been told of this task, and so should hear that it has finished. Newest first."""
    return any(record.is_notable for record in records) and now - records[0].at < SAME_TASK_S


def is_repeat(record: Record, journal: Iterable[Record]) -> bool:
    """Whether an earlier record has told of the same outage, limit or spare. `journal` runs from the newest."""
    if record.outcome not in SHARED:
        return False
    moved_on: set[str] = set()
    for earlier in journal:
        if (earlier.at, earlier.session_id) >= (record.at, record.session_id):
            continue
        if (earlier.outcome, earlier.model, earlier.has_address) == (record.outcome, record.model, record.has_address):
            is_current = earlier.session_id not in moved_on and record.at - earlier.at < SAME_TROUBLE_S
            if _is_same_limit(earlier, record) or (is_current and not _has_lifted(earlier, record.at)):
                return True
        # Whatever a session records next ends its wait, but a spare stands in until the switch back.
        if record.outcome is not Outcome.SWITCHED or earlier.outcome is Outcome.SWITCHED_BACK:
            moved_on.add(earlier.session_id)
    return False


def has_company(finish: Record, journal: Sequence[Record]) -> bool:
    """Whether another session that shared this one's outage, limit or spare is still at work. Newest first."""
    recent = [record for record in journal if finish.at - record.at < SAME_TASK_S]
    latest = {record.session_id: record.outcome for record in reversed(recent)}
    troubles = [(record.session_id, (record.outcome, record.model)) for record in recent if record.outcome in SHARED]
    own = {trouble for session_id, trouble in troubles if session_id == finish.session_id}
    others = {session_id for session_id, trouble in troubles if trouble in own} - {finish.session_id}
    return any(latest[session_id] in GOING_ON for session_id in others)


def _is_same_limit(one: Record, other: Record) -> bool:
    return one.reset_at is not None and other.reset_at is not None and abs(one.reset_at - other.reset_at) < SAME_RESET_S


def _has_lifted(record: Record, at: float) -> bool:
    return record.reset_at is not None and record.reset_at <= at
