"""The history in a request, and the rules by which providers refuse one.

| format | rule | as documented or reported for |
|---|---|---|
| all | A tool call is answered at once, and no message is empty. | all |
| Messages | Signed thinking is bound to every message before it. | Anthropic |
| Messages | Thinking is signed and is not last. A prefill does not end in whitespace. | Anthropic |
| Messages, chat | A reply's reasoning is passed back with it. | DeepSeek |
| Responses | A reasoning item and the item that followed it are sent together. | OpenAI |
"""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from dsh_restart_task.drill.dialects import COMPLETIONS, MESSAGES, RESPONSES, Dialect
from dsh_restart_task.drill.replies import Answer, Message

Item = dict[str, Any]
#: A joined answer is known by how its first piece began.
OPENING_CHARS = 4


@dataclass(frozen=True)
class History:
    dialect: Dialect
    model: str
    #: As they were sent.
    items: list[Item]
    messages: tuple[Message, ...]
    #: A digest of what comes before each message, and last of all of it.
    prefixes: list[str]

    @classmethod
    def read(cls, dialect: Dialect, body: Item) -> "History":
        items = body["input" if dialect is RESPONSES else "messages"]
        messages = tuple(_responses_messages(items) if dialect is RESPONSES else map(_message, items))
        digest = hashlib.sha256()
        prefixes = [digest.hexdigest()]
        for message in messages:
            # DSH revises its own system prompt, which is no test of the plugin.
            if message.role not in ("system", "developer"):
                digest.update(json.dumps([message.role, message.text, message.reasoning]).encode())
            prefixes.append(digest.hexdigest())
        return cls(dialect, body["model"], items, messages, prefixes)

    def signature(self, reasoning: str, position: int = -1) -> str:
        return hashlib.sha256(json.dumps([self.prefixes[position], reasoning]).encode()).hexdigest()

    def reply_key(self, prefix: str, text: str) -> object:
        return self.dialect, self.model, prefix, text[:OPENING_CHARS]


class Rules:
    def __init__(self) -> None:
        self._reasoned: set[object] = set()

    def note(self, history: History, answer: Answer) -> None:
        """Remember an answer that was sent to its end."""
        reply = history.reply_key(history.prefixes[-1], answer.text)
        (self._reasoned.add if answer.reasoning and answer.text else self._reasoned.discard)(reply)

    def violation(self, history: History) -> str | None:
        """Why a provider would refuse it."""
        check = {MESSAGES: _check_messages, COMPLETIONS: _check_completions, RESPONSES: _check_responses}
        return next(check[history.dialect](history), None) or next(self._check_passed_back(history), None)

    def _check_passed_back(self, history: History) -> Iterator[str]:
        if history.dialect is COMPLETIONS or _is_deepseek(history):
            # A prefill is no reply yet.
            for message, prefix in zip(history.messages[:-1], history.prefixes, strict=False):
                had_reasoning = history.reply_key(prefix, message.text) in self._reasoned
                if message.role == "assistant" and had_reasoning and not message.reasoning:
                    yield "The `reasoning_content` in the thinking mode must be passed back to the API."


def _check_messages(history: History) -> Iterator[str]:
    is_anthropic = not _is_deepseek(history)
    # A compaction changes every prefix, with or without the plugin.
    is_bound = not any("<compacted-summary>" in message.text for message in history.messages)
    for at, item in enumerate(history.items):
        blocks = _blocks(item)
        if not blocks or any(block["type"] == "text" and not block["text"] for block in blocks):
            yield f"messages.{at}: text content blocks must be non-empty"
        for block in (block for block in blocks if block["type"] == "thinking"):
            signature = block.get("signature")
            if not signature and is_anthropic:
                yield f"messages.{at}: thinking.signature: Field required"
            if signature and is_bound and signature != history.signature(block["thinking"], at):
                yield f"messages.{at}: Invalid `signature` in `thinking` block, bound to a different conversation."
        if is_anthropic and blocks[-1]["type"] == "thinking":
            yield f"messages.{at}: The final block in an assistant message cannot be `thinking`."
        results = {block.get("tool_use_id") for after in history.items[at + 1 : at + 2] for block in _blocks(after)}
        if any(block["type"] == "tool_use" and block["id"] not in results for block in blocks):
            yield f"messages.{at}: `tool_use` ids were found without `tool_result` blocks immediately after"
    last = history.messages[-1]
    if last.role == "assistant" and last.text[-1:].isspace():
        yield "messages: final assistant content cannot end with trailing whitespace"


def _check_completions(history: History) -> Iterator[str]:
    for at, item in enumerate(history.items):
        calls = {call["id"] for call in item.get("tool_calls") or ()}
        if item["role"] == "assistant" and not (item.get("content") or calls):
            yield "Invalid assistant message: content or tool_calls must be set"
        if calls != {after.get("tool_call_id") for after in history.items[at + 1 : at + 1 + len(calls)]}:
            yield "An assistant message with 'tool_calls' must be followed by tool messages responding to each id."


def _check_responses(history: History) -> Iterator[str]:
    items = history.items
    ids = {item.get("id") for item in items}
    answered = {item["call_id"] for item in items if item.get("type") == "function_call_output"}
    for item, following in zip(items, [*items[1:], {}], strict=True):
        kind, item_id = item.get("type"), item.get("id") or ""
        if kind == "reasoning" and not (following.get("id") or "").endswith(item_id):
            yield f"Item '{item_id}' of type 'reasoning' was provided without its required following item."
        if "rs_" in item_id and item_id[item_id.index("rs_") :] not in ids:
            yield f"Item '{item_id}' of type '{kind}' was provided without its required 'reasoning' item."
        if kind == "message" and not _text(item["content"]):
            yield f"Item '{item_id}' of type 'message' has no content."
        if kind == "function_call" and item["call_id"] not in answered:
            yield f"No tool output found for function call {item['call_id']}."


def _is_deepseek(history: History) -> bool:
    return history.model.startswith("deepseek")


def _blocks(item: Item) -> list[Item]:
    content = item.get("content") or []
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _message(item: Item) -> Message:
    thinking = "".join(block.get("thinking", "") for block in _blocks(item))
    return Message(item["role"], _text(item.get("content")), item.get("reasoning_content") or thinking)


def _responses_messages(items: list[Item]) -> Iterator[Message]:
    reasoning = ""
    for item in items:
        if item.get("type") == "reasoning":
            reasoning += _text(item["summary"])
        elif item.get("type") == "function_call_output":
            yield Message("tool", _text(item["output"]))
        else:
            yield Message(item.get("role", "assistant"), _text(item.get("content")), reasoning)
            reasoning = ""


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(filter(None, (_text(part.get("text", part.get("content"))) for part in content)))
    return content or ""
