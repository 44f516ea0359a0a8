"""Runs the bridge's unit tests, which are JavaScript."""

import subprocess
from pathlib import Path

import playwright
import pytest

#: The bridge is written for the Node inside DSH. The machine's own may be too old, and Playwright ships a recent one.
NODE = next((Path(playwright.__file__).parent / "driver").glob("node*"))


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("*.test.js")), ids=lambda path: path.name)
def test_with_node(path):
    run = subprocess.run([NODE, "--test", "--test-reporter=tap", path], capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "\n# skipped 0\n" in run.stdout
