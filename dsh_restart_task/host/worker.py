"""The worker from its greeting to its exit."""

import inspect
import platform
import sys
from collections.abc import Callable
from pathlib import Path

from dsh_restart_task.host.desk import Desk
from dsh_restart_task.host.page import Page
from dsh_restart_task.host.peer import Peer
from dsh_restart_task.host.plugins import Plugins
from dsh_restart_task.host.resumer import Resumer
from dsh_restart_task.host.seams import Seams
from dsh_restart_task.identity import PROTOCOL, VERSION
from dsh_restart_task.logs.home import DshHome


class Worker:
    def __init__(self, host: Peer) -> None:
        self._host = host
        self._desk: Desk | None = None

    async def run(self) -> None:
        self._host.offer(self.hello, self.ping)
        await self._host.serve()
        if self._desk:
            self._desk.webhook.close()
            await self._desk.archivist.flush()

    def hello(self, protocol: int, home: str, config: dict[str, object], sessions: str | None = None) -> object:
        identity = {"protocol": PROTOCOL, "version": VERSION}
        if protocol != PROTOCOL:
            return identity
        desk = self._desk = Desk(DshHome(Path(home), Path(sessions) if sessions else None), Plugins())
        desk.configure(config)
        self._host.offer(desk.configure)
        for part in (Seams(desk), Page(desk), Resumer(desk, self._host)):
            self._host.offer(*_public_methods(part))
        python = {"version": platform.python_version(), "path": sys.executable}
        return {**identity, "python": python, "extensions": desk.plugins.extensions, "warnings": desk.plugins.warnings}

    def ping(self) -> None:
        """Answered on the event loop, so silence means that decisions have stopped too."""


def _public_methods(part: object) -> list[Callable[..., object]]:
    return [method for name, method in inspect.getmembers(part, inspect.ismethod) if not name.startswith("_")]
