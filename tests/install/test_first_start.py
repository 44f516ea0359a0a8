"""What can go wrong while the worker's environment is built."""

import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import psutil
import pytest

from dsh_restart_task.drill.faults import DONE
from dsh_restart_task.drill.replies import Refusal
from dsh_restart_task.drill.waiting import until
from dsh_restart_task.drill.web import Web
from dsh_restart_task.worker import build_env
from tests.install.steps import DROPPED_STREAM, assert_recovers, built_environments, limit_path


@pytest.fixture
def home(home):
    """With the bundle in its profiles, and still no interpreter."""
    return replace(home, plugin=True)


@pytest.fixture
def index_port():
    """A loopback port that refuses connections, until it is told to listen."""
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        yield port


def point_installers_at(home, port):
    url = f"http://127.0.0.1:{port.getsockname()[1]}/simple"
    pip = {"PIP_INDEX_URL": url, "PIP_EXTRA_INDEX_URL": url, "PIP_FIND_LINKS": None}
    uv = {"UV_DEFAULT_INDEX": url, "UV_INDEX": None, "UV_NO_CACHE": "1", "UV_HTTP_RETRIES": "0"}
    return replace(home, env={**home.env, **pip, **uv, "NO_PROXY": "127.0.0.1"})


def complaints_of_a_run_that_dsh_retries_alone(home, provider):
    run = home.headless(provider.script(Refusal(500), Refusal(500), DONE).cue)
    assert (run.returncode, run.stdout.strip()) == (0, DONE.text), run.stderr
    assert home.transcript().data("llm/retry")
    return [line for line in run.stderr.splitlines() if line.startswith("dsh-restart-task:")]


def test_without_python_dsh_works_alone_and_says_once_what_to_install(home, provider):
    limit_path(home, python=False)

    (complaint,) = complaints_of_a_run_that_dsh_retries_alone(home, provider)

    assert "Python 3.10 or newer was not found" in complaint


@pytest.mark.parametrize("uv", [True, False], ids=["with uv", "without uv"])
def test_without_a_network_dsh_works_alone_says_so_once_and_keeps_no_half_build(home, provider, index_port, uv):
    limit_path(home, uv=uv)

    (complaint,) = complaints_of_a_run_that_dsh_retries_alone(point_installers_at(home, index_port), provider)

    assert "could not be downloaded" in complaint
    assert [path.name for path in home.path.glob("cache/restart-task/*")] == ["build.log"]


def test_two_hosts_that_build_at_once_both_recover_and_share_one_environment(home, provider):
    limit_path(home, uv=True)
    scripts = [provider.script(*DROPPED_STREAM.replies) for _ in range(2)]
    launch = home.command("headless")

    def run(script):
        options = {"cwd": home.workspace, "env": home.environment(), "stdin": subprocess.DEVNULL, "timeout": 180}
        return subprocess.run([*launch, script.cue], capture_output=True, encoding="utf-8", **options)

    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(run, scripts))

    assert [each.stdout.strip() for each in runs] == [DROPPED_STREAM.answer] * 2, [each.stderr for each in runs]
    assert len(built_environments(home)) == 1
    until(lambda: not list(home.path.glob("cache/restart-task/building-*")), "the loser to clear up")


def test_a_build_that_is_killed_halfway_is_made_again_at_the_next_start(home, provider, index_port):
    limit_path(home, uv=True)
    index_port.listen()
    index_port.settimeout(120)
    # Once it has connected, the environment exists and the installer is waiting for its packages.
    with Web(point_installers_at(home, index_port)) as web, index_port.accept()[0]:
        builders = psutil.Process(web.process.pid).children(recursive=True)
        web.process.kill()
        for process in builders:
            with suppress(psutil.NoSuchProcess):
                process.kill()
    assert list(home.path.glob("cache/restart-task/building-*/env"))
    assert not built_environments(home)

    assert_recovers(home, provider)


def test_a_build_outlives_a_run_that_had_no_failure_to_ask_about(home, provider):
    limit_path(home, uv=True)

    run = home.headless(provider.script(DONE).cue)

    assert (run.returncode, run.stderr) == (0, "")
    assert until(lambda: built_environments(home), "the build to finish", timeout_s=180)


def test_an_environment_whose_python_was_removed_is_replaced(home, provider):
    limit_path(home, uv=True)
    assert_recovers(home, provider)
    python = build_env.python_in(built_environments(home)[0])
    python.unlink()
    python.symlink_to(home.root / "removed")

    assert_recovers(home, provider)
