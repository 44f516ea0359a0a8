"""A notification service on loopback."""

import json
import queue
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKEN = "s3cr3t-token"


class Receiver:
    def __init__(self):
        self.port = 0
        #: The statuses of the next answers. After them, everything is accepted.
        self.statuses = []
        self.attempts = 0
        self.accepted = queue.Queue()

    @property
    def webhook(self):
        return f"http://127.0.0.1:{self.port}/{TOKEN}"

    @property
    def ntfy(self):
        return f"ntfy://127.0.0.1:{self.port}/{TOKEN}?mode=private"

    def next(self):
        return self.accepted.get(timeout=90)


@contextmanager
def receiving():
    receiver = Receiver()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status = receiver.statuses.pop(0) if receiver.statuses else 200
            receiver.attempts += 1
            if status == 200:
                receiver.accepted.put(body)
            self.send_response(status)
            self.end_headers()
            # As some services do, it quotes the address in its answer.
            self.wfile.write(json.dumps({"error": self.path}).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        receiver.port = server.server_port
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield receiver
        server.shutdown()
