"""Read a length of time: `20s`, `6m0s`, "1 day and 3 hours", "两个半小时"."""

from dsh_restart_task.classify.patterns import any_of

_UNIT_SECONDS = {
    name: seconds
    for seconds, names in (
        (0.001, "ms msec msecs millis millisecond milliseconds 毫秒"),
        (1, "s sec secs second seconds 秒 秒钟"),
        (60, "m min mins minute minutes 分 分钟 分鐘"),
        (3600, "h hr hrs hour hours 时 小时 小時 钟头"),
        (86400, "d day days 天"),
        (604800, "week weeks 周 星期"),
    )
    for name in names.split()
}
_ONE_TO_TEN = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER_WORDS: dict[str, float] = {word: value for value, word in enumerate(_ONE_TO_TEN, start=1)}
_NUMBER_WORDS |= {"twelve": 12, "fifteen": 15, "twenty": 20, "thirty": 30, "sixty": 60}
_NUMBER_WORDS |= {"a": 1, "an": 1, "half a": 0.5, "half an": 0.5, "半": 0.5}
_CHINESE_DIGITS = {"两": 2, **{digit: value for value, digit in enumerate("零一二三四五六七八九")}}
_CHINESE_POWERS = {"十": 10, "百": 100, "千": 1000}

CHINESE_NUMBER = "[零一二两三四五六七八九十百千]{1,8}"
_DECIMAL = r"\d{1,3}(?:,\d{3}){1,3}|\d{1,12}(?:\.\d{1,12})?"
_AMOUNT = rf"{_DECIMAL}|{CHINESE_NUMBER}|半|\b(?:{'|'.join(_NUMBER_WORDS)})(?= )"
_UNIT = "|".join(sorted(_UNIT_SECONDS, key=len, reverse=True))

#: One amount with its unit. Of a range such as "1-2 minutes" the upper end counts.
_TERM = any_of(
    rf"(?<![\d.])(?:\d{{1,4}} ?(?:-|–|~|to|到|至) ?)?({_AMOUNT}) ?"
    rf"(?:more )?个?(半)?({_UNIT})(?:\(s\))?(?![a-z])"
)
_JOINT = any_of(r",? ?(?:and |零)?")


def number(written: str) -> float:
    """The value of digits, an English number word or Chinese numerals."""
    if written in _NUMBER_WORDS:
        return _NUMBER_WORDS[written]
    if written.isascii():
        return float(written.replace(",", ""))
    total = digit = 0
    for character in written:
        if character in _CHINESE_POWERS:
            total += (digit or 1) * _CHINESE_POWERS[character]
            digit = 0
        else:
            digit = _CHINESE_DIGITS[character]
    return total + digit


def find_durations(text: str) -> list[tuple[int, int, float]]:
    """Each length of time in a lower-case text, as its start, its end and its seconds."""
    found: list[tuple[int, int, float]] = []
    previous_unit_s = 0.0
    for term in _TERM.finditer(text):
        amount, and_a_half, unit = term.groups()
        start, unit_s = term.start(), _UNIT_SECONDS[unit]
        seconds = (number(amount) + (0.5 if and_a_half else 0)) * unit_s
        # Terms add up only from larger units to smaller: "1h 30m" is one length, "30s, 5 hour cap" two.
        if unit_s < previous_unit_s and _JOINT.fullmatch(text, found[-1][1], start):
            start, _, earlier_s = found.pop()
            seconds += earlier_s
        found.append((start, term.end(), seconds))
        previous_unit_s = unit_s
    return found
