"""The worker from its greeting to its exit, and the list of everything that the bridge may ask of it."""

import platform
import sys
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
        seams, page = Seams(desk), Page(desk)
        self._host.offer(
            desk.configure,
            seams.request_error,
            seams.route_answered,
            seams.waiting_for_reset,
            seams.request_recovered,
            seams.short_reply,
            seams.idle,
            seams.continued,
            seams.continuation_cancelled,
            seams.wait,
            Resumer(desk, self._host).boot,
            page.state,
            page.history,
            page.explain,
        )
        python = {"version": platform.python_version(), "path": sys.executable}
        return {**identity, "python": python, "extensions": desk.plugins.extensions, "warnings": desk.plugins.warnings}

    def ping(self) -> None:
        """Answered on the event loop, so silence means that decisions have stopped too."""
