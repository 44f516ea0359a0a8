"""`log`: the journal."""

from dsh_restart_task.cli.terminal import SESSION_ID_WIDTH, Cell, Problem, local_time, print_json, print_table, say
from dsh_restart_task.protocol.wire import encode
from dsh_restart_task.records import Outcome, Record
from dsh_restart_task.storage.home import DshHome
from dsh_restart_task.storage.journal import DamagedJournalError, Journal, JournalError

STYLES = {Outcome.GAVE_UP: "red", Outcome.UNREADABLE: "red", Outcome.LEFT: "", Outcome.WAITING_FOR_RESET: "yellow"}


def run(limit: int, session_id: str | None, *, as_json: bool) -> bool:
    journal = Journal(DshHome.find().journal)
    try:
        records, totals = journal.recent(limit, session_id), journal.totals()
    except DamagedJournalError as error:
        raise Problem(f"{error}. Delete the file, and the plugin starts a new one.") from error
    except JournalError as error:
        raise Problem(str(error)) from error

    if as_json:
        entries = [{**encode(record), "reason": record.reason.en} for record in records]
        print_json({"entries": entries, "totals": {outcome.value: count for outcome, count in totals.items()}})
    elif records:
        print_table(map(_row, reversed(records)), ["When, and in which session", "Outcome", "Why"], SESSION_ID_WIDTH)
        say("\nSince the first run: " + ", ".join(f"{count} {outcome.value}" for outcome, count in totals.items()))
    else:
        say(f"Nothing is recorded{f' for the session {session_id}' if session_id else ' yet'} in {journal.path}")
    return True


def _row(record: Record) -> list[Cell]:
    why = record.reason.en
    if record.reset_at is not None:
        why += f" It lifts at {local_time(record.reset_at)}."
    if record.failure_class:
        facts = filter(None, (record.failure_class.value, record.code, record.status))
        why += f" ({', '.join(map(str, facts))})"
    outcome = record.outcome.value, STYLES.get(record.outcome, "green")
    return [f"{local_time(record.at)}\n{record.session_id}", outcome, why]
