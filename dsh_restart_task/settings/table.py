"""The one table of settings. DSH's `Config`, the card and the reference in the docs are made from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Annotated, Literal, get_type_hints

from schema import Schema, SchemaError

from dsh_restart_task.protocol.wire import camel_case
from dsh_restart_task.settings.kinds import Choice, Count, Duration, Kind, Models, Phrases, String, Switch
from dsh_restart_task.text import Text

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

GROUPS = {
    "retry": Text("Failed requests", "请求失败"),
    "output": Text("Output limit", "输出上限"),
    "stuck": Text("Stuck tasks", "卡住的任务"),
    "ended": Text("Ended turns", "已结束的轮次"),
    "restart": Text("After a restart", "重启之后"),
    "display": Text("Display", "显示"),
    "general": Text("General", "通用"),
}
RAIL_MARKS = {
    "hide": Text("Hide", "隐藏"),
    "preview": Text("Answer only", "仅显示回答"),
    "keep": Text("Keep", "保留"),
}
ADDRESS = String(pattern=r"^([a-z][a-z0-9]*://\S+)?$", described=Text("empty, or an address", "空，或一个地址"))


@dataclass(frozen=True)
class Check:
    """What the card asks of a text beyond its kind. DSH does not ask it, so that any saved value still loads."""

    name: Literal["address", "session"]
    expected: Text
    example: str


REACHABLE = Check(
    "address", Text("a whole address, such as ntfy://my-topic", "完整的地址，如 ntfy://my-topic"), "ntfy://my-topic"
)
KNOWN_SESSION = Check("session", Text("the id of one of your sessions", "某个现有会话的 ID"), "session-…")


@dataclass(frozen=True)
class About:
    group: str
    kind: Kind
    label: Text
    help: Text
    #: One of the few that the card leads with.
    common: bool = False
    #: The switch without which this setting does nothing.
    needs: str | None = None
    check: Check | None = None


# fmt: off
@dataclass(frozen=True, kw_only=True)
class Settings:
    retry_failed_requests: Annotated[bool, About("retry", Switch(),
        Text("Retry failed requests", "重试失败的请求"),
        Text("Send the same request again, without adding anything to the conversation.",
             "重新发送同一请求，不向对话添加任何内容。"))] = True
    max_request_retries: Annotated[int, About("retry", Count(50),
        Text("Retries per request", "每个请求的重试次数"),
        Text("After one quick retry. 0 turns retrying off.", "不含首次快速重试。0 表示不重试。"))] = 3
    retry_forever: Annotated[bool, About("retry", Switch(),
        Text("Never give up", "永不放弃"),
        Text("Lift the count and the time, in scripts too. Permanent failures are still not retried, "
             "and ten replies that break off end it.",
             "不限次数和时长，脚本中也是如此。永久性错误仍不会重试，回复连续中断十次也会停止。"))] = False
    retry_base_delay_ms: Annotated[int, About("retry", Duration(MINUTE),
        Text("First retry delay", "首次重试间隔"),
        Text("Doubles with each retry, up to a minute.", "每次重试翻倍，最长一分钟。"))] = 2 * SECOND
    outage_wait_ms: Annotated[int, About("retry", Duration(7 * DAY),
        Text("Wait out an outage for", "服务中断时最多等待"),
        Text("How long to keep trying while the provider is down. 0 retries by count only.",
             "服务不可用时持续尝试的时长。0 表示只按次数重试。"), common=True)] = 6 * HOUR
    reset_wait_ms: Annotated[int, About("retry", Duration(7 * DAY),
        Text("Wait for a limit to reset for", "限额重置最多等待"),
        Text("A limit that lifts later than this is given up at once.", "重置时间更晚的限额会立即放弃。"))] = 6 * HOUR
    script_wait_ms: Annotated[int, About("retry", Duration(7 * DAY),
        Text("Longest wait in scripts", "脚本中的最长等待"),
        Text("Caps both waits, per step, in headless and SDK runs.",
             "在 headless 和 SDK 运行中，限制每一步的上述两种等待。"))] = 15 * MINUTE
    fallback_models: Annotated[tuple[str, ...], About("retry", Models(),
        Text("Spare models", "备用模型"),
        Text("Stand in, in this order, while the session's own model cannot answer. No other model is asked.",
             "会话自己的模型无法回答时，按此顺序顶替。不会使用未列出的模型。"), common=True)] = ()
    retry_patterns: Annotated[tuple[str, ...], About("retry", Phrases(),
        Text("Always retry on", "总是重试的错误"),
        Text("Phrases in an error that make it worth retrying, in any letter case.",
             "错误信息包含这些短语时重试，不区分大小写。"))] = ()
    give_up_patterns: Annotated[tuple[str, ...], About("retry", Phrases(),
        Text("Never retry on", "从不重试的错误"),
        Text("Phrases in an error that make it permanent, in any letter case.",
             "错误信息包含这些短语时视为永久性错误，不区分大小写。"))] = ()

    keep_alive_on_max_tokens: Annotated[bool, About("output", Switch(),
        Text("Finish cut replies", "续写被截断的回复"),
        Text("Go on past the output limit and join the pieces into one answer.",
             "达到输出上限后继续，并把各段合并为一个完整回答。"))] = True
    max_turn_continues: Annotated[int, About("output", Count(50),
        Text("Cuts in a row", "连续续写次数"),
        Text("A step that is not cut starts the count again. 0 means no limit.",
             "未被截断的一步会让计数重新开始。0 表示不限。"))] = 5

    stop_loops: Annotated[bool, About("stuck", Switch(),
        Text("Stop loops", "终止循环"),
        Text("Ask again for a reply that repeats itself, and end a turn that repeats its tool calls.",
             "回复不断重复时重新请求；工具调用不断重复时结束这一轮。"))] = True
    stall_timeout_ms: Annotated[int, About("stuck", Duration(HOUR),
        Text("Give up on a silent reply after", "回复停顿多久后重新请求"),
        Text("For text that stops in mid-reply. 0 leaves silence to DSH.",
             "用于中途停止输出的回复。0 表示交由 DSH 处理。"))] = 2 * MINUTE
    nudge_early_stops: Annotated[bool, About("stuck", Switch(),
        Text("Nudge a turn that stops early", "提前停下时提醒继续"),
        Text("When it stops with a todo in progress, or writes a tool call as text.",
             "用于待办事项仍在进行就停下，或把工具调用写成文本的情形。"))] = True

    live_watch: Annotated[bool, About("ended", Switch(),
        Text("Continue after a passing failure", "临时故障后自动继续"),
        Text("Start one new turn when a turn still ends on an outage or a glitch.",
             "轮次仍因服务中断或偶发故障结束时，开启新的一轮。"))] = True
    auto_continue: Annotated[bool, About("ended", Switch(),
        Text("Continue other endings", "其他中断也自动继续"),
        Text("Also continue the endings chosen below. A turn that you stopped is never continued.",
             "同时继续下列情形。你主动停止的轮次永远不会自动继续。"))] = False
    on_aborted: Annotated[bool, About("ended", Switch(),
        Text("Cancelled by the system", "被系统取消"),
        Text("Not by you, and not by signing out.", "不包括你主动停止或退出登录。"), needs="autoContinue")] = True
    on_error: Annotated[bool, About("ended", Switch(),
        Text("Failed", "出错"),
        Text("Any failure that is not permanent, even twice in a row.", "任何非永久性错误，连续出错也会继续。"),
        needs="autoContinue")] = True
    on_interrupted: Annotated[bool, About("ended", Switch(),
        Text("Crashed", "崩溃"),
        Text("When the session is next opened.", "在下次打开该会话时继续。"), needs="autoContinue")] = True
    delay_ms: Annotated[int, About("ended", Duration(MINUTE),
        Text("Delay before continuing", "继续前的延迟"),
        Text("A prompt in this time cancels the continuation.",
             "在此期间发送消息会取消自动继续。"))] = 1500
    max_consecutive: Annotated[int, About("ended", Count(50),
        Text("Automatic turns in a row", "连续自动轮次上限"),
        Text("Resumes after a restart count too. 0 means no limit.", "重启后的恢复也计算在内。0 表示不限。"))] = 3
    continue_text: Annotated[str, About("ended", String(multiline=True),
        Text("Instruction", "继续指令"),
        Text("Replaces the built-in instructions for a new turn. {reason} and {tool} are filled in.",
             "替换新一轮的内置指令。{reason} 和 {tool} 会被自动填入。"))] = ""

    resume_on_boot: Annotated[bool, About("restart", Switch(),
        Text("Resume after a restart", "重启后恢复任务"),
        Text("Pick up interrupted work when DSH starts, with no browser open.",
             "DSH 启动时继续被中断的任务，无需打开浏览器。"))] = True
    scan_window_ms: Annotated[int, About("restart", Duration(365 * DAY),
        Text("Look back", "回溯范围"),
        Text("Work that broke longer ago is left alone.", "更早中断的任务不会恢复。"))] = DAY
    boot_grace_ms: Annotated[int, About("restart", Duration(7 * DAY),
        Text("Start-up period", "启动宽限期"),
        Text("Sessions are resumed only this soon after DSH starts.",
             "只在 DSH 启动后的这段时间内恢复会话。"))] = 30 * MINUTE
    poll_interval_ms: Annotated[int, About("restart", Duration(HOUR, min=100),
        Text("Check held sessions every", "被占用会话的检查间隔"),
        Text("For a session that another DSH has open.", "用于正被另一个 DSH 占用的会话。"))] = 5 * SECOND
    target_session_id: Annotated[str, About("restart", String(),
        Text("Only this session", "仅限此会话"),
        Text("A session id. Limits resuming, and continuing after a passing failure, to it.",
             "填写会话 ID 后，重启恢复和临时故障后的自动继续只作用于该会话。"), check=KNOWN_SESSION)] = ""

    send_becomes_continue: Annotated[bool, About("display", Switch(),
        Text("Continue takes Send's place", "“继续”占用发送按钮的位置"),
        Text("While the draft is empty. Otherwise it sits beside Send.",
             "仅在输入框为空时。关闭后显示在发送按钮旁。"))] = True
    hide_continue_row: Annotated[bool, About("display", Switch(),
        Text("Hide recovery rows", "隐藏恢复记录行"),
        Text("Hide this plugin's messages and the pieces of a joined answer.",
             "隐藏本插件的消息和已合并回答的分段。"))] = True
    continued_rail_marks: Annotated[str, About("display", Choice(RAIL_MARKS),
        Text("Continued turns on the rail", "导航条中的续接轮次"),
        Text("The marks of turns that this plugin opened.", "本插件开启的轮次所对应的标记。"))] = "hide"

    notify_url: Annotated[str, About("general", ADDRESS,
        Text("Notify your phone or chat", "通知到手机或聊天工具"),
        Text("Told, with the session's title, when a task needs you, waits long or then finishes. "
             "Takes an Apprise address (ntfy, Bark, Telegram, Feishu…) or a webhook.",
             "任务需要你处理、长时间等待或随后完成时发送通知，其中含会话标题。"
             "可填写 Apprise 地址（ntfy、Bark、飞书、钉钉等）或 Webhook。"), common=True, check=REACHABLE)] = ""
    browser_notifications: Annotated[bool, About("general", Switch(),
        Text("Browser notifications", "浏览器通知"),
        Text("When a task needs you, waits long or then finishes, from an open tab.",
             "任务需要你处理、长时间等待或随后完成时，由已打开的标签页通知。"))] = False
    paused: Annotated[bool, About("general", Switch(),
        Text("Pause recovery", "暂停自动恢复"),
        Text("End current waits and let DSH act as it does alone. Continue by hand still works.",
             "结束当前等待，DSH 按原有方式运行。仍可手动继续。"), common=True)] = False
# fmt: on


@dataclass(frozen=True)
class Row:
    """A setting under the name that DSH and users know."""

    name: str
    attribute: str
    default: object
    about: About = field(repr=False)

    def refusal(self) -> Text:
        sentence = Text("{name} must be {expected}", "{name} 必须是{expected}")
        return sentence.format(name=self.name, expected=self.about.kind.expected())

    def validate(self, value: object) -> object:
        try:
            return Schema(self.about.kind.schema()).validate(value)
        except SchemaError:
            # An address can hold a token.
            shown = "" if self.about.kind is ADDRESS else f", not {value!r}"
            raise SettingError(f"{self.refusal().en}{shown}") from None


class SettingError(ValueError):
    """Names the field and its range."""


def _table() -> dict[str, Row]:
    hints = get_type_hints(Settings, include_extras=True)
    rows = (Row(camel_case(f.name), f.name, f.default, hints[f.name].__metadata__[0]) for f in fields(Settings))
    return {row.name: row for row in rows}


TABLE = _table()


def parse_settings(config: Mapping[str, object]) -> Settings:
    """Read a profile entry's `config`. As in DSH, null means the default and unknown names are ignored."""
    given = [(row, config[name]) for name, row in TABLE.items() if config.get(name) is not None]
    return Settings(**{row.attribute: row.validate(value) for row, value in given})  # type: ignore[arg-type]
