"""The command runs in this process, on a scratch home."""

import json
from types import SimpleNamespace

import pytest

from dsh_restart_task.cli.main import main
from dsh_restart_task.identity import PYTHON_VARIABLE
from tests.cli.tools import PATH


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
