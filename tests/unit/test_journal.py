"""The journal's bounds, its format, and what it does when the file is shared, locked or damaged."""

import asyncio
import shutil
import sqlite3
import stat
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from dsh_restart_task.failures import FailureClass
from dsh_restart_task.records import Delivery, Outcome, Record
from dsh_restart_task.storage import journal as journal_module
from dsh_restart_task.storage.journal import Journal, JournalError, Memory
from dsh_restart_task.text import Text
from dsh_restart_task.worker.async_journal import AsyncJournal

WRITER = """
import sys, pathlib
from tests.unit.test_journal import Journal, record
for at in range(15):
    Journal(pathlib.Path(sys.argv[1]), timeout_s=60).add(record(at))
"""


def record(at=1.0, session_id="s"):
    return Record(at=at, outcome=Outcome.GAVE_UP, session_id=session_id, reason=Text("Why.", "原因。"))


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "restart-task" / "journal.sqlite"


def test_reading_creates_nothing(path):
    assert (Journal(path).recent(5), Journal(path).totals(), Journal(path).memory(now=7)) == ([], {}, Memory(7))
    assert not path.parent.exists()


def test_old_records_are_dropped_but_still_counted(path, monkeypatch):
    monkeypatch.setattr(journal_module, "MAX_RECORDS", 3)
    monkeypatch.setattr(journal_module, "MAX_SETTLED", 2)
    journal = Journal(path)
    for at in range(10):
        journal.add(record(at))
        journal.settle("s", at, at)
    assert [kept.at for kept in journal.recent(100)] == [9, 8, 7]
    assert journal.totals() == {Outcome.GAVE_UP: 10}
    assert journal.memory(now=99) == Memory(0, frozenset({("s", 8), ("s", 9)}))


def test_several_processes_create_and_write_it_at_once(path):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, path]) for _ in range(4)]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert Journal(path).totals() == {Outcome.GAVE_UP: 60}


def test_a_file_in_format_1_is_read_untouched_and_migrates_whole_at_the_first_write(tmp_path):
    released = Path(__file__).parents[1] / "data" / "journal.v1.sqlite"
    journal = Journal(Path(shutil.copy(released, tmp_path)))
    stored = Record(
        at=30,
        outcome=Outcome.WAITING_FOR_RESET,
        session_id="s",
        turn=2,
        reason=Text("Why.", "原因。"),
        failure_class=FailureClass.LIMIT,
        code="RATE_LIMIT",
        status=429,
        reset_at=90,
    )
    whole = [stored], {Outcome.WAITING_FOR_RESET: 1}, Memory(10, frozenset({("s", 2)}), (25,))

    assert (journal.recent(), journal.totals(), journal.memory(now=0)) == whole
    assert (journal.last_delivery(), journal.path.read_bytes()) == (None, released.read_bytes())

    delivery = Delivery(at=1, is_delivered=True, result=stored.reason)
    journal.set_last_delivery(delivery)
    assert (journal.recent(), journal.totals(), journal.memory(now=0)) == whole
    assert journal.last_delivery() == delivery


def test_a_new_journal_is_the_owners_alone(path):
    Journal(path).add(record())
    assert (mode(path.parent), mode(path)) == (0o700, 0o600)


def test_the_worker_closes_what_an_earlier_release_left_open_but_nothing_behind_a_link(path, tmp_path):
    Journal(path).add(record())
    script, outside = path.parent / "bundle" / "script", tmp_path / "outside" / "file"
    for file in (script, outside):
        file.parent.mkdir()
        file.touch()
    (path.parent / "link").symlink_to(outside.parent)
    for each, open_mode in ((path.parent, 0o755), (path, 0o644), (script, 0o755), (outside, 0o644)):
        each.chmod(open_mode)

    asyncio.run(AsyncJournal(path).after_writes("s"))

    assert list(map(mode, (path.parent, path, script.parent, script, outside))) == [0o700, 0o600, 0o700, 0o700, 0o644]


def test_a_damaged_file_is_put_aside_and_what_broke_before_is_in_doubt(path):
    path.parent.mkdir()
    path.write_bytes(b"not a database" * 100)
    journal, before = AsyncJournal(path), time.time()
    journal.recorded(record())

    assert asyncio.run(journal.after_writes("s")) == [record()]
    assert Journal(path).memory(now=0).first_run_at >= before
    assert mode(path.with_suffix(".damaged")) == 0o600


def test_a_newer_format_is_neither_read_nor_replaced(path):
    Journal(path).add(record())
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA user_version = {journal_module.FORMAT + 1}")
    before = path.read_bytes()
    with pytest.raises(JournalError, match="newer release"):
        Journal(path).recent(1)

    async def write():
        journal = AsyncJournal(path)
        journal.recorded(record())
        return await journal.recent(1)

    assert (asyncio.run(write()), path.read_bytes()) == ([], before)


def test_while_the_file_is_locked_the_worker_goes_on_and_says_so_once(path, caplog):
    Journal(path).create(first_run_at=5)

    async def use():
        journal = AsyncJournal(path)
        journal.recorded(record())
        return await journal.memory(), await journal.totals()

    with closing(sqlite3.connect(path)) as other_process:
        other_process.execute("BEGIN EXCLUSIVE")
        memory, totals = asyncio.run(use())
    assert (memory.is_known, memory.first_run_at > 5, totals) == (False, True, {})
    assert caplog.text.count("database is locked") == 1
