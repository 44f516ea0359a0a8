"""The worker from its greeting to its exit."""

import platform
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import MethodType

from dsh_restart_task.identity import PROTOCOL, VERSION
from dsh_restart_task.storage.home import DshHome
from dsh_restart_task.worker.hooks import Hooks
from dsh_restart_task.worker.methods import METHODS
from dsh_restart_task.worker.rpc import Rpc
from dsh_restart_task.worker.services import Services


@dataclass(frozen=True)
class Python:
    version: str
    path: str


@dataclass(frozen=True, kw_only=True)
class Greeting:
    protocol: int = PROTOCOL
    version: str = VERSION
    python: Python = Python(platform.python_version(), sys.executable)
    extensions: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


class Server:
    def __init__(self, bridge: Rpc) -> None:
        self._bridge = bridge
        self._services: Services | None = None

    async def run(self) -> None:
        self._bridge.offer(*(MethodType(method, self) for method in self.METHODS))
        await self._bridge.serve()
        if self._services:
            await self._services.close()

    def hello(self, protocol: int, home: str, config: dict[str, object], sessions: str | None = None) -> Greeting:
        if protocol != PROTOCOL:
            return Greeting()
        hooks = Hooks()
        self._services = Services(DshHome(Path(home), Path(sessions) if sessions else None), hooks)
        self._services.configure(config)
        for make_part, methods in METHODS.items():
            part = make_part(self._services)
            self._bridge.offer(*(MethodType(method, part) for method in methods))
        return Greeting(extensions=tuple(hooks.extensions), warnings=tuple(hooks.warnings))

    def configure(self, config: dict[str, object]) -> None:
        if self._services:
            self._services.configure(config)

    def ping(self) -> None:
        """Answered on the event loop, so silence means that decisions have stopped too."""

    METHODS: tuple[Callable[..., object], ...] = (hello, configure, ping)
