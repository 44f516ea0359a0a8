"""What a failure can be trusted to say, in one form for both of DSH's adapters."""

import re
import unicodedata
from dataclasses import dataclass

from dsh_restart_task.classify.note import Note, split_note
from dsh_restart_task.classify.patterns import any_of
from dsh_restart_task.failures import Failure

#: No more of a message is read, which bounds the work on hostile text. Providers lead with the cause.
READ_LIMIT = 4096

_ESCAPE = any_of(r'\\{1,8}(?:u([0-9a-fA-F]{4})|[nrt]|(["/]))')
_HTML_PAGE = any_of(r"(?i)<(?:!doctype html|html)\b")
_MARKUP = any_of(r"(?is)<(script|style)\b.*?(?:</\1>|$)", r"<[^<>]*>")
_WORD_JOINT = any_of(r"[_-]", r"(?<=[a-z])(?=[A-Z][a-z])")

#: What follows any of these is an echo of the model's output or of the conversation.
_ECHO_BEGINS = any_of(
    # A quoted `tool_calls` only names a field.
    r"(?i)\b(?:tool|function)[ _.-]?(?:calls?|use|inputs?|arg(?:ument)?s?)\b(?![\"'`][^:])[^:{\"'`]{0,80}[:{\"'`]",
    r"\b(?:tool|function|arguments)\b[^{}\"]{0,80}\{",
    r"\b(?:arguments|args|partial_json|failed_generation|flagged_input|input_value)[\"']? ?[:=]",
    r"[\"'](?:input|content|text|prompt|cmd|command)[\"'] ?:",
    r"\b(?:model|assistant|generated|partial|raw) (?:output|text|response|wrote|said) ?[:=]",
    r"\b(?:could not|failed to|unable to|cannot) parse (?:\w+ ){0,3}(?:event|chunk|json)\b",
    r"\b(?:invalid|malformed) json\b(?! payload)|\bunexpected token\b|\b(?:data|raw)=",
    r"(?:工具|函数)(?:调用|参数|输入)[^:{]{0,30}[:{]|模型输出 ?:",
)
_QUOTATION_BEGINS = any_of(r"[{\[\"'`]")

_LEADING_STATUS = any_of(r"(?i)^(?:[a-z ]{0,30}(?:error|http|status|code)[ :(]{1,3})?([45]\d\d)(?=[ :)]|$)")
_STATUS_FIELD = any_of(r'(?i)(?:"(?:code|status)"|\bstatus[ _]?code"?|\bhttp)[ :=]{1,3}"?([45]\d\d)\b')

#: pi-ai picks among these by searching the text, so a "401" in a token count makes it `AUTH`.
_GUESSED_CODES = frozenset({"AUTH", "RATE_LIMIT", "INVALID_REQUEST", "SERVER", "TIMEOUT", "TRANSPORT"})


@dataclass(frozen=True, kw_only=True)
class Evidence:
    #: DSH's code, or empty when it is only a guess made from the text.
    code: str
    #: The HTTP status of a refusal, whether the adapter reported it or wrote it into the text.
    status: int | None
    #: The provider's own text, in lower case, without anything that it echoes.
    text: str
    #: The same with identifiers split, so that `RateLimit` and `rate_limit` both read "rate limit".
    words: str
    #: What was found when the response could still be read.
    note: Note | None = None
    #: This provider and model have answered before, so their address and name are right.
    route_has_answered: bool = False


def gather_evidence(failure: Failure, *, route_has_answered: bool = False) -> Evidence:
    message, note = split_note(failure.message)
    message = _readable(message[:READ_LIMIT])
    echo = _ECHO_BEGINS.search(message)
    if failure.code == "MALFORMED_RESPONSE":
        echo = _QUOTATION_BEGINS.search(message) or echo
    text = message[: echo.end()] if echo else message

    code, status = failure.code, failure.status
    # Only pi-ai starts a message with the status, which the plugin may since have filled in.
    if status is None or text.startswith(str(status)):
        status = status or _status_in(text)
        if (status and code in _GUESSED_CODES) or (echo and code in {*_GUESSED_CODES, "QUOTA"}):
            code = ""
    return Evidence(
        code=code,
        status=status if status and status >= 300 else None,
        text=text.casefold(),
        words=_WORD_JOINT.sub(" ", text).casefold(),
        note=note,
        route_has_answered=route_has_answered,
    )


def plain(text: str) -> str:
    """Give full-width digits and punctuation their ASCII forms, and words single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).split())


def without_markup(text: str) -> str:
    """The words of an HTML page. Any other text stays as it is."""
    return " ".join(_MARKUP.sub(" ", text).split()) if _HTML_PAGE.search(text) else text


def _readable(message: str) -> str:
    """Undo the JSON escapes and the HTML in which pi-ai passes a response's body on."""
    message = without_markup(_ESCAPE.sub(_unescape, message))
    # Normalising can lengthen a text many times over.
    return plain(message)[:READ_LIMIT]


def _unescape(escape: re.Match[str]) -> str:
    code_point, punctuation = escape.groups()
    return chr(int(code_point, 16)) if code_point else punctuation or " "


def _status_in(text: str) -> int | None:
    found = _LEADING_STATUS.match(text) or _STATUS_FIELD.search(text)
    return int(found[1]) if found else None
