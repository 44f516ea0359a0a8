"""Whether a text ends in a loop. Time and memory are linear in its length."""

import re
from collections import Counter
from dataclasses import dataclass

from dsh_restart_task.policy.markdown import fences, without_code
from dsh_restart_task.protocol.rescue import LOOP_SAMPLE_CHARS


@dataclass(frozen=True)
class Room:
    """How many characters of repetition make a loop."""

    prose: int
    #: Code, tables, data and tool arguments, which repeat by nature.
    data: int


#: For dropping a reply.
WHILE_STREAMING = Room(prose=4000, data=60_000)
#: For not continuing one, where a wrong guess only leaves it as DSH alone would.
AT_A_CUT = Room(prose=1500, data=16_000)

MIN_REPEATS = 3
#: A sentence is stale once it has been written this often.
STALE_SENTENCE_COUNT = 4
MAX_DATA_SHARE = 0.12
MIN_PUNCTUATED_SHARE = 0.8

SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")
SENTENCE_ENDS = tuple(".!?:。！？：…")
LIST_NUMBER = re.compile(r"^[ \t]*\d+(?:[.)] |、)", re.MULTILINE)
DATA_CHARACTER = re.compile(r"[\d{}\[\]<>=|;_/\\\t\"]|,(?=\S)")
DATA_LINE = re.compile(r"^(?:\|| {4}|\t|\W{0,2}(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b).*", re.MULTILINE)
ASCII_WORD = re.compile(r"[A-Za-z0-9]")


def ends_in_loop(text: str, room: Room = AT_A_CUT, *, is_data: bool = False) -> bool:
    text = text[-LOOP_SAMPLE_CHARS:]
    if _repeats_exactly(text, room.data):
        return True
    if is_data:
        return False
    repeated = _repeats_exactly(text, room.prose) or _reshuffles_sentences(text, room.prose)
    return repeated > 0 and _is_prose(text, len(text) - repeated)


def _repeats_exactly(text: str, room: int) -> int:
    """How much of the end was found to be one passage over and over: at least `room`, or nothing."""
    # Only a forward search is linear in the worst case.
    backwards = text[::-1]
    # An end that is at least one period long recurs exactly one period earlier.
    length = room // 2
    while 2 * length <= len(text):
        period = backwards.find(backwards[:length], 1)
        if period < 0:
            break
        needed = max(room, MIN_REPEATS * period)
        if needed <= len(text) and backwards.startswith(backwards[period:needed]):
            return needed
        length *= 2
    return 0


def _reshuffles_sentences(text: str, room: int) -> int:
    """`room` if that much of the end says nothing new, in whatever order or numbering."""
    if len(text) < room:
        return 0
    counts = Counter(_sentences(text[-2 * room :]))
    latest = _sentences(text[-room:])
    is_stale = all(counts[sentence] >= STALE_SENTENCE_COUNT for sentence in latest)
    # A column of a few values is stale too, but is not made of sentences.
    punctuated = sum(len(sentence) for sentence in latest if sentence.endswith(SENTENCE_ENDS))
    is_sentences = punctuated > MIN_PUNCTUATED_SHARE * sum(map(len, latest))
    return room if is_stale and is_sentences and len(latest) >= STALE_SENTENCE_COUNT else 0


def _sentences(text: str) -> list[str]:
    """Without the first and the last, which may be partial."""
    return [sentence for part in SENTENCE_BREAK.split(LIST_NUMBER.sub("", text)) if (sentence := part.strip())][1:-1]


def _is_prose(text: str, start: int) -> bool:
    around = next((fence for fence in fences(text) if fence.start < start < (fence.end or len(text))), None)
    if around and around.end is None:
        return False
    repeated = text[around.end if around else start :]
    if repeated.isspace():
        return True
    words = LIST_NUMBER.sub("", without_code(repeated))
    # One long token, or one to a line: an encoding, a sequence or a column.
    if not words.strip() or (words.isascii() and " " not in words and ASCII_WORD.search(words)):
        return False
    data_chars = sum(map(len, DATA_LINE.findall(words))) / 2 + len(DATA_CHARACTER.findall(words))
    return data_chars <= MAX_DATA_SHARE * len(words)
