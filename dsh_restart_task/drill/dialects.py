"""An answer as server-sent events, in the Anthropic Messages, OpenAI chat completions and Responses formats."""

import json
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from dsh_restart_task.drill.replies import Answer, Refusal

FRAGMENT_CHARS = 12


@dataclass(frozen=True)
class Dialect:
    #: Given the signature for the answer's reasoning.
    content: Callable[[Answer, str], Iterator[str]]
    closing: Callable[[Answer], Iterator[str]]
    error: Callable[[Refusal], str]


def _fragments(text: str) -> Iterator[str]:
    return (text[start : start + FRAGMENT_CHARS] for start in range(0, len(text), FRAGMENT_CHARS))


def _new_id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex[:12]}"


def _event(type: str, **data: object) -> str:
    return f"event: {type}\ndata: {json.dumps({'type': type, **data})}\n\n"


def _messages_content(answer: Answer, signature: str) -> Iterator[str]:
    blocks: list[tuple[dict[str, Any], str, str, str]] = []
    if answer.reasoning:
        blocks.append(({"type": "thinking", "thinking": ""}, "thinking_delta", "thinking", answer.reasoning))
    if answer.text:
        blocks.append(({"type": "text", "text": ""}, "text_delta", "text", answer.text))
    for call in answer.calls:
        opening = {"type": "tool_use", "id": _new_id("call"), "name": call.name, "input": {}}
        blocks.append((opening, "input_json_delta", "partial_json", call.arguments))

    usage = {"input_tokens": 100, "output_tokens": 0}
    yield _event("message_start", message={"id": "drill", "role": "assistant", "content": [], "usage": usage})
    for index, (opening, delta, key, text) in enumerate(blocks):
        yield _event("content_block_start", index=index, content_block=opening)
        for fragment in _fragments(text):
            yield _event("content_block_delta", index=index, delta={"type": delta, key: fragment})
        if opening["type"] == "thinking":
            yield _event("content_block_delta", index=index, delta={"type": "signature_delta", "signature": signature})
        if answer.closes_last_block or index < len(blocks) - 1:
            yield _event("content_block_stop", index=index)


def _messages_closing(answer: Answer) -> Iterator[str]:
    reason = "max_tokens" if answer.end == "cut" else "tool_use" if answer.calls else "end_turn"
    yield _event("message_delta", delta={"stop_reason": reason}, usage={"output_tokens": 20})
    yield _event("message_stop")


def _chunk(finish_reason: str | None = None, **delta: object) -> str:
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    return f"data: {json.dumps({'id': 'drill', 'object': 'chat.completion.chunk', 'choices': [choice]})}\n\n"


def _completions_content(answer: Answer, _signature: str) -> Iterator[str]:
    yield _chunk(role="assistant")
    yield from (_chunk(reasoning_content=fragment) for fragment in _fragments(answer.reasoning))
    yield from (_chunk(content=fragment) for fragment in _fragments(answer.text))
    for index, call in enumerate(answer.calls):
        function = {"name": call.name, "arguments": ""}
        yield _chunk(tool_calls=[{"index": index, "id": _new_id("call"), "type": "function", "function": function}])
        for fragment in _fragments(call.arguments):
            yield _chunk(tool_calls=[{"index": index, "function": {"arguments": fragment}}])


def _completions_closing(answer: Answer) -> Iterator[str]:
    yield _chunk("length" if answer.end == "cut" else "tool_calls" if answer.calls else "stop")
    yield "data: [DONE]\n\n"


def _responses_content(answer: Answer, signature: str) -> Iterator[str]:
    # Each item's id names the reasoning item that it was made with, for the rules to check.
    reasoning_id = _new_id("rs") if answer.reasoning else ""
    items: list[tuple[dict[str, Any], str, str]] = []
    if answer.reasoning:
        summary = [{"type": "summary_text", "text": answer.reasoning}]
        item = {"type": "reasoning", "id": reasoning_id, "summary": summary, "encrypted_content": signature}
        items.append((item, "reasoning_summary_text", answer.reasoning))
    if answer.text:
        content = [{"type": "output_text", "text": answer.text}]
        item = {"type": "message", "id": _new_id("msg") + reasoning_id, "role": "assistant", "content": content}
        items.append((item, "output_text", answer.text))
    for call in answer.calls:
        ids = {"id": _new_id("fc") + reasoning_id, "call_id": _new_id("call")}
        item = {"type": "function_call", **ids, "name": call.name, "arguments": call.arguments}
        items.append((item, "function_call_arguments", call.arguments))

    yield _event("response.created", response={"id": "drill", "status": "in_progress"})
    for index, (item, delta, text) in enumerate(items):
        opening = {key: value for key, value in item.items() if key not in ("summary", "content", "arguments")}
        yield _event("response.output_item.added", output_index=index, item=opening)
        for fragment in _fragments(text):
            yield _event(f"response.{delta}.delta", output_index=index, delta=fragment)
        if answer.closes_last_block or index < len(items) - 1:
            yield _event("response.output_item.done", output_index=index, item=item)


def _responses_closing(answer: Answer) -> Iterator[str]:
    status = "incomplete" if answer.end == "cut" else "completed"
    details = {"reason": "max_output_tokens"} if answer.end == "cut" else None
    usage = {"input_tokens": 100, "output_tokens": 20, "total_tokens": 120}
    response = {"id": "drill", "status": status, "incomplete_details": details, "usage": usage}
    yield _event(f"response.{status}", response=response)


MESSAGES = Dialect(_messages_content, _messages_closing, lambda refusal: _event("error", error=refusal.body()["error"]))
COMPLETIONS = Dialect(
    _completions_content, _completions_closing, lambda refusal: f"data: {json.dumps(refusal.body())}\n\n"
)
RESPONSES = Dialect(
    _responses_content,
    _responses_closing,
    lambda refusal: _event("error", code=refusal.code or refusal.type, message=refusal.message),
)
