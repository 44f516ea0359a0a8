"""Whether a reply is a tool call that was written as text. Such text is never executed."""

import re

from dsh_restart_task.decisions import AskAgain, EndTurn, LetBe
from dsh_restart_task.events import FinalReply
from dsh_restart_task.policy.instructions import compose
from dsh_restart_task.policy.markdown import open_fence, without_code
from dsh_restart_task.policy.retry import is_last_paid
from dsh_restart_task.protocol.rescue import CALL_MARKUP_PATTERN
from dsh_restart_task.text import Text

MAX_DROPPED = 2
#: How far from the markup its introduction, or the name of its tool, is looked for.
NEARBY_CHARS = 300

WRITTEN_AS_TEXT = Text(
    "A tool call was written as text, and was asked for again.", "工具调用被写成了文本，已重新请求。"
)
KEEPS_WRITING = Text(
    "The model kept writing its tool call as text, so nothing ran.", "模型反复把工具调用写成文本，因此没有执行。"
)
NO_CALL = Text("The markup is quoted or explained.", "这些标记只是引用或讲解。")
CALL_FOR_REAL = Text(
    "Your last reply wrote a tool call as text, so nothing ran and the reply was discarded. Make the call through "
    "the tool-calling interface, with no markup in your text. If you only meant to show it, put it in a code fence.",
    "你的上一条回复把工具调用写成了文本，因此没有执行，该回复已被丢弃。请通过工具调用接口发起调用，"
    "不要在正文里写标记。如果只是想展示它，请放进代码块。",
)

MARKUP = re.compile(CALL_MARKUP_PATTERN)
IN_QUOTED_LINE = re.compile(r"^(?: {0,3}>| {4}|\t).*\Z", re.MULTILINE)
#: A call starts a line, or follows a sentence. Inside one, it is being talked about.
BEFORE_A_CALL = re.compile(r"(?:\A|[\n.!:>。！：]) *\Z")
INTRODUCES_EXAMPLE = re.compile(
    r"(?:\b(?:example|e\.g\.|for instance|like(?: this| so)?|(?:format|syntax) is|this (?:format|syntax)|as follows)"
    r"|例如|示例|比如|如下|形如)[:：,]?\s*\Z",
    re.IGNORECASE,
)
#: A call ends in a tag or in its JSON, unless the server has swallowed the end.
ENDS_IN_MARKUP = re.compile(r"(?:[>}\]]|<[^\s>]*)\Z")
CLOSING_TAG = re.compile(r"</[^<>]{0,30}(?:call|calls|use|invoke|function)>|end[|｜]>")
WORDS_AFTER_TAG = re.compile(r"[^<>]{0,60}> *(?:[A-Za-z]+ [A-Za-z]|[\u4e00-\u9fff，。,.])")
DEEPSEEK_MARKUP = re.compile("DSML|▁")


def decide_text_call(reply: FinalReply) -> AskAgain | EndTurn | LetBe:
    if open_fence(reply.earlier) or reply.prompt_has_markup or not is_call(reply.text, reply.tools):
        return LetBe(reason=NO_CALL)
    if reply.dropped >= MAX_DROPPED or is_last_paid(reply.session):
        return EndTurn(reason=KEEPS_WRITING)
    return AskAgain(reason=WRITTEN_AS_TEXT, instruction=compose(reply.session, [CALL_FOR_REAL]))


def is_call(text: str, tools: tuple[str, ...]) -> bool:
    markup = MARKUP.search(own_words := without_code(text))
    if not markup or not tools:
        return False
    lead, call = own_words[: markup.start()][-NEARBY_CHARS:], own_words[markup.start() :].rstrip()
    is_closed = bool(CLOSING_TAG.search(call))
    is_explained = WORDS_AFTER_TAG.match(call[1:]) or (is_closed and not ENDS_IN_MARKUP.search(call[-NEARBY_CHARS:]))
    if is_explained or IN_QUOTED_LINE.search(lead) or INTRODUCES_EXAMPLE.search(lead):
        return False
    if DEEPSEEK_MARKUP.search(markup[0]):
        # Nobody types these tokens by chance, and servers garble or cut what follows them.
        return is_closed or bool(BEFORE_A_CALL.search(lead))
    names = "|".join(map(re.escape, tools))
    names_a_tool = re.search(rf"""[>"'=.\]]\s*(?:{names})(?:["'<>:\[{{(\n]|$)""", call[:NEARBY_CHARS])
    return bool(names_a_tool and BEFORE_A_CALL.search(lead))
