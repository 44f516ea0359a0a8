"""`log`: the tasks that needed the plugin, and then the journal."""

import time
from contextlib import suppress

from dsh_restart_task.assets.report_words import TASK_STATES
from dsh_restart_task.cli.profile import Profile
from dsh_restart_task.cli.terminal import (
    SESSION_ID_WIDTH,
    Cell,
    Problem,
    duration,
    local_time,
    print_json,
    print_table,
    say,
)
from dsh_restart_task.policy.report import LEFT_TO_YOU, RESCUES, WAITS, Task, TaskState
from dsh_restart_task.protocol.wire import encode
from dsh_restart_task.records import Delivery, Outcome, Record
from dsh_restart_task.storage.home import DshHome
from dsh_restart_task.storage.journal import DamagedJournalError, Journal, JournalError
from dsh_restart_task.storage.tasks import read_tasks
from dsh_restart_task.text import Text

STATE_STYLES = {TaskState.NEEDS_YOU: "red", TaskState.WAITING: "yellow", TaskState.FINISHED: "green"}
OUTCOME_STYLES = {
    **dict.fromkeys((*RESCUES, Outcome.FINISHED), "green"),
    **dict.fromkeys((*WAITS, Outcome.WAITING_FOR_YOU), "yellow"),
    **dict.fromkeys(LEFT_TO_YOU, "red"),
}


def run(limit: int, session_id: str | None, *, as_json: bool) -> bool:
    home = DshHome.find()
    with suppress(Problem):  # A faulty patch file is for `doctor` to report.
        home = Profile(home, "web").sessions_home()
    journal = Journal(home.journal)
    try:
        records, totals, delivery = journal.recent(session_id=session_id), journal.totals(), journal.last_delivery()
    except DamagedJournalError as error:
        raise Problem(f"{error}. Delete the file, and the plugin starts a new one.") from error
    except JournalError as error:
        raise Problem(str(error)) from error
    tasks, entries = read_tasks(home, records, limit, time.time()), records[:limit]

    if as_json:
        print_json(
            {
                "tasks": list(map(_task_data, tasks)),
                "entries": list(map(_entry_data, entries)),
                "totals": {outcome.value: count for outcome, count in totals.items()},
                "lastDelivery": delivery and {**encode(delivery), "result": delivery.result.en},
            }
        )
    elif entries:
        _print_report(tasks, entries, totals, delivery)
    else:
        say(f"Nothing is recorded{f' for the session {session_id}' if session_id else ' yet'} in {journal.path}")
    return True


def _print_report(
    tasks: list[Task], entries: list[Record], totals: dict[Outcome, int], delivery: Delivery | None
) -> None:
    if tasks:
        # Within each state they run from the oldest, as the entries do.
        rows = [_task_row(task) for state in TaskState for task in reversed(tasks) if task.state is state]
        print_table(rows, ["Task", "State", "What happened"], SESSION_ID_WIDTH)
        say()
    print_table(map(_entry_row, reversed(entries)), ["When, and in which session", "Outcome", "Why"], SESSION_ID_WIDTH)
    say("\nSince the first run: " + ", ".join(f"{count} {outcome.value}" for outcome, count in totals.items()))
    if delivery and not delivery.is_delivered:
        say(f"The last notification, at {local_time(delivery.at)}, did not arrive. {delivery.result.en}")


def _task_row(task: Task) -> list[Cell]:
    parent = task.parent_id and f"A subagent of {task.parent_title or task.parent_id}"
    story = [
        " ".join(filter(None, (_english(task.why), _lifts_at(task.reset_at), _english(task.advice)))),
        *(f"Rescued{f' {each.count} times' if each.count > 1 else ''}: {each.cause.en}" for each in task.rescues),
        f"Waited {duration(round(task.waited_s))}." if task.waited_s >= 1 else "",
    ]
    return [
        _lines(task.title, parent, task.folder, task.session_id),
        (_lines(TASK_STATES[task.state].en, local_time(task.at)), STATE_STYLES.get(task.state, "")),
        _lines(*story),
    ]


def _entry_row(record: Record) -> list[Cell]:
    facts = (record.failure_class and record.failure_class.value, record.code, record.status)
    details = ", ".join(str(fact) for fact in facts if fact)
    why = " ".join(filter(None, (record.why.en, _lifts_at(record.reset_at), details and f"({details})")))
    outcome = record.outcome.value, OUTCOME_STYLES.get(record.outcome, "")
    return [_lines(local_time(record.at), record.session_id), outcome, why]


def _task_data(task: Task) -> dict[str, object]:
    rescues = [{"cause": each.cause.en, "count": each.count} for each in task.rescues]
    return {
        **encode(task),
        "why": _english(task.why),
        "advice": _english(task.advice),
        "rescues": rescues,
    }


def _entry_data(record: Record) -> dict[str, object]:
    entry = {**encode(record), "reason": record.why.en, "advice": _english(record.advice)}
    return {name: value for name, value in entry.items() if name not in ("cause", "followsNotice", "hasAddress")}


def _english(text: Text | None) -> str | None:
    return text.en if text else None


def _lifts_at(reset_at: float | None) -> str:
    return "" if reset_at is None else f"It lifts at {local_time(reset_at)}."


def _lines(*lines: str | None) -> str:
    return "\n".join(filter(None, lines))
