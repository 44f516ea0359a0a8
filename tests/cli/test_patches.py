"""Patch files as people save them, and cutting a row out of one."""

import subprocess

import pytest

from dsh_restart_task.cli.patches import Expression, read_rows, remove_rows
from dsh_restart_task.cli.terminal import Problem

SAMPLE = "# Mine\n- id: restart-task\n  config:\n    delayMs: 10\n    liveWatch: false\n    continueText: 请继续\n"
ROWS = [{"id": "restart-task", "config": {"delayMs": 10, "liveWatch": False, "continueText": "请继续"}}]
OURS = "- id: restart-task\n  config:\n    delayMs: 10\n"


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(SAMPLE.encode(), id="plain"),
        pytest.param(SAMPLE.replace("\n", "\r\n").encode("utf-8-sig"), id="by Notepad"),
        pytest.param(SAMPLE.replace("\n", "\t\n").replace(": ", ":\t").encode(), id="with tabs between words"),
        pytest.param("# 设置\n".encode("gbk") + SAMPLE.encode(), id="with a comment in another encoding"),
        pytest.param(SAMPLE.replace("restart-task", "'restart-task'").replace("false", "FALSE").encode(), id="quoted"),
        pytest.param(("---\n" + SAMPLE.replace("10", "1e1  # short")).encode(), id="with a marker and a comment"),
    ],
)
def test_a_patch_reads_the_same_however_it_was_saved(patch_file, saved):
    patch_file.write_bytes(saved)

    assert read_rows(patch_file) == ROWS


def test_scalars_mean_what_they_mean_to_dsh(patch_file, tmp_path):
    scalars = ["no", "on", "True", "010", "0x10", "0o17", "1e3", "1000.0", "1.5", "1_000", "1:30", "2026-01-01", "~"]
    patch_file.write_text(f"- id: llm-retry\n  config: {{values: [{', '.join(scalars)}], code: !!js 1 + 1}}\n")
    dump = subprocess.run(["dsh", "--profile", "web", "--dump-config"], capture_output=True, check=True)
    (tmp_path / "dump.yml").write_bytes(dump.stdout)

    config = read_rows(patch_file)[0]["config"]

    assert config["values"] == ["no", "on", True, 10, 16, 15, 1000, 1000, 1.5, "1_000", "1:30", "2026-01-01", None]
    assert config["code"] == Expression("1 + 1")
    assert config in [row.get("config") for row in read_rows(tmp_path / "dump.yml")]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"", "must be a list"),
        (b"id: restart-task\n", "must be a list"),
        (SAMPLE.encode("utf-16"), "Save it as UTF-8"),
        (SAMPLE.replace("    delayMs", "\tdelayMs").encode(), "Line 4 has a tab"),
        (SAMPLE.replace("id: ", "id:\xa0").encode(), "Line 2 has a no-break"),
        (SAMPLE.replace("delayMs: ", "delayMs：").encode(), "Line 4 has a full-width colon"),
        (f"```yaml\n{SAMPLE}```\n".encode(), "Line 1 has a Markdown fence"),
        (SAMPLE.replace("liveWatch", "delayMs").encode(), "line 5: delayMs is given twice"),
        (b"[]\n" + OURS.encode(), "line 2"),
        (b"- !!python/name:os.getcwd ''\n", "line 1"),
    ],
)
def test_a_patch_that_dsh_refuses_is_refused_with_the_cause(patch_file, saved, cause):
    patch_file.write_bytes(saved)

    with pytest.raises(Problem, match=cause):
        read_rows(patch_file)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"# Header\n{OURS}", "# Header\n[]\n"),
        (f"- id: a  # why\n{OURS}\n# About b\n- id: b\n", "- id: a  # why\n\n# About b\n- id: b\n"),
        (f"{OURS}- id: a\n  disabled: !!js '!x'\n{OURS.rstrip()}", "- id: a\n  disabled: !!js '!x'\n"),
        (f"{OURS}    continueText: |\n      Go on\n      - now\n- id: a\n", "- id: a\n"),
        ("\ufeff" + OURS.replace("\n", "\r\n"), "\ufeff[]\r\n"),
        ("  -\n    id: restart-task\n  - id: a\n", "  - id: a\n"),
        ("- {id: restart-task, config: {}}  # ours\n- id: a\n", "- id: a\n"),
        ("# Header\n[ { id: restart-task, config: { delayMs: 10 } } ]\n", "# Header\n[ ]\n"),
        ('[{"id": "a"}, {"id": "restart-task"}]', '[{"id": "a"}]'),
        ('[{"id": "a"}, {"id": "restart-task"}, {"id": "b"}]', '[{"id": "a"}, {"id": "b"}]'),
    ],
)
def test_removing_our_rows_leaves_every_other_byte(patch_file, before, after):
    patch_file.write_bytes(before.encode())

    assert remove_rows(patch_file, "restart-task")
    assert patch_file.read_bytes().decode() == after


def test_a_row_that_another_refers_to_is_left_for_the_user(patch_file):
    text = "- id: restart-task\n  config: &shared {delayMs: 10}\n- id: a\n  config: *shared\n"
    patch_file.write_text(text)

    with pytest.raises(Problem, match="by hand"):
        remove_rows(patch_file, "restart-task")
    assert patch_file.read_text() == text
