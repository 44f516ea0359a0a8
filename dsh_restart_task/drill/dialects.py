"""An answer as server-sent events, in the Anthropic Messages and OpenAI chat completions formats."""

import json
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from dsh_restart_task.drill.replies import Answer, Refusal

FRAGMENT_CHARS = 12


@dataclass(frozen=True)
class Dialect:
    content: Callable[[Answer], Iterator[str]]
    closing: Callable[[Answer], Iterator[str]]
    error: Callable[[Refusal], str]


def _fragments(text: str) -> Iterator[str]:
    return (text[start : start + FRAGMENT_CHARS] for start in range(0, len(text), FRAGMENT_CHARS))


def _call_id() -> str:
    return f"call_{uuid.uuid4().hex[:12]}"


def _event(type: str, **data: object) -> str:
    return f"event: {type}\ndata: {json.dumps({'type': type, **data})}\n\n"


def _messages_content(answer: Answer) -> Iterator[str]:
    blocks: list[tuple[dict[str, Any], str, str, str]] = []
    if answer.reasoning:
        blocks.append(({"type": "thinking", "thinking": ""}, "thinking_delta", "thinking", answer.reasoning))
    if answer.text:
        blocks.append(({"type": "text", "text": ""}, "text_delta", "text", answer.text))
    for call in answer.calls:
        opening = {"type": "tool_use", "id": _call_id(), "name": call.name, "input": {}}
        blocks.append((opening, "input_json_delta", "partial_json", call.arguments))

    usage = {"input_tokens": 100, "output_tokens": 0}
    yield _event("message_start", message={"id": "drill", "role": "assistant", "content": [], "usage": usage})
    for index, (opening, delta, key, text) in enumerate(blocks):
        yield _event("content_block_start", index=index, content_block=opening)
        for fragment in _fragments(text):
            yield _event("content_block_delta", index=index, delta={"type": delta, key: fragment})
        yield _event("content_block_stop", index=index)


def _messages_closing(answer: Answer) -> Iterator[str]:
    reason = "max_tokens" if answer.end == "cut" else "tool_use" if answer.calls else "end_turn"
    yield _event("message_delta", delta={"stop_reason": reason}, usage={"output_tokens": 20})
    yield _event("message_stop")


def _chunk(finish_reason: str | None = None, **delta: object) -> str:
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    return f"data: {json.dumps({'id': 'drill', 'object': 'chat.completion.chunk', 'choices': [choice]})}\n\n"


def _completions_content(answer: Answer) -> Iterator[str]:
    yield _chunk(role="assistant")
    yield from (_chunk(reasoning_content=fragment) for fragment in _fragments(answer.reasoning))
    yield from (_chunk(content=fragment) for fragment in _fragments(answer.text))
    for index, call in enumerate(answer.calls):
        function = {"name": call.name, "arguments": ""}
        yield _chunk(tool_calls=[{"index": index, "id": _call_id(), "type": "function", "function": function}])
        for fragment in _fragments(call.arguments):
            yield _chunk(tool_calls=[{"index": index, "function": {"arguments": fragment}}])


def _completions_closing(answer: Answer) -> Iterator[str]:
    yield _chunk("length" if answer.end == "cut" else "tool_calls" if answer.calls else "stop")
    yield "data: [DONE]\n\n"


MESSAGES = Dialect(_messages_content, _messages_closing, lambda refusal: _event("error", error=refusal.body()["error"]))
COMPLETIONS = Dialect(
    _completions_content, _completions_closing, lambda refusal: f"data: {json.dumps(refusal.body())}\n\n"
)
