"""Turns an error that a user pastes into the failure that DSH would have reported."""

import re
import time

from dsh_restart_task.failures import Failure

#: `dsh headless` ends on `dsh: CODE: message`.
PRINTED_CODE = re.compile(r"^(?:dsh: |(?=[A-Z]+_))(?P<code>[A-Z][A-Z0-9_]+): ", re.MULTILINE)
#: Failures that the default adapter finds by itself, by how its sentence goes on after "DeepSeek Messages".
ADAPTERS_OWN = {
    "transport failed": "TRANSPORT",
    "stream idle timeout": "TIMEOUT",
    "stream ended": "STREAM_CLOSED",
    "stream: ": "MALFORMED_RESPONSE",
    "SSE ": "MALFORMED_RESPONSE",
    "returned no ": "EMPTY_RESPONSE",
}
#: What DSH calls a failure that it knows only by its text.
UNCLASSIFIED = "PI_AI_ERROR"


def failure_from(text: str, *, status: int | None, code: str | None, retry_after_s: float | None) -> Failure:
    text = text.strip()
    if printed := PRINTED_CODE.search(text):
        code, text = code or printed["code"], text[printed.end() :]
    code = code.strip().upper() if code else _code_for(status, text)
    if status is None and (named := re.fullmatch(r"HTTP_(\d{3})", code)):
        status = int(named[1])
    return Failure(code=code, message=text, status=status, retry_after_s=retry_after_s, at=time.time())


def _code_for(status: int | None, text: str) -> str:
    """As DSH's default adapter has it, but for what that reads from the text, which the rules read too."""
    for words, code in ADAPTERS_OWN.items():
        if f"DeepSeek Messages {words}" in text:
            return code
    if status in (401, 403):
        return "AUTH"
    if status == 402:
        return "QUOTA"
    if status == 429:
        return "RATE_LIMIT"
    if status is None:
        return UNCLASSIFIED
    if status in (400, 413):
        return "INVALID_REQUEST"
    # Under 200, the error was an event inside the stream.
    return "SERVER" if status >= 500 or status == 200 else f"HTTP_{status}"
