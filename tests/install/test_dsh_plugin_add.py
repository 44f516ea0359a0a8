"""`dsh plugin add` with nothing else prepared: the first start builds the worker's environment."""

import shutil
import sys
import tarfile
from pathlib import Path

import pytest

from dsh_restart_task.drill.web import Web
from tests.install.steps import (
    DROPPED_STREAM,
    add_plugin,
    assert_recovers,
    built_environments,
    command,
    limit_path,
    new_environment,
)


@pytest.fixture
def spec(request, source, tmp_path):
    if request.param == "git":
        return f"git+{source.as_uri()}"
    if request.param == "tarball":
        return request.getfixturevalue("tarball")
    return f"link:{shutil.copytree(source, tmp_path / '我的 插件' / 'restart task')}"


@pytest.mark.parametrize("spec", ["git", "tarball", "link"], indirect=True)
@pytest.mark.parametrize("uv", [True, False], ids=["with uv", "without uv"])
def test_the_very_first_headless_run_is_recovered(home, provider, spec, uv):
    add_plugin(home, spec)
    limit_path(home, uv=uv)

    assert_recovers(home, provider)

    (built,) = built_environments(home)
    assert ("\nuv = " in (built / "pyvenv.cfg").read_text()) == uv


def test_a_git_install_into_the_web_profile_recovers_a_turn_and_passes_doctor(home, provider, source):
    add_plugin(home, f"git+{source.as_uri()}", "web")

    with Web(home) as web:
        transcript = web.start(provider.script(*DROPPED_STREAM.replies).cue).ended()

    assert (transcript.endings, transcript.answers) == (["completed"], [DROPPED_STREAM.answer])
    assert "built at the first start" in command(Path(sys.prefix), home, "doctor")
    command(Path(sys.prefix), home, "uninstall")
    assert not built_environments(home)


def test_pip_installs_what_the_npm_tarball_holds(home, provider, tarball, tmp_path):
    with tarfile.open(tarball) as packed:
        packed.extractall(tmp_path, filter="data")
    environment = new_environment(tmp_path / "venv", tmp_path / "package")

    command(environment, home, "install", "--profile", "headless")

    assert_recovers(home, provider)
