"""The bridge's calls and the worker's answers, as JSON lines.

{"id": 1, "method": "wait", "params": {...}}    a call; without an id, a notification
{"id": 1, "result": ...}  or  {"id": 1, "error": "..."}
{"cancel": 1}                                   the caller has lost interest
"""

import asyncio
import inspect
import json
import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO, get_type_hints

from dsh_restart_task.protocol.launch import EXIT_GRACE_MS
from dsh_restart_task.protocol.wire import camel_case, decode, to_json

log = logging.getLogger(__name__)


class Rpc:
    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self._incoming = incoming
        self._outgoing = outgoing
        self._methods: dict[str, tuple[Callable[..., Any], dict[str, Any]]] = {}
        self._serving: dict[object, asyncio.Task[None]] = {}

    def offer(self, *methods: Callable[..., Any]) -> None:
        """Let the bridge call these by their camelCase names. Their annotations decode the parameters."""
        for method in methods:
            hints = {name: hint for name, hint in get_type_hints(method).items() if name != "return"}
            self._methods[camel_case(method.__name__)] = method, hints

    async def serve(self) -> None:
        """Until the bridge closes the pipe or dies."""
        loop = asyncio.get_running_loop()
        closed = asyncio.Event()

        # A thread reads, because asyncio cannot on Windows, and so that a hung loop cannot outlive DSH.
        def read() -> None:
            for line in self._incoming:
                loop.call_soon_threadsafe(self.receive, line)
            loop.call_soon_threadsafe(closed.set)
            time.sleep(EXIT_GRACE_MS / 1000)
            os._exit(0)

        threading.Thread(target=read, daemon=True).start()
        await closed.wait()

    def receive(self, line: bytes) -> None:
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            message = None
        match message:
            case {"method": str(method), "params": dict(params)}:
                call_id = message.get("id")
                key = call_id if isinstance(call_id, int) else object()
                task = self._serving[key] = asyncio.create_task(self._answer(call_id, method, params))
                task.add_done_callback(lambda _: self._serving.pop(key, None))
            case {"cancel": int(call_id)}:
                if call_id in self._serving:
                    self._serving[call_id].cancel()
            case _:
                log.warning("ignored a line that is not part of the protocol")

    async def _answer(self, call_id: object, name: str, params: dict[str, object]) -> None:
        try:
            method, hints = self._methods[name]
            given = {key: params[camel_case(key)] for key in hints if params.get(camel_case(key)) is not None}
            result = method(**{key: decode(hints[key], value) for key, value in given.items()})
            line = to_json({"id": call_id, "result": await result if inspect.isawaitable(result) else result})
        except Exception as error:  # One bad call must not cost the other sessions their waits.
            log.exception("%r failed", name)
            line = to_json({"id": call_id, "error": f"{type(error).__name__}: {error}"})
        if call_id is not None:
            self._send(line)

    def _send(self, line: str) -> None:
        with suppress(OSError):  # DSH has gone, and the reader is about to notice.
            self._outgoing.write(line.encode() + b"\n")
            self._outgoing.flush()
