"""The journal's bounds, its format, and what it does when the file is shared, locked or damaged."""

import asyncio
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from dsh_restart_task.failures import FailureClass
from dsh_restart_task.records import Outcome, Record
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


def test_a_file_in_format_1_opens_whole(tmp_path):
    journal = Journal(Path(shutil.copy(Path(__file__).parents[1] / "data" / "journal.v1.sqlite", tmp_path)))
    (stored,) = journal.recent(5)
    assert (stored.outcome, stored.failure_class, stored.reset_at) == (
        Outcome.WAITING_FOR_RESET,
        FailureClass.LIMIT,
        90,
    )
    assert journal.memory(now=0) == Memory(10, frozenset({("s", 2)}), (25,))


def test_a_newer_format_is_neither_read_nor_replaced(path):
    Journal(path).add(record())
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 2")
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

    with closing(sqlite3.connect(path)) as other_host:
        other_host.execute("BEGIN EXCLUSIVE")
        assert asyncio.run(use()) == (Memory(first_run_at=0), {})
    assert caplog.text.count("database is locked") == 1
