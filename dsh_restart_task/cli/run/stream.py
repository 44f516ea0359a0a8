"""The events of `dsh headless --json`, from one process after another, made into those of a single run."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

Event = dict[str, Any]

UNKNOWN_OUTCOME = "DSH died during this call, so its outcome is unknown."
SHUT_DOWN = {"kind": "aborted", "reason": {"kind": "disposed"}}


@dataclass
class Attempt:
    """What one process has reported."""

    has_session: bool = False
    #: How its latest turn ended, unless DSH's own shutdown ended it.
    ending: str | None = None
    steps: int = 0
    last_call: str = ""
    #: The text of its latest step that had any, or nothing if DSH has shortened that.
    text: str | None = ""
    #: The `final` or `error` event with which DSH closes a run.
    closing: Event | None = None
    #: What a shutdown wrote. It is printed only if no process follows.
    withheld: list[Event] = field(default_factory=list)


class Stream:
    def __init__(self, emit: Callable[[Event], None]) -> None:
        self.session_id: str | None = None
        #: Both by the numbers that the log gives them.
        self.first_turn: int | None = None
        self.latest_turn = 0
        self.attempt = Attempt()
        self._emit = emit
        #: Held back until the first step. Before that the session may not be on disk, and another may replace it.
        self._opening: list[Event] | None = []
        self._turn = self._step = 0
        self.is_in_turn = self._is_in_step = self._step_has_output = self._step_has_text = False
        self._open_calls: dict[str, None] = {}

    @property
    def has_begun(self) -> bool:
        """Whether a step has started, which DSH does only once the prompt is on disk."""
        return self._opening is None

    def next_attempt(self) -> None:
        """Closes what the dead process left open, but for the turn and an empty step, which the next one fills."""
        self.attempt = Attempt()
        if not self.has_begun:
            self._opening, self.is_in_turn, self._turn, self.first_turn = [], False, 0, None
        for call_id in list(self._open_calls):
            self._pass({"type": "tool_result", "callId": call_id, "status": "error", "result": UNKNOWN_OUTCOME})
        if self._is_in_step and self._step_has_output:
            self._status({"type": "status", "phase": "step_end"})

    def take(self, event: Event) -> None:
        attempt = self.attempt
        match event:
            case {"type": "session"}:
                self.session_id, attempt.has_session = event["sessionId"], True
                if self._opening is not None:
                    self._opening.append(event)
            case {"type": "final" | "error"}:
                attempt.closing = event
            case {"type": "status", "phase": "turn_end"} if event["reason"] == SHUT_DOWN:
                attempt.withheld.append(event)
            case {"type": "status"}:
                self._status(event)
            case _:
                self._pass(event)

    def complete_turn(self) -> None:
        """For a turn whose ending reached the log and not the pipe."""
        self.attempt.withheld.clear()
        if self._is_in_step:
            self._status({"type": "status", "phase": "step_end"})
        if self.is_in_turn:
            self._status({"type": "status", "phase": "turn_end", "reason": {"kind": "completed"}})

    def close(self, closing: Event | None) -> None:
        for event in self.attempt.withheld:
            self._status(event)
        self._begin()
        if closing:
            self._emit(closing)

    def _status(self, event: Event) -> None:
        attempt = self.attempt
        match event["phase"]:
            case "turn_start":
                self.latest_turn, attempt.ending = event["turn"], None
                if self.is_in_turn:
                    return
                self.first_turn = self.first_turn or event["turn"]
                self.is_in_turn, self._turn, self._step = True, self._turn + 1 if self._turn else event["turn"], 0
            case "step_start":
                attempt.steps += 1
                self._begin()
                if self._is_in_step:
                    return
                self._is_in_step, self._step_has_output, self._step_has_text = True, False, False
                self._step += 1
            case "step_end":
                self._is_in_step = False
            case "turn_end":
                self.is_in_turn, attempt.ending = False, event["reason"]["kind"]
        step = {"step": self._step} if event["phase"].startswith("step_") else {}
        self._send({**event, "turn": self._turn, **step})

    def _pass(self, event: Event) -> None:
        attempt, kind = self.attempt, event["type"]
        self._step_has_output = True
        match kind:
            case "tool_call":
                self._open_calls[event["callId"]] = None
                attempt.last_call = json.dumps([event.get("tool"), event.get("input")])
            case "tool_result":
                self._open_calls.pop(event["callId"], None)
            case "text" if event.get("text") != "":
                before = attempt.text if self._step_has_text else ""
                attempt.text = None if before is None or event.get("truncated") else before + event["text"]
                self._step_has_text = True
        self._send(event)

    def _begin(self) -> None:
        opening, self._opening = self._opening, None
        for event in opening or ():
            self._emit(event)

    def _send(self, event: Event) -> None:
        (self._emit if self._opening is None else self._opening.append)(event)
