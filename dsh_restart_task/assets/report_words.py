"""What the card says in its report of tasks. Each upper-case name here is rendered into `lib/page.js`."""

from dsh_restart_task.policy.report import TaskState
from dsh_restart_task.records import Outcome
from dsh_restart_task.text import Text

TASK_STATES = {
    TaskState.NEEDS_YOU: Text("Needs you", "需要你处理"),
    TaskState.WAITING: Text("Waiting", "等待中"),
    TaskState.RUNNING: Text("Running", "进行中"),
    TaskState.FINISHED: Text("Finished", "已完成"),
    TaskState.STOPPED: Text("Stopped", "已停止"),
}

#: The totals that the card shows, and what each counts.
TOTALS = {
    Outcome.RECOVERED: Text("Requests that went through after retries", "重试后成功的请求"),
    Outcome.EXTENDED: Text("Replies that stopped short and were kept going", "中途停下后接着写的回复"),
    Outcome.RESCUED: Text("Loops, stalls and early stops put right", "得到纠正的循环、停顿和提前停止"),
    Outcome.CONTINUED: Text("New turns opened after a broken one", "中断后自动开启的新一轮"),
    Outcome.RESUMED: Text("Tasks picked up after a restart", "DSH 重启后接着做的任务"),
    Outcome.GAVE_UP: Text("Failures that the plugin could not get past", "插件未能解决的故障"),
}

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
    "heading": Text("Recent tasks", "最近的任务"),
    "noTasks": Text("Nothing has needed recovering yet.", "还没有需要恢复的任务。"),
    "untitled": Text("Untitled session", "未命名会话"),
    "subagentOf": Text("A subagent of “{title}”", "“{title}”的子代理"),
    "waited": Text("Waited {time}", "等待了 {time}"),
    "rescuedOnce": Text("Rescued: {cause}", "已解决：{cause}"),
    "rescuedTimes": Text("Rescued {count} times: {cause}", "已解决 {count} 次：{cause}"),
    "liftsAt": Text("The limit lifts at {time}.", "限额将于 {time} 重置。"),
    "needYou": Text("{count} for you to look at", "{count} 个需要你处理"),
    "showMore": Text("Show more", "显示更多"),
    "showFewer": Text("Show fewer", "收起"),
    "showJournal": Text("Totals and events", "统计与事件"),
    "hideJournal": Text("Hide totals and events", "收起统计与事件"),
    "sendTest": Text("Send a test", "发送测试通知"),
    "sending": Text("Sending…", "正在发送…"),
    "lastDelivery": Text("Last notification, {time}: {result}", "最近一次通知（{time}）：{result}"),
    "testUnanswered": Text("The plugin did not answer. Try again.", "插件没有响应，请重试。"),
}
