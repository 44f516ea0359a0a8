"""Posts notable records to `notifyUrl`.

A short-lived process does the posting. That keeps aiohttp's memory and import time out of the worker, and
lets the last word of a headless run get out after DSH has gone.
"""

import asyncio
import json
import logging
import subprocess
import sys
from datetime import datetime, timezone
from pathlib import Path

import dsh_restart_task
from dsh_restart_task.hookspecs import hookimpl
from dsh_restart_task.records import NOTABLE, Record
from dsh_restart_task.settings import Settings

log = logging.getLogger(__name__)

MAX_BACKLOG = 100


def payload(record: Record) -> dict[str, object]:
    """The time is when the limit lifts for a record that has one, and otherwise when it happened."""
    time = datetime.fromtimestamp(record.reset_at or record.at, timezone.utc)
    return {
        "event": record.outcome.value,
        "sessionId": record.session_id,
        "class": record.failure_class and record.failure_class.value,
        "code": record.code,
        "status": record.status,
        "time": time.isoformat(timespec="seconds"),
    }


class Webhook:
    def __init__(self) -> None:
        self._backlog: list[tuple[str, dict[str, object]]] = []
        self._delivering: asyncio.Task[None] | None = None

    @hookimpl
    def recorded(self, record: Record, settings: Settings) -> None:
        if settings.notify_url and record.outcome in NOTABLE and len(self._backlog) < MAX_BACKLOG:
            self._backlog.append((settings.notify_url, payload(record)))
            if not self._delivering or self._delivering.done():
                self._delivering = asyncio.create_task(self._deliver())

    def close(self) -> None:
        if self._backlog:
            self._dispatch()

    async def _deliver(self) -> None:
        while self._backlog:
            sender = self._dispatch()
            if await asyncio.to_thread(sender.wait):
                log.warning("notifyUrl did not accept a notification.")

    def _dispatch(self) -> "subprocess.Popen[bytes]":
        posts, self._backlog = self._backlog, []
        sender = subprocess.Popen(
            [sys.executable, "-E", "-m", "dsh_restart_task.worker.notify.sender"],
            cwd=Path(dsh_restart_task.__file__).parents[1],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        assert sender.stdin
        # The address may hold a secret, so it stays off the command line.
        with sender.stdin as pipe:
            pipe.write(json.dumps(posts).encode())
        return sender
