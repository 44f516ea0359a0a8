"""What all subcommands share."""

import re
import subprocess
import sys

import pytest

from dsh_restart_task.identity import VERSION
from tests.cli.tools import ROOT

HEAVY = {"aiohttp", "asyncio", "jinja2", "pluggy", "rich", "schema", "sqlite3", "yaml", "zstandard"}


@pytest.mark.parametrize("arguments", [["--help"], ["demo", "--help"]])
def test_help_imports_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "dsh_restart_task", *arguments]
    run = subprocess.run(command, capture_output=True, text=True, check=True)

    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "argparse" in imported
    assert not imported & HEAVY


def test_the_version_is_the_packages(run):
    assert VERSION in run("--version").stdout


@pytest.mark.parametrize("name", ["../web", "a\\b", "..", ""])
def test_a_profile_is_a_name_and_never_a_path(run, name):
    result = run("uninstall", "--profile", name)

    assert result.exit_code == 2
    assert "such as web" in result.stderr


def test_a_blank_dsh_home_means_the_default_one(run, tmp_path, monkeypatch):
    for name, value in {"DSH_HOME": " ", "HOME": tmp_path, "USERPROFILE": tmp_path}.items():
        monkeypatch.setenv(name, str(value))

    assert str(tmp_path / ".dsh") in run("log").stdout


@pytest.mark.parametrize(
    "subcommand", ["install", "uninstall", "doctor", "run", "resume", "scan", "log", "explain", "demo"]
)
def test_the_manual_has_each_subcommand_and_all_its_options(run, subcommand):
    manual = (ROOT / "docs" / "command-line.md").read_text("utf-8")
    options = re.findall(r"--[a-z-]{2,}", run(subcommand, "--help").stdout)

    assert f"## `{subcommand}`" in manual
    assert [name for name in options if name not in manual] == []


def test_the_demo_names_the_extra_that_it_lacks():
    code = "import sys; sys.modules['deepseek_harness'] = None; import dsh_restart_task.__main__"
    run = subprocess.run([sys.executable, "-c", code, "demo"], capture_output=True, text=True)

    assert run.returncode == 1
    assert "[drill]" in run.stderr
    assert "Traceback" not in run.stderr
