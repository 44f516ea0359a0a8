"""Which parts of a reply are code or quotation, rather than the model's own words."""

import re
from dataclasses import dataclass

from dsh_restart_task.protocol.rescue import FENCE_LINE_PATTERN

FENCE_LINE = re.compile(FENCE_LINE_PATTERN, re.MULTILINE)
INLINE_CODE = re.compile(r"``[^\n]{1,500}?``|`[^`\n]+`")


@dataclass(frozen=True)
class Fence:
    start: int
    #: Where the code begins.
    body: int
    #: `None` for one that the text never closes.
    end: int | None = None


def fences(text: str) -> list[Fence]:
    found = []
    opening = None
    for line in FENCE_LINE.finditer(text):
        has_info = bool(line[2].strip())
        if opening is None:
            # A longer row of tildes underlines a heading.
            opening = line if has_info or not line[1].startswith("~~~~") else None
        elif not has_info and line[1].startswith(opening[1]):
            found.append(Fence(opening.start(), opening.end(), line.end()))
            opening = None
    return [*found, Fence(opening.start(), opening.end())] if opening else found


def open_fence(text: str) -> Fence | None:
    """The fence that the text ends inside."""
    return next((fence for fence in fences(text) if fence.end is None), None)


def without_code(text: str) -> str:
    parts, position = [], 0
    for fence in fences(text):
        parts.append(text[position : fence.start])
        position = len(text) if fence.end is None else fence.end
    return INLINE_CODE.sub("", "".join([*parts, text[position:]]))
