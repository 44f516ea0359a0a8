"""Turns an error that a user pastes into the failure that DSH would have reported."""

import re
import time

from dsh_restart_task.failures import Failure

#: `dsh headless` ends on `dsh: CODE: message`.
PRINTED_CODE = re.compile(r"^(?:dsh: |(?=[A-Z]+_))(?P<code>[A-Z][A-Z0-9_]+): ", re.MULTILINE)
#: DSH's adapters tell these two from the text, ahead of any plugin, and the rules rely on the code.
OUT_OF_CREDIT = re.compile(
    r"insufficient.(quota|balance|credit)|(quota|usage.limit).(exceeded|exhausted|reached)"
    r"|exceed\w*.(\w+.){0,2}quota|(balance|credits?).(exhausted|depleted)|out.of.(credit|budget)",
    re.IGNORECASE,
)
CONTEXT_OVERFLOW = re.compile(
    r"context.(length|window).(limit.)?(exceed|overflow)|max\w* (\w+ )?context (length|window)"
    r"|too (long|large) for (th\w+ )?(model|context)"
    r"|(input|prompt|request|message).{0,40}(exceed|overflow|is larger than).{0,40}\bcontext",
    re.IGNORECASE,
)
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
    """In the order of DSH's default adapter."""
    for words, code in ADAPTERS_OWN.items():
        if f"DeepSeek Messages {words}" in text:
            return code
    if status in (401, 403):
        return "AUTH"
    if status == 402 or OUT_OF_CREDIT.search(text):
        return "QUOTA"
    if status == 429:
        return "RATE_LIMIT"
    if CONTEXT_OVERFLOW.search(text):
        return "CONTEXT_WINDOW_EXCEEDED"
    if status is None:
        return UNCLASSIFIED
    if status in (400, 413):
        return "INVALID_REQUEST"
    # Under 200, the error was an event inside the stream.
    return "SERVER" if status >= 500 or status == 200 else f"HTTP_{status}"
