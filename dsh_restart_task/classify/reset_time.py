"""Find how long a refusal says that it lasts.

Errors are full of times that are no reset: windows, timeouts, log stamps and ids. So a time counts only
beside a cue that makes it one, such as "try again in", "resets at", `retryDelay` or "后重试".
"""

import re
from collections.abc import Iterator

from dsh_restart_task.classify.durations import find_durations
from dsh_restart_task.classify.patterns import any_of
from dsh_restart_task.classify.timestamps import read_timestamp

#: Monthly quotas are the longest that reset. A time beyond them is a mistake or a placeholder.
LONGEST_WAIT_S = 35 * 86400

#: How far a cue may lie from its time, in characters.
_CUE_REACH = 80
#: Numbers from here on are moments, not lengths: September 2001 in seconds, and in milliseconds.
_EPOCH_S, _EPOCH_MS = 1e9, 1e12

_RETRY = r"(?:again|(?:re|please )try(?: (?:the|your|this) request)?|resubmit|back|try later)"
_LIFTS = (
    r"(?:(?<!connection )(?<!stream )(?<!last )(?<!was )resets?|resetting|refresh(?:es|ed)?|renew(?:s|ed|al)?"
    r"|replenish(?:es|ed)?|refill(?:s|ed)?|recover(?:s|y)?|resumes?|restored|lift(?:s|ed)|unlock(?:s|ed)"
    r"|unblocked|clears|reopens|available|regain access|(?:cooldown|window|limit|ban|block) (?:ends|expires)"
    r"|next (?:window|period|cycle) (?:starts|begins|opens)|next request(?: is)? allowed)"
    r"(?: automatically| daily)?"
)
_ROUGHLY = (
    r"(?:(?:about|around|approximately|approx\.|roughly|at least|another|under|less than|up to"
    r"|the next) |~ ?)?"
)
_ZH_LIFTS = "(?:重试|重試|再|尝试|重置|恢复|刷新|更新|解除|解锁|解封|可用|继续|重新)"
#: A JSON field or a header, up to its value.
_FIELD = (
    r"(?:retry[ _-]?(?:after|delay|in|at)|reset-(?:requests|tokens)"
    r"|(?<!last_)(?<!last )(?<!last)(?<!connection )resets?"
    r"(?:[ _-]?(?:after|in|at|time(?:stamp)?|delay|date))?"
    r"|wait(?:[_-]?time)?|cooldown(?:[_-]?remaining)?|available[_-]?at|(?:blocked|locked)[_-]?until)"
    r"(?:[ _-]?(?P<unit>ms|millis(?:econds)?|s|sec(?:ond)?s?)|[_-]?(?:utc|unix|epoch))?"
    r"[\"']? ?[:=] ?\[?[\"']?"
)

_BEFORE_DURATION = any_of(
    rf"\b(?:(?:{_RETRY}|{_LIFTS})(?: later)?,? (?:in|after)|retrying in|wait(?: for)?|more \w+ in"
    r"|(?:back off|blocked|limited|throttled|cooling down|paused|locked|suspended) for|cooldown(?: of| for)?"
    rf"|time (?:until|to) reset|time remaining|remaining time):? {_ROUGHLY}$",
    rf"{_FIELD}$",
    r"(?:(?:请|需要?)再?(?:等待|稍等|稍候|等候|等)|剩余(?:等待|冷却)?时间|冷却时间"
    r"|(?:重置|恢复|冷却|解除)[^。,;]{0,4}?(?:还有|还需|还剩|剩余|倒计时))[ :约]{0,3}$",
)
_AFTER_DURATION = any_of(
    rf" ?(?:左右)?[之以]?[后後](?:,请?|(?!超时|失败|仍)[^。,;]{{0,6}}?){_ZH_LIFTS}",
    r" (?:remaining |left )?(?:until|before|till) (?:\w+ ){0,3}(?:reset|retry|trying)",
)
#: Despite their cues, "每 5 小时后重置" and "resets in 5 hour cycles" measure something else.
_BEFORE_OTHER_LENGTH = any_of(
    r"(?:每隔?|\bevery|\bper|timeout(?: of)?|(?:timed out|failed)(?: again)? after|-) ?$",
    r"\bmax\w*[ _]\w+[ :=\"]{1,4}$",
)
_AFTER_OTHER_LENGTH = any_of(r" (?:window|cycle|interval|period|increment|exceeded|timeout)|的")

_BEFORE_TIMESTAMP = any_of(
    _FIELD,
    rf"\b(?:{_RETRY}|{_LIFTS})(?: (?:at|on|after|by|from)| time(?: is)?)?:? {_ROUGHLY}",
    r"(?<!valid )\b(?:until|till) |limit reached\|",
    r"(?<!上次)(?:重置|恢复|刷新|解除|解封|解锁|可用|重试)(?:时间|日期|于)[ :为是]{0,3}(?:北京时间 ?)?",
)
#: Chinese puts the verb after the time, so this cue comes in two halves.
_BEFORE_CHINESE_TIMESTAMP = any_of(r"(?:(?:[将请可会,]|预计|额度)[于在]?|[于在至到]|每[日天]) ?(?:北京时间 ?)?")
_AFTER_CHINESE_TIMESTAMP = any_of(rf" ?(?:左右|[之以]?后)?(?:自动|即可|进行)?{_ZH_LIFTS}")

_BARE_NUMBER = any_of(r"(\d{1,13}(?:\.\d{1,9})?)(?=$|[\"',;)}\]]|\.(?!\d)| ?\()(?!,\d)")
#: Cues after which a number without a unit is seconds, as in the `Retry-After` header.
_COUNTS_SECONDS = any_of(r"after|(?:retry|resets?)[_-]?in\b")


def stated_wait(text: str, *, at: float, retry_after_s: float | None = None) -> float | None:
    """Seconds from `at` until a refusal ends, by its `Retry-After` and its lower-case text.

    When several times are stated the latest counts, so that nothing is sent early.
    """
    waits = [retry_after_s, *_cued_durations(text), *_cued_moments(text, at)]
    return max((wait for wait in waits if wait and 0 < wait <= LONGEST_WAIT_S), default=None)


def _cued_durations(text: str) -> Iterator[float]:
    for start, end, seconds in find_durations(text):
        before = text[max(0, start - _CUE_REACH) : start]
        if _BEFORE_OTHER_LENGTH.search(before) or _AFTER_OTHER_LENGTH.match(text, end):
            continue
        if _AFTER_DURATION.match(text, end) or _BEFORE_DURATION.search(before):
            yield seconds


def _cued_moments(text: str, at: float) -> Iterator[float | None]:
    for cue in _BEFORE_TIMESTAMP.finditer(text):
        timestamp = read_timestamp(text, cue.end(), at=at)
        yield timestamp.wait_s if timestamp else _bare_number_after(cue, at)
    if text.isascii():
        return
    for cue in _BEFORE_CHINESE_TIMESTAMP.finditer(text):
        timestamp = read_timestamp(text, cue.end(), at=at)
        if timestamp and _AFTER_CHINESE_TIMESTAMP.match(text, timestamp.end):
            yield timestamp.wait_s


def _bare_number_after(cue: re.Match[str], at: float) -> float | None:
    """A number with no unit: an epoch time by its size, or else a length in the unit that its cue implies."""
    found = _BARE_NUMBER.match(cue.string, cue.end())
    if found is None:
        return None
    value, unit = float(found[1]), cue["unit"] or ""
    seconds = value / 1000 if value >= _EPOCH_MS or unit.startswith("m") else value
    if seconds >= _EPOCH_S:
        return seconds - at
    return seconds if unit or _COUNTS_SECONDS.search(cue[0]) else None
