"""Find how long a refusal says that it lasts.

Errors are full of times that are no reset: windows, timeouts, log stamps and ids. So a time counts only
beside a cue that makes it one, such as "try again in", "resets at", `retryDelay` or "后重试".
"""

from collections.abc import Iterator

from dsh_restart_task.policy.durations import find_durations
from dsh_restart_task.policy.patterns import Pattern
from dsh_restart_task.policy.timestamps import read_timestamp

#: Monthly quotas are the longest that reset. A time beyond them is a mistake or a placeholder.
LONGEST_WAIT_S = 35 * 86400

#: How far a cue may lie from its time, in characters.
_CUE_REACH = 80
#: Numbers from here on are moments, not lengths: September 2001 in seconds, and in milliseconds.
_EPOCH_S, _EPOCH_MS = 1e9, 1e12

_RETRY = (
    r"(?:try(?: \w+){0,2} again|retry(?: (?:the|your|this) request)?|resubmit|(?:come|check) back|try later)"
)
_LIFTS = (
    r"(?:(?<!connection )(?<!stream )(?<!last )(?<!was )resets?|resetting|refresh(?:es|ed)?|renew(?:s|ed|al)?"
    r"|replenish(?:es|ed)?|refill(?:s|ed)?|recover(?:s|y)?|resumes?|restored|lift(?:s|ed)|unlock(?:s|ed)"
    r"|unblocked|clears|reopens|available|allowed|be back|regain access"
    r"|(?:cooldown|window|limit|ban) (?:ends|expires))"
    r"(?: again| automatically| daily)?"
)
_ROUGHLY = r"(?:(?:about|around|approximately|approx\.|roughly|at least|another|under|less than|up to) |~ ?)?"
_ZH_LIFTS = "(?:重试|再试|尝试|再来|重置|恢复|刷新|解除|解锁|解封|可用|继续|重新|再次|再发|再请求|重試|再試)"
_FIELD_NAME = (
    r"(?:retry[ _-]?(?:after|delay|in|at)|(?<!last_)(?<!last)(?<!connection )resets?"
    r"(?:[ _-]?(?:after|in|at|time|timestamp|delay|date))?"
    r"|reset-(?:requests|tokens)|wait[_-]?(?:time|seconds)|cooldown(?:[_-]?remaining)?"
    r"|available[_-]?at|(?:blocked|locked)[_-]?until)"
    r"(?:[ _-]?(?P<unit>ms|millis(?:econds)?|s|sec(?:ond)?s?|utc|unix|epoch))?"
)
_FIELD = rf"{_FIELD_NAME}[\"']? ?[:=] ?\[?[\"']?"

_BEFORE_DURATION = Pattern(
    rf"\b(?:{_RETRY}|{_LIFTS})(?: later)?,? (?:in|after):? {_ROUGHLY}$",
    rf"\b(?:retrying in|wait(?: for)?|back off for) {_ROUGHLY}$",
    rf"\b(?:blocked|limited|throttled|cooling down|paused) for {_ROUGHLY}$",
    rf"\b(?:time (?:until|to) reset|time remaining|remaining time):? {_ROUGHLY}$",
    rf"{_FIELD}$",
    r"(?:(?:请|需要?)再?(?:等待|稍等|稍候|等候|等)|(?:重置|恢复|冷却|解除)[^。,;]{0,4}?(?:还有|还需|还剩|剩余|倒计时)"
    r"|剩余(?:等待|冷却)?时间)[ :约]{0,3}$",
)
_AFTER_DURATION = Pattern(
    rf" ?(?:左右)?[之以]?[后後],?[^。,;]{{0,6}}?{_ZH_LIFTS}",
    r" (?:(?:remaining |left )?(?:until|before|till) (?:\w+ ){0,3}(?:reset|retry|trying))",
)
#: "Every 5 hours" and "timeout of 30 s before retrying" measure something else.
_BEFORE_OTHER_LENGTH = Pattern(
    r"(?:每隔?|\bevery|\bper|timeout(?: of)?|timed out after|\bmax\w*[ _]\w+[ :=\"]*|-) ?$"
)
#: In "available in 1 minute windows" or "resets in 5 hour cycles" the length belongs to the noun.
_AFTER_OTHER_LENGTH = Pattern(r" (?:window|cycle|interval|period|increment|exceeded|timeout)|的")

_BEFORE_TIMESTAMP = Pattern(
    rf"\b(?:{_RETRY}|{_LIFTS})(?: (?:at|on|after|by|from)| time(?: is)?)?:? (?:approximately |around )?",
    r"(?<!valid )\b(?:until|till) |limit reached\|",
    _FIELD,
    r"(?<!上次)(?:重置|恢复|刷新|解除|解封|解锁|可用|重试)(?:时间|日期|于)[ :为是]{0,3}(?:北京时间 ?)?",
)
#: Chinese puts the verb after the time, so a timestamp here still needs `_AFTER_CHINESE_TIMESTAMP`.
_BEFORE_CHINESE_TIMESTAMP = Pattern(
    r"(?:将[于在]?|[请可会][于在]?|预计[于在]?|[于在至到]|每[日天]|, ?|额度) ?(?:北京时间 ?)?"
)
_AFTER_CHINESE_TIMESTAMP = Pattern(rf" ?(?:左右|[之以]?后)?(?:自动|再|即可|进行)?{_ZH_LIFTS}")

_BARE_NUMBER = Pattern(r"(\d{1,13}(?:\.\d{1,9})?)(?=$|[\"',;)}\]]|\.(?!\d)| ?\()(?!,\d)")
#: Cues after which a number without a unit is seconds, as in the `Retry-After` header.
_COUNTS_SECONDS = Pattern(r"after|seconds|(?:retry|resets?)[_-]?in\b")
_ANY_CUE = Pattern(
    r"try|re(?:set|submit|fresh|new|plenish|fill|cover|sume|store|open|gain|maining)|wait|until|till|back|lift|lock",
    r"clears|available|allowed|cool|ends|expires|limited|throttled|paused|reached\|",
    r"[重再恢刷解等稍剩冷尝继]|可用",
)


def stated_wait(text: str, *, at: float, retry_after_s: float | None = None) -> float | None:
    """Seconds from `at` until a refusal ends, by its `Retry-After` and its lower-case text.

    When several times are stated the latest counts, so that nothing is sent early.
    """
    waits = [] if retry_after_s is None else [retry_after_s]
    if _ANY_CUE.found_in(text):
        waits += [*_durations(text), *_moments(text, at)]
    return max((wait for wait in waits if 0 < wait <= LONGEST_WAIT_S), default=None)


def _durations(text: str) -> Iterator[float]:
    for start, end, seconds in find_durations(text):
        before = text[max(0, start - _CUE_REACH) : start]
        is_cued = _AFTER_DURATION.regex.match(text, end) or _BEFORE_DURATION.found_in(before)
        if is_cued and not (
            _BEFORE_OTHER_LENGTH.found_in(before) or _AFTER_OTHER_LENGTH.regex.match(text, end)
        ):
            yield seconds


def _moments(text: str, at: float) -> Iterator[float]:
    for cue in _BEFORE_TIMESTAMP.regex.finditer(text):
        if timestamp := read_timestamp(text, cue.end(), at=at):
            yield timestamp[1]
        elif bare := _BARE_NUMBER.regex.match(text, cue.end()):
            value = float(bare[1])
            if value >= _EPOCH_S:
                yield (value / 1000 if value >= _EPOCH_MS else value) - at
            elif unit := cue["unit"]:
                yield value / 1000 if unit.startswith("m") else value
            elif _COUNTS_SECONDS.found_in(cue[0]):
                yield value
    for cue in _BEFORE_CHINESE_TIMESTAMP.regex.finditer(text):
        timestamp = read_timestamp(text, cue.end(), at=at)
        if timestamp and _AFTER_CHINESE_TIMESTAMP.regex.match(text, timestamp[0]):
            yield timestamp[1]
