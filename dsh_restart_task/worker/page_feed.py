"""Lets the page wait for news instead of asking for it again and again."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from dsh_restart_task.hookspecs import hookimpl
from dsh_restart_task.text import Text

#: Shorter than the idle timeout of the usual proxies.
LONGEST_POLL_S = 25


@dataclass(frozen=True, kw_only=True)
class Status:
    """Something that the status bar says about a running session, other than a wait."""

    session_id: str
    #: The reply has gone silent, which offers Retry now, or a spare model stands in.
    kind: Literal["silence", "spare"]
    text: Text


class PageFeed:
    def __init__(self) -> None:
        #: Starts from the clock, so that a page cannot mistake a new worker's revision for one it has seen.
        self.revision = time.time_ns() // 1000
        self.statuses: dict[tuple[str, str], Status] = {}
        self._changed = asyncio.Event()

    @hookimpl
    def recorded(self) -> None:
        self.changed()

    def show(self, status: Status) -> None:
        self.statuses[status.session_id, status.kind] = status
        self.changed()

    def clear(self, session_id: str, kind: str) -> None:
        if self.statuses.pop((session_id, kind), None):
            self.changed()

    def changed(self) -> None:
        self.revision += 1
        self._changed.set()
        self._changed = asyncio.Event()

    async def news_after(self, revision: int) -> None:
        if revision == self.revision:
            with suppress(asyncio.TimeoutError):
                await asyncio.wait_for(self._changed.wait(), LONGEST_POLL_S)
