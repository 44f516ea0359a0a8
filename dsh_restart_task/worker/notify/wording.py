"""What a notification says: a few sentences for a person, or JSON for a program."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Literal

from dsh_restart_task.records import Outcome, Record
from dsh_restart_task.text import Text

Language = Literal["en", "zh"]

HEADLINES = {
    Outcome.GAVE_UP: Text("DSH: a task needs you", "DSH：任务需要你处理"),
    Outcome.WAITING_FOR_YOU: Text("DSH: a task is waiting for you", "DSH：任务在等你回应"),
    Outcome.WAITING_FOR_RESET: Text("DSH: waiting for a limit to lift", "DSH：正在等待限额重置"),
    Outcome.STILL_WAITING: Text("DSH: waiting out an outage", "DSH：正在等待服务恢复"),
    Outcome.SWITCHED: Text("DSH: a spare model took over", "DSH：已换用备用模型"),
    Outcome.RESUMED: Text("DSH: resumed after a restart", "DSH：重启后已恢复任务"),
    Outcome.FINISHED: Text("DSH: finished", "DSH：任务已完成"),
}
GOES_ON_LATER = Text(
    "It goes on by itself. To go on sooner, choose another model.", "之后会自动继续。如想尽快继续，可换用其他模型。"
)
GOES_ON = Text("You need do nothing.", "你无需操作。")
WHAT_TO_DO = {
    Outcome.GAVE_UP: Text("Open the session to continue it.", "请打开会话继续任务。"),
    Outcome.WAITING_FOR_YOU: Text("Open the session to answer.", "请打开会话作出回应。"),
    Outcome.WAITING_FOR_RESET: GOES_ON_LATER,
    Outcome.STILL_WAITING: GOES_ON_LATER,
    Outcome.SWITCHED: GOES_ON,
    Outcome.RESUMED: GOES_ON,
    Outcome.FINISHED: Text("Open the session to read the result.", "打开会话即可查看结果。"),
}
DSH_NEEDS_YOU = Text("DSH needs you", "DSH 需要你处理")
TEST_HEADLINE = Text("DSH: a test", "DSH：测试通知")
TEST_BODY = Text("Notifications about your tasks will arrive here.", "任务相关的通知会发送到这里。")
TITLE = Text("“{title}”", "“{title}”")
SUBAGENT = Text("A subagent of “{title}”", "“{title}”的子代理")
MORE = Text("and {count} more", "以及另外 {count} 个")
LIFTS_AT = Text("The limit lifts at {time}.", "限额将于 {time} 重置。")
HAPPENED_AT = Text("This was at {time}.", "发生于 {time}。")

#: A message is within the 2,000 characters or bytes that the strictest chat services take.
MAX_TITLES = 5
MAX_TITLE_CHARS = 80
#: A message that is this late says when it happened.
LATE_S = 120

#: Chat services read these as mentions, links and styles, and each escapes differently. None reads the look-alikes.
LOOK_ALIKES = str.maketrans("@<>[]*`~|\\&", "＠＜＞［］＊｀～｜＼＆")
#: They also make a link of whatever resembles an address.
IN_AN_ADDRESS = re.compile(r"(?<=\w)\.(?=[^\W\d])|(?<=\d)\.(?=\d+\.)|:(?=//)")


@dataclass(frozen=True)
class Name:
    """How a person knows a session. A subagent goes by its parent's title."""

    title: str
    is_subagent: bool = False


@dataclass(frozen=True)
class Message:
    headline: str
    body: str


def compose(records: Sequence[Record], names: Mapping[str, Name], language: Language, now: float) -> Message:
    """One message for records of one outcome. The first says what happened."""
    first = records[0]
    sentences = [first.why]
    if first.outcome in (Outcome.GAVE_UP, Outcome.WAITING_FOR_RESET) and (time := _local_time(first.reset_at)):
        sentences.append(LIFTS_AT.format(time=time))
    if now - first.at >= LATE_S:
        sentences.append(HAPPENED_AT.format(time=_local_time(first.at)))
    if first.outcome is Outcome.GAVE_UP and first.advice:
        sentences.append(first.advice)
    elif first.session_id:
        sentences.append(WHAT_TO_DO[first.outcome])

    session_ids = list(dict.fromkeys(record.session_id for record in records if record.session_id))
    distinct = list(dict.fromkeys(names.get(session_id, Name(session_id)) for session_id in session_ids))
    lines = list(map(_quoted, distinct[:MAX_TITLES]))
    if unnamed := len(session_ids) - len(lines):
        lines.append(MORE.format(count=unnamed))
    lines.append(Text(" ".join(each.en for each in sentences), "".join(each.zh for each in sentences)))
    headline = HEADLINES[first.outcome] if session_ids else DSH_NEEDS_YOU
    return Message(getattr(headline, language), "\n".join(getattr(line, language) for line in lines))


def compose_test(language: Language) -> Message:
    return Message(getattr(TEST_HEADLINE, language), getattr(TEST_BODY, language))


def as_json(record: Record) -> dict[str, object]:
    """The time is when the limit lifts for a record that has one, and otherwise when it happened."""
    time = _moment(record.reset_at) or _moment(record.at)
    return {
        "event": record.outcome.value,
        "sessionId": record.session_id or None,
        "class": record.failure_class and record.failure_class.value,
        "code": record.code,
        "status": record.status,
        "time": time and time.astimezone(timezone.utc).isoformat(timespec="seconds"),
    }


def as_plain_text(title: str) -> str:
    """A model writes the title, perhaps at the bidding of a page that it has read."""
    one_line = " ".join("".join(char if char.isprintable() else " " for char in title).split())
    unlinked = IN_AN_ADDRESS.sub(lambda found: "\N{ONE DOT LEADER}" if found[0] == "." else "\N{RATIO}", one_line)
    return unlinked[:MAX_TITLE_CHARS].translate(LOOK_ALIKES)


def _quoted(name: Name) -> Text:
    return (SUBAGENT if name.is_subagent else TITLE).format(title=as_plain_text(name.title))


def _local_time(at: float | None) -> str | None:
    moment = _moment(at)
    return moment.strftime("%Y-%m-%d %H:%M %Z") if moment else None


def _moment(at: float | None) -> datetime | None:
    try:
        return None if at is None else datetime.fromtimestamp(at).astimezone()
    except (OverflowError, OSError, ValueError):  # A provider can state any time at all.
        return None
