"""Lets the page wait for news instead of asking for it again and again."""

import asyncio
import time
from collections import deque
from contextlib import suppress

from dsh_restart_task.hookspecs import hookimpl
from dsh_restart_task.records import NOTABLE, Record

#: Shorter than the idle timeout of the usual proxies.
LONGEST_POLL_S = 25
MAX_NOTICES = 20


class Bulletin:
    def __init__(self) -> None:
        #: Starts from the clock, so that a page cannot mistake a new worker's revision for one it has seen.
        self.revision = time.time_ns() // 1000
        #: The latest records that are worth a notification.
        self.notices: deque[Record] = deque(maxlen=MAX_NOTICES)
        self._changed = asyncio.Event()

    @hookimpl
    def recorded(self, record: Record) -> None:
        if record.outcome in NOTABLE:
            self.notices.append(record)
        self.changed()

    def changed(self) -> None:
        self.revision += 1
        self._changed.set()
        self._changed = asyncio.Event()

    async def news_after(self, revision: int) -> None:
        if revision == self.revision:
            with suppress(asyncio.TimeoutError):
                await asyncio.wait_for(self._changed.wait(), LONGEST_POLL_S)
