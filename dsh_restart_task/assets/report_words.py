"""What the card says in its report of tasks. Each upper-case name here is rendered into `lib/page.js`."""

from dsh_restart_task.records import Outcome
from dsh_restart_task.text import Text

#: The totals that the card shows even at zero.
HEADLINE_OUTCOMES = (Outcome.RECOVERED, Outcome.EXTENDED, Outcome.CONTINUED, Outcome.RESUMED, Outcome.GAVE_UP)

OUTCOMES = {
    Outcome.RECOVERED: Text("Recovered", "重试成功"),
    Outcome.EXTENDED: Text("Extended", "已续写"),
    Outcome.CONTINUED: Text("Continued", "已继续"),
    Outcome.CONTINUED_BY_HAND: Text("Continued by you", "你已手动继续"),
    Outcome.RESUMED: Text("Resumed", "重启后恢复"),
    Outcome.WAITING_FOR_RESET: Text("Waiting for a reset", "等待限额重置"),
    Outcome.GAVE_UP: Text("Gave up", "已放弃"),
    Outcome.LEFT: Text("Left to you", "留给你处理"),
    Outcome.UNREADABLE: Text("Unreadable", "无法读取"),
    Outcome.STILL_WAITING: Text("Still waiting", "仍在等待"),
    Outcome.WAIT_ENDED: Text("Wait ended", "等待已结束"),
    Outcome.SWITCHED: Text("Switched to a spare", "已换用备用模型"),
    Outcome.SWITCHED_BACK: Text("Switched back", "已换回原模型"),
    Outcome.RESCUED: Text("Rescued", "已解救"),
    Outcome.WAITING_FOR_YOU: Text("Waiting for you", "等待你的回应"),
    Outcome.FINISHED: Text("Finished", "已完成"),
}

REPORT = {
    "sendTest": Text("Send a test", "发送测试通知"),
    "sending": Text("Sending…", "正在发送…"),
    "lastDelivery": Text("Last notification, {time}: {result}", "最近一次通知（{time}）：{result}"),
    "testUnanswered": Text("The plugin did not answer. Try again.", "插件没有响应，请重试。"),
}
