"""The journal as the worker uses it: off the event loop, and never a reason for a recovery to fail."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

from dsh_restart_task.hookspecs import hookimpl
from dsh_restart_task.records import Delivery, Outcome, Record
from dsh_restart_task.storage.journal import MAX_RECORDS, DamagedJournalError, Journal, JournalError, Memory
from dsh_restart_task.storage.private import make_private

log = logging.getLogger(__name__)
T = TypeVar("T")

#: While the file stays locked, writes beyond this many are dropped.
MAX_BACKLOG = 500
READ_TIMEOUT_S = 0.3


class AsyncJournal:
    def __init__(self, path: Path) -> None:
        self._writer = Journal(path)
        self._reader = Journal(path, timeout_s=READ_TIMEOUT_S)
        self._thread = ThreadPoolExecutor(1)
        self._backlog: list[Future[None]] = []
        self._has_complained = False
        self._write(lambda: make_private(path.parent))
        if not path.exists():
            self._write(lambda: self._writer.create(time.time()))

    @hookimpl
    def recorded(self, record: Record) -> None:
        self._write(lambda: self._writer.add(record))

    def settle(self, session_id: str, turn: int) -> None:
        self._write(lambda: self._writer.settle(session_id, turn, time.time()))

    def add_start(self) -> None:
        self._write(partial(self._writer.add_start, time.time()))

    async def memory(self) -> Memory:
        now = time.time()
        return await self._read(lambda: self._reader.memory(now), Memory(first_run_at=now, is_known=False))

    async def recent(self, limit: int = MAX_RECORDS, session_id: str | None = None) -> list[Record]:
        return await self._read(lambda: self._reader.recent(limit, session_id), [])

    async def after_writes(self, session_id: str) -> list[Record]:
        """A session's records, newest first, however long the writes so far take to land."""
        if self._backlog:
            await asyncio.wait([asyncio.wrap_future(self._backlog[-1])])
        return await self._read(lambda: self._writer.recent(session_id=session_id), [])

    async def last_delivery(self) -> Delivery | None:
        return await self._read(self._reader.last_delivery, None)

    async def totals(self) -> dict[Outcome, int]:
        return await self._read(self._reader.totals, {})

    async def flush(self) -> None:
        """Give the writes so far a moment to land."""
        if self._backlog and not self._backlog[-1].done():
            await asyncio.wait([asyncio.wrap_future(self._backlog[-1])], timeout=READ_TIMEOUT_S)

    def _write(self, write: Callable[[], None]) -> None:
        def attempt() -> None:
            try:
                try:
                    write()
                except DamagedJournalError as error:
                    self._complain(error)
                    self._writer.start_afresh(time.time())
                    write()
            except (JournalError, OSError) as error:
                self._complain(error)

        self._backlog = [future for future in self._backlog if not future.done()]
        if len(self._backlog) < MAX_BACKLOG:
            self._backlog.append(self._thread.submit(attempt))

    async def _read(self, read: Callable[[], T], fallback: T) -> T:
        await self.flush()
        try:
            return await asyncio.to_thread(read)
        except JournalError as error:
            self._complain(error)
            return fallback

    def _complain(self, error: Exception) -> None:
        if not self._has_complained:
            log.warning("the journal %s. Recovery goes on.", error)
        self._has_complained = True
