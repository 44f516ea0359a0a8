"""A model provider on loopback that plays scripts."""

import asyncio
import itertools
import json
import threading
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any, TypeVar

from aiohttp import web

from dsh_restart_task.drill.dialects import COMPLETIONS, MESSAGES, Dialect
from dsh_restart_task.drill.replies import Answer, Message, Refusal, Reply, Request, WebPage

T = TypeVar("T")
Player = Callable[[Request], Reply]
EVENT_STREAM = "text/event-stream"


@dataclass
class Script:
    """What the provider does in a conversation once a prompt contains `cue`."""

    cue: str
    play: Player
    requests: list[Request] = field(default_factory=list)


class Provider:
    """Serves both APIs from a thread of its own, for as long as its `with` block lasts."""

    def __init__(self, unscripted: Player = lambda _: Answer("Done.")) -> None:
        self.url = ""
        self._unscripted = unscripted
        self._scripts: dict[str, Script] = {}
        self._serial = itertools.count(1)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        app = web.Application(client_max_size=256 << 20)
        app.router.add_post("/{path:.*}", self._handle)
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1, access_log=None)

    def __enter__(self) -> "Provider":
        self._thread.start()
        self._run(self._runner.setup())
        self._run(web.TCPSite(self._runner, "127.0.0.1", 0).start())
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    def __exit__(self, *_: object) -> None:
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def play(self, player: Player, cue: str | None = None) -> Script:
        """Let `player` answer wherever the newest cue among the prompts is this one."""
        script = Script(cue or f"Do task #{next(self._serial)}.", player)
        self._scripts[script.cue] = script
        return script

    def script(self, *replies: Reply, cue: str | None = None) -> Script:
        """Play `replies` in order, and the last of them from then on."""
        queue = itertools.chain(replies, itertools.repeat(replies[-1]))
        return self.play(lambda _: next(queue), cue)

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def _reply_to(self, body: dict[str, Any]) -> Reply:
        messages = tuple(Message(message["role"], _text(message.get("content"))) for message in body["messages"])
        if not body.get("tools") or _is_compaction(messages):
            return Answer("A scripted task")
        request = Request(time.monotonic(), body["model"], messages)
        script = self._script_for(request)
        if script is None:
            return self._unscripted(request)
        reply = script.play(request)
        script.requests.append(request)
        return reply

    def _script_for(self, request: Request) -> Script | None:
        prompts = request.said("user")
        cued = [script for script in list(self._scripts.values()) if script.cue in prompts]
        return max(cued, key=lambda script: prompts.rindex(script.cue), default=None)

    async def _handle(self, http: web.Request) -> web.StreamResponse:
        dialect = COMPLETIONS if http.path.endswith("/chat/completions") else MESSAGES
        match self._reply_to(json.loads(await http.read())):
            case WebPage(html):
                return web.Response(text=html, content_type="text/html")
            case Refusal(status=200) as refusal:
                return web.Response(text=dialect.error(refusal), content_type=EVENT_STREAM)
            case Refusal() as refusal:
                headers = {} if refusal.retry_after is None else {"Retry-After": str(refusal.retry_after)}
                body = json.dumps(refusal.body(), ensure_ascii=False)
                return web.json_response(text=body, status=refusal.status, headers=headers)
            case answer:
                return await _stream(http, dialect, answer)


async def _stream(http: web.Request, dialect: Dialect, answer: Answer) -> web.StreamResponse:
    response = web.StreamResponse(headers={"Content-Type": EVENT_STREAM})
    try:
        await response.prepare(http)
        for event in dialect.content(answer):
            await response.write(event.encode())
            await asyncio.sleep(answer.pace_s)
        if answer.end == "hang":
            await asyncio.Event().wait()
        elif answer.end == "reset" and http.transport:
            # A client drops what it has not yet read when the connection breaks.
            await asyncio.sleep(0.05)
            http.transport.abort()
        elif answer.end != "eof":
            await response.write("".join(dialect.closing(answer)).encode())
    except ConnectionError:
        pass  # DSH was stopped or killed mid-answer, which drills do on purpose.
    return response


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(filter(None, (_text(part.get("text", part.get("content"))) for part in content)))
    return content or ""


def _is_compaction(messages: tuple[Message, ...]) -> bool:
    """DSH asks for a summary with the conversation's own tools attached, so only its wording tells."""
    return "acting as a compaction engine" in messages[-1].text
