"""What an extension or a drill could import from release 2.0.0 is still there."""

from importlib import import_module

import pytest

RELEASED = {
    "decisions": "Continue Decision GoOn HandOver Leave LetEnd Pause Retry",
    "events": "Ending Idle Mode Occasion RequestError Session ShortReply StepTally ToolCall Trigger TurnTally",
    "failures": "Failure FailureClass Verdict",
    "hookspecs": "agent_idle agent_request_error classify_failure hookimpl llm_stream recorded",
    "records": "Outcome Record",
    "settings": "Settings",
    "text": "Text",
    "drill.home": "Home",
    "drill.provider": "Provider",
    "drill.replies": "Answer Call Refusal WebPage act bash tool",
    "drill.web": "Chat Web",
}


@pytest.mark.parametrize("module", RELEASED)
def test_it_still_imports(module):
    assert set(RELEASED[module].split()) - set(dir(import_module(f"dsh_restart_task.{module}"))) == set()
