"""The drill's provider refuses each history that a real one would, and accepts its legal twin."""

# Each case of a table has one line.

import pytest

from dsh_restart_task.drill.dialects import COMPLETIONS, MESSAGES, RESPONSES
from dsh_restart_task.drill.history import History, Rules
from dsh_restart_task.drill.replies import Answer

ASK, MORE = {"role": "user", "content": "Why?"}, {"role": "user", "content": "Go on."}
TEXT = {"type": "text", "text": "Because."}
CALL = {"type": "tool_use", "id": "1"}
RESULT = {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": "ok"}]}
REASONING = {"type": "reasoning", "id": "rs_1", "summary": []}
MESSAGE = {"type": "message", "role": "assistant", "id": "msg_1rs_1", "content": [TEXT]}
FUNCTION = {"type": "function_call", "id": "fc_1", "call_id": "1"}


def history(dialect, items, model="drill"):
    return History.read(dialect, {"model": model, "input" if dialect is RESPONSES else "messages": items})


def reply(*blocks, **fields):
    return {"role": "assistant", "content": list(blocks), **fields}


THINKING = {"type": "thinking", "thinking": "Hm.", "signature": history(MESSAGES, [ASK]).signature("Hm.")}
CALLING = reply(tool_calls=[{"id": "1"}])
# fmt: off
CASES = {
    "different conversation": (MESSAGES, [ASK, reply(THINKING, TEXT), MORE], [MORE, reply(THINKING, TEXT), MORE]),
    "Field required": (MESSAGES, [ASK, reply(TEXT), MORE], [ASK, reply({**THINKING, "signature": ""}, TEXT), MORE]),
    "final block": (MESSAGES, [ASK, MORE], [ASK, reply(THINKING), MORE]),
    "non-empty": (MESSAGES, [ASK, reply(TEXT), MORE], [ASK, reply(TEXT, {**TEXT, "text": ""}), MORE]),
    "without `tool_result`": (MESSAGES, [ASK, reply(CALL), RESULT], [ASK, reply(CALL), MORE]),
    "trailing whitespace": (MESSAGES, [ASK, reply(TEXT)], [ASK, reply({**TEXT, "text": "Because "})]),
    "must be set": (COMPLETIONS, [MORE, reply(TEXT), MORE], [MORE, reply(), MORE]),
    "tool messages": (COMPLETIONS, [ASK, CALLING, {"role": "tool", "tool_call_id": "1"}], [ASK, CALLING, MORE]),
    "passed back": (COMPLETIONS, [ASK, reply(TEXT, reasoning_content="Hm."), MORE], [ASK, reply(TEXT), MORE]),
    "following item": (RESPONSES, [ASK, REASONING, MESSAGE, MORE], [ASK, REASONING, MORE]),
    "required 'reasoning' item": (RESPONSES, [ASK, REASONING, MESSAGE], [ASK, MESSAGE]),
    "no content": (RESPONSES, [ASK, REASONING, MESSAGE], [ASK, REASONING, {**MESSAGE, "content": []}]),
    "No tool output": (
        RESPONSES, [FUNCTION, {"type": "function_call_output", "call_id": "1", "output": "ok"}], [FUNCTION]
    ),
}
# fmt: on


@pytest.mark.parametrize("complaint", CASES)
def test_a_rule(complaint):
    dialect, legal, illegal = CASES[complaint]
    rules = Rules()
    rules.note(history(dialect, [ASK]), Answer("Because.", reasoning="Hm."))
    assert rules.violation(history(dialect, legal)) is None
    assert complaint in rules.violation(history(dialect, illegal))


def test_deepseek_wants_its_reasoning_back_signed_or_not():
    rules = Rules()
    rules.note(history(MESSAGES, [ASK], "deepseek-flash"), Answer("Because.", reasoning="Hm."))
    unsigned = reply({"type": "thinking", "thinking": "Hm."}, TEXT)
    assert rules.violation(history(MESSAGES, [ASK, unsigned, MORE], "deepseek-flash")) is None
    assert "passed back" in rules.violation(history(MESSAGES, [ASK, reply(TEXT), MORE], "deepseek-flash"))
