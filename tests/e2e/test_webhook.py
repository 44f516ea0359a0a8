"""`notifyUrl`."""

import json
import queue
import signal
import socket
import threading
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from dsh_restart_task.drill.replies import Refusal
from dsh_restart_task.drill.waiting import until
from dsh_restart_task.drill.web import Chat, Web
from dsh_restart_task.storage.home import DshHome
from tests.e2e.checks import DONE, HANG, completed, requested


@pytest.fixture
def posts(home):
    received = queue.Queue()

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            received.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        home.settings = {"notifyUrl": f"http://127.0.0.1:{server.server_port}/hook"}
        yield received
        server.shutdown()


def test_the_three_events_carry_exactly_their_fields_and_no_text(home, provider, posts):
    hanging = provider.script(HANG, DONE)
    with Web(home) as web:
        web.start(provider.script(Refusal(500), DONE).cue).ended()
        limited = web.start(provider.script(Refusal(429, "SECRET rate limit", retry_after=7200)).cue)
        post = posts.get(timeout=60)
        lifts_at = datetime.fromisoformat(post.pop("time"))
        assert post == {
            "event": "waiting-for-reset",
            "sessionId": limited.id,
            "class": "limit",
            "code": "RATE_LIMIT",
            "status": 429,
        }
        assert (lifts_at - datetime.now(lifts_at.tzinfo)).total_seconds() == pytest.approx(7200, abs=90)
        limited.stop()

        web.start(provider.script(Refusal(401, "SECRET is an invalid API key")).cue)
        assert posts.get(timeout=60).items() >= {"event": "gave-up", "class": "permanent", "status": 401}.items()
        interrupted = web.start(hanging.cue)
        requested(hanging)
        web.stop(signal.SIGKILL)
    with Web(home):
        assert posts.get(timeout=60).items() >= {"event": "resumed", "sessionId": interrupted.id}.items()
    journal = DshHome(home.path).journal.read_bytes()
    assert b"SECRET" not in journal
    assert b"Do task" not in journal


def test_the_last_word_of_a_headless_run_gets_out(home, provider, posts):
    assert home.headless(provider.script(Refusal(401, "Invalid API key")).cue).returncode == 1
    assert posts.get(timeout=60)["event"] == "gave-up"


def test_a_webhook_that_never_answers_is_in_no_recoverys_way(home, provider):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        home.settings = {"notifyUrl": f"http://127.0.0.1:{silent.getsockname()[1]}/secret-path"}
        with Web(home) as web:
            web.start(provider.script(Refusal(401, "Invalid API key")).cue).ended()
            chat = web.start(provider.script(Refusal(500), DONE).cue)
            assert completed(Chat(web, chat.id)).data("llm/retry") == []
            until(lambda: "notifyUrl did not accept" in web.output, "the post to be given up")
            assert "secret-path" not in web.output
