"""The command runs in this process, on a scratch home."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from dsh_restart_task.cli.main import main
from dsh_restart_task.drill.home import Home
from dsh_restart_task.identity import PYTHON_VARIABLE
from tests.cli.tools import PATH
from tests.e2e.conftest import provider as provider


@pytest.fixture(autouse=True)
def dsh_home(tmp_path, monkeypatch):
    monkeypatch.setenv("DSH_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("DSH_TELEMETRY_DISABLED", "1")
    monkeypatch.setenv("PATH", PATH)
    monkeypatch.delenv(PYTHON_VARIABLE, raising=False)
    (tmp_path / "home" / "profiles" / "web").mkdir(parents=True)
    return tmp_path / "home"


@pytest.fixture
def patch_file(dsh_home):
    return dsh_home / "profiles" / "web" / "cordis.patch.yml"


@pytest.fixture
def run(capsys):
    def run(*arguments):
        try:
            exit_code = main(arguments)
        except SystemExit as refusal:
            exit_code = refusal.code
        stdout, stderr = capsys.readouterr()
        return SimpleNamespace(exit_code=exit_code, stdout=stdout, stderr=stderr, output=stdout + stderr)

    return run


@pytest.fixture
def data(run):
    """What a subcommand prints with `--json`."""
    return lambda *arguments: json.loads(run(*arguments, "--json").stdout)


@pytest.fixture
def webhook():
    """Its `posts`, and the `status` that it answers with."""
    hook = SimpleNamespace(posts=[], status=204)

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            hook.posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(hook.status)
            self.end_headers()

        def log_message(self, *_):
            """It would print the address."""

    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        hook.url = f"http://127.0.0.1:{server.server_port}/secret"
        yield hook
        server.shutdown()


@pytest.fixture
def home(provider, tmp_path, dsh_home, monkeypatch):
    """The same home, ready for the real DSH, with its workspace as the current folder."""
    home = Home(tmp_path, provider.url)
    for name, value in home.environment().items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(home.workspace)
    monkeypatch.setattr("dsh_restart_task.cli.run.crashes.RESTART_DELAYS_S", (0,) * 5)
    return home
