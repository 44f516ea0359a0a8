"""Whether a joined answer reads as one. It goes by the model's own uncut answer, and shares no code with the seam."""

import json
import re
from collections import Counter

#: A continuation may be worded otherwise, but one that is much shorter has stopped early.
MIN_LENGTH_SHARE = 0.6
PASSAGE_WORDS = 8
OUR_WORDS = re.compile(r"</?tail>|output limit|cut off|this notice|preamble|start over|last words", re.IGNORECASE)
GLUE = re.compile(r"[a-z]{2}[.,:]?[A-Z][a-z]+ ")


def flaws(answer: str, uncut: str) -> list[str]:
    checks = {
        "has our words": len(OUR_WORDS.findall(answer)) > len(OUR_WORDS.findall(uncut)),
        "is glued": bool(set(GLUE.findall(answer)) - set(GLUE.findall(uncut))),
        "repeats itself": _repeated_passages(answer) > _repeated_passages(uncut) + PASSAGE_WORDS,
        "has a stray fence": answer.count("```") % 2 > uncut.count("```") % 2,
        "has unpaired brackets": _unpaired(answer) > _unpaired(uncut),
        "has broken JSON": _has_json(uncut) and not _has_json(answer),
        "has a ragged table": len(_row_widths(answer)) > max(1, len(_row_widths(uncut))),
        "stops early": len(answer) < MIN_LENGTH_SHARE * len(uncut),
    }
    return [flaw for flaw, is_there in checks.items() if is_there]


def _repeated_passages(text: str) -> int:
    words = text.split()
    passages = Counter(zip(*(words[start:] for start in range(PASSAGE_WORDS)), strict=False))
    return passages.total() - len(passages)


def _unpaired(text: str) -> int:
    return sum(abs(text.count(opening) - text.count(closing)) for opening, closing in ("()", "[]", "{}"))


def _has_json(text: str) -> bool:
    try:
        json.JSONDecoder().raw_decode(re.sub(r"\A[^\[{]*", "", text))
    except ValueError:
        return False
    return True


def _row_widths(text: str) -> set[int]:
    return {line.count("|") for line in text.splitlines() if line.startswith("|")}
