"""Whether a reply that is called complete was dropped on the way. Some gateways close such a stream in good order."""

import re

from dsh_restart_task.decisions import LetBe, TreatAsCut
from dsh_restart_task.events import FinalReply
from dsh_restart_task.policy.markdown import FENCE_LINE, open_fence, without_code
from dsh_restart_task.protocol.rescue import DANGLING_END_PATTERN
from dsh_restart_task.text import Text

#: A shorter last line may be a greeting or a value. A Chinese character counts for three.
MIN_SENTENCE_BYTES = 40

DROPPED = Text("The reply broke off, though the provider called it complete.", "回复中途断开，但服务商称其已完成。")
LOOKS_WHOLE = Text("The reply looks whole.", "回复看起来是完整的。")
ONLY_ONCE = Text("A reply of this turn has been continued already.", "本轮已经续写过回复。")

DANGLING_END = re.compile(DANGLING_END_PATTERN)
SENTENCE = re.compile(r"(?:[A-Za-z']+,? ){5}|[\u4e00-\u9fff]{6}")


def decide_dropped_stream(reply: FinalReply) -> TreatAsCut | LetBe:
    if reply.taken_for_cut or reply.follows_cut:
        return LetBe(reason=ONLY_ONCE)
    text = reply.text.rstrip()
    return TreatAsCut(reason=DROPPED) if _ends_in_code(text) or _ends_in_sentence(text) else LetBe(reason=LOOKS_WHOLE)


def _ends_in_code(text: str) -> bool:
    fence = open_fence(text)
    # Tildes also underline headings.
    if fence is None or "`" not in text[fence.start : fence.body]:
        return False
    # Models nest fences of one length, close them at the end of a line of code, and add one too many.
    is_unpaired = len(FENCE_LINE.findall(text)) % 2 == 1
    has_begun = bool(text[fence.start :].strip(" \t\n`"))
    is_bare = not text[fence.start : fence.body].strip(" \t`")
    closes_odd_opening = is_bare and "```" in without_code(text[: fence.start])
    return is_unpaired and has_begun and not closes_odd_opening and "```" not in text[fence.body :]


def _ends_in_sentence(text: str) -> bool:
    line = text.rpartition("\n")[2][-200:]
    is_long = len(line.encode(errors="replace")) >= MIN_SENTENCE_BYTES
    return is_long and bool(DANGLING_END.search(line) and SENTENCE.search(line))
