// Rendered from client/ and the Python tables by `python -m dsh_restart_task.assets`. Do not edit.
window.__ModuleLoader__.load({ id: "dsh-restart-task", factory(require) {
'use strict';
const modules = {};

modules['lib/page.js'] = (() => {
const ENTRY_ID = "restart-task";
const PACKAGE = "dsh-restart-task";
const BUNDLE_KEY = "dsh-restart-task";
const PRODUCER_KIND = "dsh-restart-task";
const COMMAND = "continue-task";
const PROJECTION_KEY = "restartTaskRounds";
const ROUTE = "/api/restart-task";
const BROKEN_ENDINGS = ["aborted/user", "aborted/hook", "aborted/parent", "aborted/disposed", "interrupted", "max-tokens", "error"];
const EXPLAINED_ENDINGS = ["aborted/hook", "aborted/parent", "aborted/disposed", "interrupted", "max-tokens", "error"];
const GROUPS = {"retry": {"en": "Failed requests", "zh": "请求失败"}, "output": {"en": "Output limit", "zh": "输出上限"}, "ended": {"en": "Ended turns", "zh": "已结束的轮次"}, "restart": {"en": "After a restart", "zh": "重启之后"}, "display": {"en": "Display", "zh": "显示"}, "general": {"en": "General", "zh": "通用"}};
const FIELDS = [{"name": "retryFailedRequests", "default": true, "group": "retry", "kind": {"type": "switch"}, "label": {"en": "Retry failed requests", "zh": "重试失败的请求"}, "help": {"en": "Send the same request again, without adding anything to the conversation.", "zh": "重新发送同一请求，不向对话添加任何内容。"}, "common": true, "needs": null, "expected": {"en": "true or false", "zh": "开（true）或关（false）"}}, {"name": "maxRequestRetries", "default": 3, "group": "retry", "kind": {"max": 50, "min": 0, "type": "count"}, "label": {"en": "Retries per request", "zh": "每个请求的重试次数"}, "help": {"en": "After one quick retry. 0 turns retrying off.", "zh": "不含首次快速重试。0 表示不重试。"}, "common": false, "needs": null, "expected": {"en": "a whole number from 0 to 50", "zh": "介于 0 和 50 之间的整数"}}, {"name": "retryForever", "default": false, "group": "retry", "kind": {"type": "switch"}, "label": {"en": "Never give up", "zh": "永不放弃"}, "help": {"en": "Lift the count and the time, in scripts too. Permanent failures are still not retried.", "zh": "不限次数和时长，脚本中也是如此。永久性错误仍不会重试。"}, "common": false, "needs": null, "expected": {"en": "true or false", "zh": "开（true）或关（false）"}}, {"name": "retryBaseDelayMs", "default": 2000, "group": "retry", "kind": {"max": 60000, "min": 0, "type": "duration"}, "label": {"en": "First retry delay", "zh": "首次重试间隔"}, "help": {"en": "Doubles with each retry, up to a minute.", "zh": "每次重试翻倍，最长一分钟。"}, "common": false, "needs": null, "expected": {"en": "a whole number from 0 to 60000 (milliseconds)", "zh": "介于 0 和 60000 之间的整数（毫秒）"}}, {"name": "outageWaitMs", "default": 900000, "group": "retry", "kind": {"max": 604800000, "min": 0, "type": "duration"}, "label": {"en": "Wait out an outage for", "zh": "服务中断时最多等待"}, "help": {"en": "How long to keep trying while the provider is down. 0 retries by count only.", "zh": "服务不可用时持续尝试的时长。0 表示只按次数重试。"}, "common": true, "needs": null, "expected": {"en": "a whole number from 0 to 604800000 (milliseconds)", "zh": "介于 0 和 604800000 之间的整数（毫秒）"}}, {"name": "resetWaitMs", "default": 21600000, "group": "retry", "kind": {"max": 604800000, "min": 0, "type": "duration"}, "label": {"en": "Wait for a limit to reset for", "zh": "限额重置最多等待"}, "help": {"en": "A limit that lifts later than this is given up at once.", "zh": "重置时间更晚的限额会立即放弃。"}, "common": false, "needs": null, "expected": {"en": "a whole number from 0 to 604800000 (milliseconds)", "zh": "介于 0 和 604800000 之间的整数（毫秒）"}}, {"name": "scriptWaitMs", "default": 120000, "group": "retry", "kind": {"max": 604800000, "min": 0, "type": "duration"}, "label": {"en": "Longest wait in scripts", "zh": "脚本中的最长等待"}, "help": {"en": "Caps both waits, per step, in headless and SDK runs.", "zh": "在 headless 和 SDK 运行中，限制每一步的上述两种等待。"}, "common": false, "needs": null, "expected": {"en": "a whole number from 0 to 604800000 (milliseconds)", "zh": "介于 0 和 604800000 之间的整数（毫秒）"}}, {"name": "retryPatterns", "default": [], "group": "retry", "kind": {"type": "phrases"}, "label": {"en": "Always retry on", "zh": "总是重试的错误"}, "help": {"en": "Phrases in an error that make it worth retrying, in any letter case.", "zh": "错误信息包含这些短语时重试，不区分大小写。"}, "common": false, "needs": null, "expected": {"en": "a list of phrases", "zh": "一组短语"}}, {"name": "giveUpPatterns", "default": [], "group": "retry", "kind": {"type": "phrases"}, "label": {"en": "Never retry on", "zh": "从不重试的错误"}, "help": {"en": "Phrases in an error that make it permanent, in any letter case.", "zh": "错误信息包含这些短语时视为永久性错误，不区分大小写。"}, "common": false, "needs": null, "expected": {"en": "a list of phrases", "zh": "一组短语"}}, {"name": "keepAliveOnMaxTokens", "default": true, "group": "output", "kind": {"type": "switch"}, "label": {"en": "Finish cut replies", "zh": "续写被截断的回复"}, "help": {"en": "Go on past the output limit and join the pieces into one answer.", "zh": "达到输出上限后继续，并把各段合并为一个完整回答。"}, "common": true, "needs": null, "expected": {"en": "true or false", "zh": "开（true）或关（false）"}}, {"name": "maxTurnContinues", "default": 5, "group": "output", "kind": {"max": 50, "min": 0, "type": "count"}, "label": {"en": "Continuations per turn", "zh": "每轮续写次数"}, "help": {"en": "0 means no limit.", "zh": "0 表示不限。"}, "common": false, "needs": null, "expected": {"en": "a whole number from 0 to 50", "zh": "介于 0 和 50 之间的整数"}}, {"name": "liveWatch", "default": true, "group": "ended", "kind": {"type": "switch"}, "label": {"en": "Continue after a passing failure", "zh": "临时故障后自动继续"}, "help": {"en": "Start one new turn when a turn still ends on an outage or a glitch.", "zh": "轮次仍因服务中断或偶发故障结束时，开启新的一轮。"}, "common": false, "needs": null, "expected": {"en": "true or false", "zh": "开（true）或关（false）"}}, {"name": "autoContinue", "default": false, "group": "ended", "kind": {"type": "switch"}, "label": {"en": "Continue other endings", "zh": "其他中断也自动继续"}, "help": {"en": "Also continue the endings chosen below. A turn that you stopped is never continued.", "zh": "同时继续下列情形。你主动停止的轮次永远不会自动继续。"}, "common": false, "needs": null, "expected": {"en": "true or false", "zh": "开（true）或关（false）"}}, {"name": "onAborted", "default": true, "group": "ended", "kind": {"type": "switch"}, "label": {"en": "Cancelled by the system", "zh": "被系统取消"}, "help": {"en": "Not by you, and not by signing out.", "zh": "不包括你主动停止或退出登录。"}, "common": false, "needs": "autoContinue", "expected": {"en": "true or false", "zh": "开（true）或关（false）"}}, {"name": "onError", "default": true, "group": "ended", "kind": {"type": "switch"}, "label": {"en": "Failed", "zh": "出错"}, "help": {"en": "Any failure that is not permanent, even twice in a row.", "zh": "任何非永久性错误，连续出错也会继续。"}, "common": false, "needs": "autoContinue", "expected": {"en": "true or false", "zh": "开（true）或关（false）"}}, {"name": "onInterrupted", "default": true, "group": "ended", "kind": {"type": "switch"}, "label": {"en": "Crashed", "zh": "崩溃"}, "help": {"en": "When the session is next opened.", "zh": "在下次打开该会话时继续。"}, "common": false, "needs": "autoContinue", "expected": {"en": "true or false", "zh": "开（true）或关（false）"}}, {"name": "delayMs", "default": 1500, "group": "ended", "kind": {"max": 60000, "min": 0, "type": "duration"}, "label": {"en": "Delay before continuing", "zh": "继续前的延迟"}, "help": {"en": "A prompt in this time cancels the continuation.", "zh": "在此期间发送消息会取消自动继续。"}, "common": false, "needs": null, "expected": {"en": "a whole number from 0 to 60000 (milliseconds)", "zh": "介于 0 和 60000 之间的整数（毫秒）"}}, {"name": "maxConsecutive", "default": 3, "group": "ended", "kind": {"max": 50, "min": 0, "type": "count"}, "label": {"en": "Automatic turns in a row", "zh": "连续自动轮次上限"}, "help": {"en": "Resumes after a restart count too. 0 means no limit.", "zh": "重启后的恢复也计算在内。0 表示不限。"}, "common": false, "needs": null, "expected": {"en": "a whole number from 0 to 50", "zh": "介于 0 和 50 之间的整数"}}, {"name": "continueText", "default": "", "group": "ended", "kind": {"multiline": true, "pattern": "", "described": {"en": "text", "zh": "文本"}, "type": "string"}, "label": {"en": "Instruction", "zh": "继续指令"}, "help": {"en": "Replaces the built-in instructions for a new turn. {reason} and {tool} are filled in.", "zh": "替换新一轮的内置指令。{reason} 和 {tool} 会被自动填入。"}, "common": false, "needs": null, "expected": {"en": "text", "zh": "文本"}}, {"name": "resumeOnBoot", "default": true, "group": "restart", "kind": {"type": "switch"}, "label": {"en": "Resume after a restart", "zh": "重启后恢复任务"}, "help": {"en": "Pick up interrupted work when DSH starts, with no browser open.", "zh": "DSH 启动时继续被中断的任务，无需打开浏览器。"}, "common": true, "needs": null, "expected": {"en": "true or false", "zh": "开（true）或关（false）"}}, {"name": "scanWindowMs", "default": 86400000, "group": "restart", "kind": {"max": 31536000000, "min": 0, "type": "duration"}, "label": {"en": "Look back", "zh": "回溯范围"}, "help": {"en": "Work that broke longer ago is left alone.", "zh": "更早中断的任务不会恢复。"}, "common": false, "needs": null, "expected": {"en": "a whole number from 0 to 31536000000 (milliseconds)", "zh": "介于 0 和 31536000000 之间的整数（毫秒）"}}, {"name": "bootGraceMs", "default": 1800000, "group": "restart", "kind": {"max": 604800000, "min": 0, "type": "duration"}, "label": {"en": "Start-up period", "zh": "启动宽限期"}, "help": {"en": "Sessions are resumed only this soon after DSH starts.", "zh": "只在 DSH 启动后的这段时间内恢复会话。"}, "common": false, "needs": null, "expected": {"en": "a whole number from 0 to 604800000 (milliseconds)", "zh": "介于 0 和 604800000 之间的整数（毫秒）"}}, {"name": "pollIntervalMs", "default": 5000, "group": "restart", "kind": {"max": 3600000, "min": 100, "type": "duration"}, "label": {"en": "Check held sessions every", "zh": "被占用会话的检查间隔"}, "help": {"en": "For a session that another DSH has open.", "zh": "用于正被另一个 DSH 占用的会话。"}, "common": false, "needs": null, "expected": {"en": "a whole number from 100 to 3600000 (milliseconds)", "zh": "介于 100 和 3600000 之间的整数（毫秒）"}}, {"name": "targetSessionId", "default": "", "group": "restart", "kind": {"multiline": false, "pattern": "", "described": {"en": "text", "zh": "文本"}, "type": "string"}, "label": {"en": "Only this session", "zh": "仅限此会话"}, "help": {"en": "A session id. Limits resuming, and continuing after a passing failure, to it.", "zh": "填写会话 ID 后，重启恢复和临时故障后的自动继续只作用于该会话。"}, "common": false, "needs": null, "expected": {"en": "text", "zh": "文本"}}, {"name": "sendBecomesContinue", "default": true, "group": "display", "kind": {"type": "switch"}, "label": {"en": "Continue takes Send\u0027s place", "zh": "“继续”占用发送按钮的位置"}, "help": {"en": "While the draft is empty. Otherwise it sits beside Send.", "zh": "仅在输入框为空时。关闭后显示在发送按钮旁。"}, "common": false, "needs": null, "expected": {"en": "true or false", "zh": "开（true）或关（false）"}}, {"name": "hideContinueRow", "default": true, "group": "display", "kind": {"type": "switch"}, "label": {"en": "Hide recovery rows", "zh": "隐藏恢复记录行"}, "help": {"en": "Hide this plugin\u0027s messages and the pieces of a joined answer.", "zh": "隐藏本插件的消息和已合并回答的分段。"}, "common": false, "needs": null, "expected": {"en": "true or false", "zh": "开（true）或关（false）"}}, {"name": "continuedRailMarks", "default": "hide", "group": "display", "kind": {"options": {"hide": {"en": "Hide", "zh": "隐藏"}, "preview": {"en": "Answer only", "zh": "仅显示回答"}, "keep": {"en": "Keep", "zh": "保留"}}, "type": "choice"}, "label": {"en": "Continued turns on the rail", "zh": "导航条中的续接轮次"}, "help": {"en": "The marks of turns that this plugin opened.", "zh": "本插件开启的轮次所对应的标记。"}, "common": false, "needs": null, "expected": {"en": "one of hide, preview, keep", "zh": "以下之一：hide, preview, keep"}}, {"name": "paused", "default": false, "group": "general", "kind": {"type": "switch"}, "label": {"en": "Pause recovery", "zh": "暂停自动恢复"}, "help": {"en": "End current waits and let DSH act as it does alone. Continue by hand still works.", "zh": "结束当前等待，DSH 按原有方式运行。仍可手动继续。"}, "common": true, "needs": null, "expected": {"en": "true or false", "zh": "开（true）或关（false）"}}, {"name": "notifyUrl", "default": "", "group": "general", "kind": {"multiline": false, "pattern": "^(https?://[^\\s/]\\S*)?$", "described": {"en": "empty, or an http(s) address", "zh": "空，或 http(s) 地址"}, "type": "string"}, "label": {"en": "Webhook", "zh": "Webhook 地址"}, "help": {"en": "Gets a JSON post on giving up, waiting for a reset and resuming. It holds no conversation text.", "zh": "放弃、等待限额重置和恢复任务时发送 JSON 通知，不含对话内容。"}, "common": false, "needs": null, "expected": {"en": "empty, or an http(s) address", "zh": "空，或 http(s) 地址"}}, {"name": "browserNotifications", "default": false, "group": "general", "kind": {"type": "switch"}, "label": {"en": "Browser notifications", "zh": "浏览器通知"}, "help": {"en": "The same three events, from an open tab.", "zh": "同样的三种事件，由已打开的标签页通知。"}, "common": false, "needs": null, "expected": {"en": "true or false", "zh": "开（true）或关（false）"}}];
const HEADLINE_OUTCOMES = ["recovered", "extended", "continued", "resumed", "gave-up"];
const OUTCOMES = {"recovered": {"en": "Recovered", "zh": "重试成功"}, "waiting-for-reset": {"en": "Waiting for a reset", "zh": "等待限额重置"}, "extended": {"en": "Extended", "zh": "已续写"}, "continued": {"en": "Continued", "zh": "已继续"}, "resumed": {"en": "Resumed", "zh": "重启后恢复"}, "gave-up": {"en": "Gave up", "zh": "已放弃"}, "left": {"en": "Left to you", "zh": "留给你处理"}, "unreadable": {"en": "Unreadable", "zh": "无法读取"}};
const COMPOSER = {"continueTask": {"en": "Continue task", "zh": "继续任务"}, "sending": {"en": "Continuing…", "zh": "正在继续…"}, "sent": {"en": "Continued", "zh": "已继续"}, "notSent": {"en": "Could not continue. {reason}", "zh": "未能继续。{reason}"}, "unreachable": {"en": "DSH did not answer.", "zh": "DSH 没有响应。"}, "retryIn": {"en": "Retrying in {time}", "zh": "{time}后重试"}, "retryAt": {"en": "Retrying at {time}", "zh": "将于 {time} 重试"}, "retrying": {"en": "Retrying…", "zh": "正在重试…"}, "continueIn": {"en": "Continuing in {time}", "zh": "{time}后继续"}, "continueAt": {"en": "Continuing at {time}", "zh": "将于 {time} 继续"}, "subagentWaits": {"en": "A subagent is waiting.", "zh": "一个子代理正在等待。"}, "retryNow": {"en": "Retry now", "zh": "立即重试"}, "cancel": {"en": "Cancel", "zh": "取消"}, "liftsAt": {"en": "The limit lifts at {time}.", "zh": "限额将于 {time} 重置。"}, "continueHint": {"en": "“Continue task” picks it up from here.", "zh": "点击“继续任务”即可从这里接着做。"}, "betweenSentences": {"en": " ", "zh": ""}, "unfinished": {"en": "Unfinished task", "zh": "任务未完成"}, "commandRunning": {"en": "Running", "zh": "执行中"}, "commandDone": {"en": "Completed", "zh": "已完成"}};
const SUMMARY = {"sentence": {"en": "{retry}, {output}, {ended}, and {restart}.", "zh": "{retry}，{output}，{ended}，{restart}。"}, "paused": {"en": "Recovery is paused: DSH handles failures alone, and you can still continue by hand.", "zh": "自动恢复已暂停：故障由 DSH 自行处理，你仍可手动继续。"}, "retryByTime": {"en": "A failed request is retried for up to {time}", "zh": "请求失败后最多重试 {time}"}, "retryByCount": {"en": "A failed request gets a quick retry and {count} more", "zh": "请求失败后先快速重试，再最多重试 {count} 次"}, "retryForever": {"en": "A failed request is retried until it succeeds", "zh": "请求失败后一直重试到成功"}, "retryOff": {"en": "A failed request is left to DSH", "zh": "请求失败后交由 DSH 处理"}, "outputOn": {"en": "a cut reply is finished", "zh": "被截断的回复会续写完整"}, "outputOff": {"en": "a cut reply stays cut", "zh": "被截断的回复不续写"}, "endedOn": {"en": "a turn that still fails is continued", "zh": "仍然失败的轮次会自动继续"}, "endedOff": {"en": "a turn that still fails waits for you", "zh": "仍然失败的轮次留给你处理"}, "restartOn": {"en": "work resumes after a restart", "zh": "重启后恢复被中断的任务"}, "restartOff": {"en": "nothing resumes after a restart", "zh": "重启后不恢复任务"}};
const CARD = {"title": {"en": "When something fails", "zh": "出现故障时"}, "more": {"en": "More settings", "zh": "更多设置"}, "customised": {"en": "Customised", "zh": "已自定义"}, "customisedCount": {"en": "{count} customised", "zh": "{count} 项已自定义"}, "reset": {"en": "Reset", "zh": "恢复默认"}, "resetField": {"en": "Reset: {label}", "zh": "恢复默认：{label}"}, "resetAll": {"en": "Reset all", "zh": "全部恢复默认"}, "unitOf": {"en": "Unit: {label}", "zh": "单位：{label}"}, "onePerLine": {"en": "One phrase per line", "zh": "每行一个短语"}, "idle": {"en": "Changes are saved as you make them.", "zh": "修改会立即保存。"}, "saving": {"en": "Saving…", "zh": "保存中…"}, "saved": {"en": "Saved.", "zh": "已保存。"}, "refused": {"en": "Not saved: DSH did not accept the change.", "zh": "未保存：DSH 没有接受这次修改。"}, "invalid": {"en": "Not saved: “{label}” must be {expected}.", "zh": "未保存：“{label}”必须是{expected}。"}, "durationRange": {"en": "from {min} to {max}", "zh": " {min}到 {max}之间的时长"}, "notServed": {"en": "The running plugin is older than this page and does not have this setting. Restart DSH to use it.", "zh": "正在运行的插件比本页面旧，还没有这项设置。重启 DSH 后即可使用。"}, "noEntry": {"en": "This profile has no running entry “{entry}”, so there are no settings to change. Turn the plugin on, or check the entry\u0027s id in the profile\u0027s cordis.patch.yml.", "zh": "当前配置中没有正在运行的“{entry}”条目，因此没有可修改的设置。请启用插件，或检查配置的 cordis.patch.yml 中该条目的 id。"}, "readOnly": {"en": "This DSH keeps its settings read-only. The values below apply, but cannot be changed here.", "zh": "此 DSH 的设置为只读。下列取值仍然生效，但无法在这里修改。"}, "notificationsUnasked": {"en": "This browser has not allowed them yet.", "zh": "此浏览器尚未允许通知。"}, "notificationsBlocked": {"en": "This browser blocks them. Allow them in the site\u0027s settings; they need HTTPS or localhost.", "zh": "此浏览器阻止了通知。请在网站设置中允许；通知需要 HTTPS 或 localhost。"}, "allow": {"en": "Allow", "zh": "允许"}, "recent": {"en": "Recent recoveries", "zh": "最近的恢复记录"}, "noRecords": {"en": "Nothing has needed recovering yet.", "zh": "还没有需要恢复的任务。"}, "showMore": {"en": "Show more", "zh": "显示更多"}, "showFewer": {"en": "Show fewer", "zh": "收起"}};
const HEALTH = {"starting": {"en": "Starting", "zh": "启动中"}, "building": {"en": "Installing its Python packages", "zh": "正在安装 Python 依赖"}, "ready": {"en": "Running on Python {version}", "zh": "运行中 · Python {version}"}, "down": {"en": "Not running", "zh": "未运行"}};
return { ENTRY_ID, PACKAGE, BUNDLE_KEY, PRODUCER_KIND, COMMAND, PROJECTION_KEY, ROUTE, BROKEN_ENDINGS, EXPLAINED_ENDINGS, GROUPS, FIELDS, HEADLINE_OUTCOMES, OUTCOMES, COMPOSER, SUMMARY, CARD, HEALTH };
})();

modules['client/icons.js'] = (() => {
const { createElement: h } = require('react');
const RING = 'M14.5 8a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0';
const PATHS = {
  play: 'M5 2.75v10.5L13.5 8z',
  spinner: 'M8 2a6 6 0 1 1-6 6',
  check: 'M2.75 8.5l3.5 3.5 7-7.5',
  exclamation: 'M8 2.5V9M8 13v.1',
  clock: `${RING}M8 4.5V8l2.5 1.5`,
  notice: `${RING}M8 4.75v4M8 11v.25`,
  paused: `${RING}M6.5 5.75v4.5M9.5 5.75v4.5`,
  chevron: 'M4 6l4 4 4-4',
  prompt: 'M2.5 4l4 4-4 4M9 12.5h4.5',
};
function icon(name) {
  const attributes = { className: 'rt-icon', 'data-icon': name, viewBox: '0 0 16 16', 'aria-hidden': true };
  return h('svg', attributes, h('path', { d: PATHS[name] }));
}
return { icon };
})();

modules['client/store.js'] = (() => {
const { useSyncExternalStore } = require('react');
function createStore(value) {
  const listeners = new Set();
  return {
    getSnapshot: () => value,
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    set(next) {
      if (next === value) return;
      value = next;
      for (const listener of [...listeners]) listener();
    },
  };
}
function useStore(store) {
  return useSyncExternalStore(store.subscribe, store.getSnapshot);
}
function follow(source, listener) {
  listener(source.getSnapshot());
  return source.subscribe(() => listener(source.getSnapshot()));
}
return { createStore, useStore, follow };
})();

modules['client/settings.js'] = (() => {
const { FIELDS } = modules['lib/page.js'];
const { createStore, follow } = modules['client/store.js'];
const DEFAULTS = Object.fromEntries(FIELDS.map((field) => [field.name, field.default]));
const settings = createStore(DEFAULTS);
function followSettings(form) {
  return follow(form, ({ value }) => settings.set({ ...DEFAULTS, ...value }));
}
return { settings, followSettings };
})();

modules['client/words.js'] = (() => {
const { COMPOSER } = modules['lib/page.js'];
const { createStore, follow } = modules['client/store.js'];
const language = createStore(('en'));
function followLanguage(locale) {
  return follow(locale, () => language.set(locale.resolveText({ en: 'en', zh: 'zh' }) === 'zh' ? 'zh' : 'en'));
}
function say(wording, values = {}) {
  const text = wording[language.getSnapshot()];
  return text.replace(/\{(\w+)\}/g, (field, name) => (Object.hasOwn(values, name) ? String(values[name]) : field));
}
function paragraph(...sentences) {
  return sentences.filter(Boolean).join(say(COMPOSER.betweenSentences));
}
return { language, followLanguage, say, paragraph };
})();

modules['client/rounds.js'] = (() => {
const { PROJECTION_KEY } = modules['lib/page.js'];
function useRounds({ useProjection }) {
  return useProjection(PROJECTION_KEY);
}
function roundsIn(session) {
  return (session?.projectionValues?.[PROJECTION_KEY]);
}
function activityIn({ byId }) {
  const sessions = Object.values(byId);
  return {
    running: sessions.filter((session) => session?.running).length,
    lastEndedAt: sessions.reduce((latest, session) => Math.max(latest, roundsIn(session)?.ending?.at ?? 0), 0),
  };
}
function failingSubagentOf({ byId }, sessionId) {
  const isBelow = (session) =>
    session?.origin === 'subagent' && (session.parentId === sessionId || isBelow(byId[session.parentId ?? '']));
  return Object.keys(byId).find((id) => byId[id]?.running && roundsIn(byId[id])?.isFailing && isBelow(byId[id]));
}
function endingAmong(rounds, endings) {
  const ending = rounds?.ending;
  return ending && endings.includes([ending.kind, ending.abortedBy].filter(Boolean).join('/')) ? ending : null;
}
return { useRounds, roundsIn, activityIn, failingSubagentOf, endingAmong };
})();

modules['client/route.js'] = (() => {
const { PACKAGE, ROUTE } = modules['lib/page.js'];
const { createStore } = modules['client/store.js'];
const BREATHER_MS = 2000;
const connection = createStore(0);
async function ask(action, body, signal) {
  try {
    const response = await fetch(new URL(`.${ROUTE}/${action}`, document.baseURI), {
      method: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify(body),
      signal,
    });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return await response.json();
  } catch (error) {
    if (!signal?.aborted) console.warn(`${PACKAGE}: "${action}" got no answer.`, error);
    return undefined;
  }
}
function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
function start(work) {
  const stop = new AbortController();
  void work(stop.signal);
  return () => stop.abort();
}
return { BREATHER_MS, connection, ask, sleep, start };
})();

modules['client/time.js'] = (() => {
const { language } = modules['client/words.js'];
const UNIT_MS = { millisecond: 1, second: 1000, minute: 60_000, hour: 3_600_000, day: 86_400_000 };
const UNIT_NAMES = (Object.keys(UNIT_MS));
function unitFor(ms) {
  return UNIT_NAMES.findLast((unit) => ms >= UNIT_MS[unit] && (2 * ms) % UNIT_MS[unit] === 0) ?? 'second';
}
function duration(ms) {
  const unit = unitFor(ms);
  return amount(ms / UNIT_MS[unit], unit, 'long');
}
function unitName(count, unit) {
  return amount(count, unit, unit === 'millisecond' ? 'short' : 'long').replace(/^\S+\s/, '');
}
function countdown(seconds) {
  const rest = amount(seconds % 60, 'second', 'narrow');
  return seconds < 60 ? rest : `${amount(Math.floor(seconds / 60), 'minute', 'narrow')} ${rest}`;
}
function moment(epochSeconds) {
  const date = new Date(epochSeconds * 1000);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(language.getSnapshot(), {
    ...(isToday ? {} : { month: 'short', day: 'numeric' }),
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
  });
}
function amount(count, unit, unitDisplay) {
  const text = count.toLocaleString(language.getSnapshot(), { style: 'unit', unit, unitDisplay });
  return text.replace(/(\d)(\p{Script=Han})/u, '$1 $2');
}
return { UNIT_MS, UNIT_NAMES, unitFor, duration, unitName, countdown, moment };
})();

modules['client/notifications.js'] = (() => {
const { COMPOSER, OUTCOMES, PACKAGE } = modules['lib/page.js'];
const { activityIn } = modules['client/rounds.js'];
const { BREATHER_MS, ask, sleep, start } = modules['client/route.js'];
const { settings } = modules['client/settings.js'];
const { follow } = modules['client/store.js'];
const { moment } = modules['client/time.js'];
const { paragraph, say } = modules['client/words.js'];
function permission() {
  return isSecureContext && 'Notification' in window ? Notification.permission : 'denied';
}
function notifyWhileEnabled(ctx) {
  let resign;
  const unfollow = follow(settings, ({ browserNotifications }) => {
    if (browserNotifications && isSecureContext) {
      resign ??= start((signal) => navigator.locks.request(PACKAGE, () => listen(ctx, signal)));
    } else {
      resign?.();
      resign = undefined;
    }
  });
  return () => {
    unfollow();
    resign?.();
  };
}
async function listen(ctx, signal) {
  const { list } = ctx.sessions;
  let toldUntil;
  let after = 0;
  while (!signal.aborted) {
    const { lastEndedAt } = activityIn(list.getSnapshot());
    const state = await ask('state', { after }, signal);
    const revision = state?.revision ?? 0;
    if (state) {
      toldUntil ??= state.now;
      for (const notice of state.notices) {
        if (notice.at <= toldUntil) continue;
        toldUntil = notice.at;
        show(ctx, notice);
      }
    }
    if (revision === 0) await sleep(BREATHER_MS);
    if (after === 0 || revision === after) await untilActive(list, lastEndedAt, signal);
    after = revision;
  }
}
async function untilActive(list, quietSince, signal) {
  function isActive() {
    const { running, lastEndedAt } = activityIn(list.getSnapshot());
    return running > 0 || lastEndedAt > quietSince;
  }
  if (signal.aborted || isActive()) return;
  await new Promise((resolve) => {
    const unsubscribe = list.subscribe(() => isActive() && finish());
    signal.addEventListener('abort', finish);
    function finish() {
      unsubscribe();
      signal.removeEventListener('abort', finish);
      resolve(null);
    }
  });
}
function show(ctx, { outcome, sessionId, reason, resetAt }) {
  if (permission() !== 'granted') return;
  const title = [say(OUTCOMES[outcome]), ctx.sessions.list.getSnapshot().byId[sessionId]?.displayTitle];
  const body = paragraph(say(reason), resetAt === null ? null : say(COMPOSER.liftsAt, { time: moment(resetAt) }));
  new Notification(title.filter(Boolean).join(' · '), { body }).onclick = () => {
    window.focus();
    ctx.get('uiWorkspace')?.openSession(sessionId);
  };
}
return { permission, notifyWhileEnabled };
})();

modules['client/card/controls.js'] = (() => {
const { createElement: h, useState } = require('react');
const { CARD } = modules['lib/page.js'];
const { icon } = modules['client/icons.js'];
const { UNIT_MS, UNIT_NAMES, unitFor, unitName } = modules['client/time.js'];
const { say } = modules['client/words.js'];
const CONTROLS = {
  switch: Switch,
  count: Count,
  duration: Duration,
  choice: Choice,
  phrases: Phrases,
  string: Line,
};
function Switch({ value, save, attributes }) {
  const onClick = () => save(!value);
  return h('button', {
    ...attributes,
    type: 'button',
    className: 'rt-switch',
    role: 'switch',
    'aria-checked': value,
    onClick,
  });
}
function Count({ value, save, attributes }) {
  const { input } = useDraft(String(value), (text) => save(numberIn(text)));
  return h('input', { ...attributes, ...input, className: 'rt-input rt-number', inputMode: 'numeric' });
}
function Duration({ field, value, save, attributes }) {
  const unit = unitFor(value || Number(field.default));
  const saveIn = (text, chosen = unit) => save(Math.round(numberIn(text) * UNIT_MS[chosen]));
  const { input, commit } = useDraft(String(value / UNIT_MS[unit]), saveIn);
  const units = UNIT_NAMES.filter((each) => UNIT_MS[each] <= (field.kind.max ?? 0));
  return h(
    'span',
    {
      className: 'rt-input rt-duration',
      onBlur: ({ currentTarget, relatedTarget }) => currentTarget.contains(relatedTarget) || commit(),
    },
    h('input', { ...attributes, ...input, onBlur: undefined, inputMode: 'decimal' }),
    select(
      { 'aria-label': say(CARD.unitOf, { label: say(field.label) }), disabled: attributes.disabled, value: unit },
      units.map((each) => [each, unitName(value / UNIT_MS[unit], each)]),
      (chosen) => commit((text) => saveIn(text, (chosen))),
    ),
  );
}
function Choice({ field, value, save, attributes }) {
  const options = Object.entries(field.kind.options ?? {}).map(([option, label]) => [option, say(label)]);
  return h('span', { className: 'rt-input' }, select({ ...attributes, value }, options, save));
}
function Phrases({ value, save, attributes }) {
  const { input } = useDraft(value.join('\n'), (text) =>
    save(
      text
        .split('\n')
        .map((line) => line.trim())
        .filter(Boolean),
    ),
  );
  return h('textarea', { ...attributes, ...input, className: 'rt-input rt-wide', placeholder: say(CARD.onePerLine) });
}
function Line({ field: { kind }, value, save, attributes }) {
  const { input } = useDraft(value, (text) => save(kind.multiline ? text : text.trim()));
  return h(kind.multiline ? 'textarea' : 'input', { ...attributes, ...input, className: 'rt-input rt-wide' });
}
function select(attributes, options, choose) {
  const onChange = (event) => choose(event.target.value);
  const choices = options.map(([value, label]) => h('option', { key: value, value }, label));
  return h('span', { className: 'rt-select' }, h('select', { ...attributes, onChange }, choices), icon('chevron'));
}
function numberIn(text) {
  return text.trim() === '' ? NaN : Number(text.normalize('NFKC').replace('。', '.'));
}
function useDraft(saved, save) {
  const [draft, setDraft] = useState((null));
  const text = draft ?? saved;
  async function commit(saveOtherwise) {
    if (saveOtherwise || text !== saved) await (saveOtherwise ?? save)(text);
    setDraft((current) => (current === text ? null : current));
  }
  const input = {
    value: text,
    spellCheck: false,
    autoComplete: 'off',
    onChange: (event) => setDraft(event.target.value),
    onBlur: () => commit(),
    onKeyDown({ key, target, nativeEvent }) {
      if (nativeEvent.isComposing) return;
      if (key === 'Escape') setDraft(null);
      if (key === 'Enter' && target instanceof HTMLInputElement) void commit();
    },
  };
  return { input, commit };
}
return { CONTROLS };
})();

modules['client/card/use-writer.js'] = (() => {
const { useRef, useState } = require('react');
const { CARD } = modules['lib/page.js'];
const { duration } = modules['client/time.js'];
const { say } = modules['client/words.js'];
function isCustomised(snapshot, field, value = snapshot.value?.[field.name]) {
  return value !== undefined && JSON.stringify(value) !== JSON.stringify(snapshot.base?.[field.name] ?? field.default);
}
function useWriter(form) {
  const [latest, setLatest] = useState(({ state: 'idle' }));
  const serial = useRef(0);
  async function write(edits, field) {
    const mine = ++serial.current;
    setLatest({ state: 'saving', field });
    const isSaved = await form.mutate(edits).catch(() => false);
    if (!isSaved || mine === serial.current) setLatest({ state: isSaved ? 'saved' : 'refused', field });
  }
  function reset(fields) {
    const edits = fields.map(({ name }) => ({ op: 'unset', path: [name] }));
    return write(edits, fields.length === 1 ? fields[0] : undefined);
  }
  async function set(field, value) {
    if (!fits(field, value)) {
      serial.current++;
      return setLatest({ state: 'invalid', field });
    }
    if (!isCustomised(form.getSnapshot(), field, value)) return reset([field]);
    return write([{ op: 'set', path: [field.name], value }], field);
  }
  const hasFailed = latest.state === 'refused' || latest.state === 'invalid';
  return { set, reset, hasFailed, field: latest.field, status: describe(latest) };
}
function fits({ kind: { min = 0, max, pattern } }, value) {
  if (max !== undefined) return Number.isInteger(value) && min <= value && value <= max;
  return !pattern || new RegExp(pattern, 'i').test(value);
}
function describe({ state, field }) {
  if (state !== 'invalid' || !field) return say(CARD[state]);
  const { type, min = 0, max = 0 } = field.kind;
  const range = say(CARD.durationRange, { min: duration(min), max: duration(max) });
  return say(CARD.invalid, { label: say(field.label), expected: type === 'duration' ? range : say(field.expected) });
}
return { isCustomised, useWriter };
})();

modules['client/card/field.js'] = (() => {
const { createElement: h, useId, useReducer } = require('react');
const { CARD } = modules['lib/page.js'];
const { permission } = modules['client/notifications.js'];
const { say } = modules['client/words.js'];
const { CONTROLS } = modules['client/card/controls.js'];
const { isCustomised } = modules['client/card/use-writer.js'];
function FieldRow({ field, snapshot, writer }) {
  const id = useId();
  const [, refresh] = useReducer((count) => count + 1, 0);
  const { value: values = {}, writable } = snapshot;
  const isServed = field.name in values;
  const value = values[field.name] ?? field.default;
  const disabled = !writable || !isServed || (field.needs !== null && !values[field.needs]);
  const isForNotifications = field.name === 'browserNotifications';
  const askPermission = () => Notification.requestPermission().then(refresh);
  function save(next) {
    if (isForNotifications && next && permission() === 'default') void askPermission();
    return writer.set(field, next);
  }
  function reset() {
    document.getElementById(id)?.focus();
    void writer.reset([field]);
  }
  return h(
    'div',
    { className: 'rt-field', 'data-setting': field.name, 'data-dependent': field.needs ?? undefined },
    h(
      'div',
      { className: 'rt-about' },
      h(
        'div',
        { className: 'rt-name' },
        h('label', { htmlFor: id }, say(field.label)),
        isCustomised(snapshot, field) && h('span', { className: 'rt-tag' }, say(CARD.customised)),
        isCustomised(snapshot, field) &&
          writable &&
          link(CARD.reset, reset, { 'aria-label': say(CARD.resetField, { label: say(field.label) }) }),
      ),
      h('p', { id: `${id}-help` }, say(isServed ? field.help : CARD.notServed)),
    ),
    h(CONTROLS[field.kind.type], {
      field,
      value,
      save,
      attributes: { id, disabled, 'aria-describedby': `${id}-help` },
    }),
    writer.hasFailed && writer.field === field && h('p', { className: 'rt-problem' }, writer.status),
    isForNotifications && value && permissionNote(askPermission),
  );
}
function link(label, onClick, attributes = {}) {
  return h('button', { ...attributes, type: 'button', className: 'rt-link', onClick }, say(label));
}
function permissionNote(askPermission) {
  if (permission() === 'granted') return null;
  if (permission() === 'denied') return h('p', { className: 'rt-problem' }, say(CARD.notificationsBlocked));
  return h('p', { className: 'rt-problem' }, say(CARD.notificationsUnasked), ' ', link(CARD.allow, askPermission));
}
return { FieldRow, link };
})();

modules['client/card/history.js'] = (() => {
const { createElement: h, useEffect, useState } = require('react');
const { CARD, HEADLINE_OUTCOMES, HEALTH, OUTCOMES } = modules['lib/page.js'];
const { activityIn } = modules['client/rounds.js'];
const { BREATHER_MS, ask, connection, sleep, start } = modules['client/route.js'];
const { useStore } = modules['client/store.js'];
const { moment } = modules['client/time.js'];
const { say } = modules['client/words.js'];
const { link } = modules['client/card/field.js'];
const RECORDS_AT_FIRST = 5;
function useHistory({ useSessions }) {
  const [history, setHistory] = useState((undefined));
  const activity = useSessions((list) => JSON.stringify(activityIn(list)));
  const connectionCount = useStore(connection);
  useEffect(
    () =>
      start(async (signal) => {
        for (let answer; (answer = await ask('history', {}, signal)); await sleep(BREATHER_MS)) {
          setHistory(answer);
          if (answer.health.state === 'ready') return;
        }
      }),
    [activity, connectionCount],
  );
  return history;
}
function healthBadge({ state, python }) {
  const attributes = { className: 'rt-state', 'data-health': state, title: python?.path };
  return h('span', attributes, say(HEALTH[state], { version: python?.version ?? '' }));
}
function History({ history: { recent, totals }, useSessions }) {
  const [showsAll, setShowsAll] = useState(false);
  const records = showsAll ? recent : recent.slice(0, RECORDS_AT_FIRST);
  const outcomes = (HEADLINE_OUTCOMES);
  const total = (outcome) =>
    h(
      'div',
      { key: outcome, 'data-total': outcome },
      h('dt', null, say(OUTCOMES[outcome])),
      h('dd', null, totals[outcome] ?? 0),
    );
  return h(
    'div',
    { className: 'rt-history' },
    h('h4', null, say(CARD.recent)),
    recent.length === 0 ? h('p', null, say(CARD.noRecords)) : h('dl', null, outcomes.map(total)),
    recent.length > 0 &&
      h(
        'ul',
        null,
        records.map((record, key) => h(RecordRow, { key, record, useSessions })),
      ),
    recent.length > RECORDS_AT_FIRST && link(showsAll ? CARD.showFewer : CARD.showMore, () => setShowsAll(!showsAll)),
  );
}
function RecordRow({ record: { at, outcome, reason, sessionId }, useSessions }) {
  const title = useSessions(({ byId }) => byId[sessionId]?.displayTitle);
  return h(
    'li',
    null,
    h('span', { className: 'rt-state', 'data-outcome': outcome }, say(OUTCOMES[outcome])),
    h('span', { className: 'rt-reason' }, say(reason)),
    h('span', { className: 'rt-session', title: sessionId }, title),
    h('time', { dateTime: new Date(at * 1000).toISOString() }, moment(at)),
  );
}
return { useHistory, healthBadge, History };
})();

modules['client/card/summary.js'] = (() => {
const { SUMMARY } = modules['lib/page.js'];
const { duration } = modules['client/time.js'];
const { say } = modules['client/words.js'];
function summarise(values) {
  if (values.paused) return say(SUMMARY.paused);
  const continuesFailures = values.liveWatch || (values.autoContinue && values.onError);
  return say(SUMMARY.sentence, {
    retry: retrying(values),
    output: say(values.keepAliveOnMaxTokens ? SUMMARY.outputOn : SUMMARY.outputOff),
    ended: say(continuesFailures ? SUMMARY.endedOn : SUMMARY.endedOff),
    restart: say(values.resumeOnBoot ? SUMMARY.restartOn : SUMMARY.restartOff),
  });
}
function retrying({ retryFailedRequests, maxRequestRetries, retryForever, outageWaitMs }) {
  if (!retryFailedRequests || maxRequestRetries === 0) return say(SUMMARY.retryOff);
  if (retryForever) return say(SUMMARY.retryForever);
  if (outageWaitMs > 0) return say(SUMMARY.retryByTime, { time: duration(outageWaitMs) });
  return say(SUMMARY.retryByCount, { count: maxRequestRetries });
}
return { summarise };
})();

modules['client/card/card.js'] = (() => {
const { Fragment, createElement: h, useEffect, useId, useState } = require('react');
const { CARD, ENTRY_ID, FIELDS, GROUPS } = modules['lib/page.js'];
const { icon } = modules['client/icons.js'];
const { settings } = modules['client/settings.js'];
const { follow, useStore } = modules['client/store.js'];
const { say } = modules['client/words.js'];
const { FieldRow } = modules['client/card/field.js'];
const { History, healthBadge, useHistory } = modules['client/card/history.js'];
const { summarise } = modules['client/card/summary.js'];
const { isCustomised, useWriter } = modules['client/card/use-writer.js'];
const ALL_FIELDS = FIELDS;
function Card(props) {
  const { form, useSessions } = props;
  const [snapshot, setSnapshot] = useState(form.getSnapshot());
  useEffect(() => follow(form, setSnapshot), [form]);
  const values = useStore(settings);
  const history = useHistory(props);
  const [isOpen, setOpen] = useState(true);
  const bodyId = useId();
  if (snapshot.status === 'loading') return null;
  const isServed = snapshot.status === 'ready';
  const health = history?.health;
  const header = h(
    'button',
    {
      type: 'button',
      className: 'rt-header',
      'aria-expanded': isOpen,
      'aria-controls': bodyId,
      onClick: () => setOpen(!isOpen),
    },
    h('span', { className: 'rt-title' }, say(CARD.title)),
    health && healthBadge(health),
    icon('chevron'),
    h('span', { className: 'rt-summary' }, summarise(values)),
  );
  return h(
    'div',
    { className: 'rt-card' },
    isServed ? header : notice(say(CARD.noEntry, { entry: ENTRY_ID })),
    health?.trouble && health.state !== 'ready' && notice(say(health.trouble)),
    h(
      'div',
      { id: bodyId, hidden: !isOpen },
      isServed && h(Form, { form, snapshot }),
      history && health?.state === 'ready' && h(History, { history, useSessions }),
    ),
  );
}
function Form({ form, snapshot }) {
  const writer = useWriter(form);
  const customised = ALL_FIELDS.filter((field) => isCustomised(snapshot, field));
  const canReset = snapshot.writable && customised.length > 0;
  const row = (field) => h(FieldRow, { key: field.name, field, snapshot, writer });
  function folded([name, title]) {
    const fields = ALL_FIELDS.filter((field) => field.group === name && !field.common);
    const count = fields.filter((field) => customised.includes(field)).length;
    const tag = count > 0 && h('span', { className: 'rt-tag' }, say(CARD.customisedCount, { count }));
    return h(
      'details',
      { key: name, 'data-group': name },
      h('summary', null, say(title), tag, icon('chevron')),
      fields.map(row),
    );
  }
  return h(
    Fragment,
    null,
    !snapshot.writable && notice(say(CARD.readOnly)),
    ALL_FIELDS.filter((field) => field.common).map(row),
    h('h4', null, say(CARD.more)),
    Object.entries(GROUPS).map(folded),
    h(
      'div',
      { className: 'rt-footer' },
      h(
        'p',
        { role: 'status', className: writer.hasFailed ? 'rt-problem' : undefined },
        snapshot.writable && writer.status,
      ),
      h(
        'button',
        {
          type: 'button',
          className: 'rt-button',
          'aria-disabled': !canReset,
          onClick: () => canReset && writer.reset(customised),
        },
        say(CARD.resetAll),
      ),
    ),
  );
}
function notice(text) {
  return h('p', { className: 'rt-notice', role: 'status' }, icon('notice'), text);
}
return { Card };
})();

modules['client/composer/continue-button.js'] = (() => {
const { createElement: h, useEffect, useId, useRef, useState } = require('react');
const { BROKEN_ENDINGS, COMPOSER } = modules['lib/page.js'];
const { icon } = modules['client/icons.js'];
const { endingAmong, useRounds } = modules['client/rounds.js'];
const { ask } = modules['client/route.js'];
const { settings } = modules['client/settings.js'];
const { useStore } = modules['client/store.js'];
const { say } = modules['client/words.js'];
const DONE_SHOWN_MS = 700;
const ICONS = ({ ready: 'play', busy: 'spinner', done: 'check', failed: 'exclamation' });
const CAPTIONS = {
  ready: COMPOSER.continueTask,
  busy: COMPOSER.sending,
  done: COMPOSER.sent,
  failed: COMPOSER.notSent,
};
const READY = { phase: 'ready' };
function ContinueButton(props) {
  const { sendBecomesContinue } = useStore(settings);
  const ending = endingAmong(useRounds(props), BROKEN_ENDINGS);
  const isFree = props.useSessions(({ byId }) => {
    const session = byId[props.sessionId];
    return session !== undefined && !session.running && session.origin !== 'subagent';
  });
  const isDraftEmpty = props.useInput((input) => input.draft === '' && input.attachmentIds.length === 0);
  const [{ phase, reason }, send] = useAttempt(props.sessionId, ending?.turn);
  const captionId = useId();
  async function onClick({ currentTarget }) {
    if (await send()) handFocusToDraft(currentTarget);
  }
  const isUnderWay = phase === 'busy' || phase === 'done';
  if (!isDraftEmpty || !(isUnderWay || (ending && isFree))) return null;
  return h(
    'span',
    { className: 'rt-continue-seat', 'data-phase': phase, 'data-covers-send': sendBecomesContinue || undefined },
    h(
      'button',
      {
        type: 'button',
        className: 'rt-continue',
        'aria-label': say(COMPOSER.continueTask),
        'aria-disabled': isUnderWay,
        'aria-describedby': phase === 'failed' ? captionId : undefined,
        onMouseDown: (event) => event.preventDefault(),
        onClick,
      },
      icon(ICONS[phase]),
    ),
    h(
      'span',
      {
        id: captionId,
        className: 'rt-caption',
        role: phase === 'failed' ? 'alert' : 'status',
        'aria-hidden': phase === 'ready',
      },
      say(CAPTIONS[phase], { reason: reason ? say(reason) : '' }),
    ),
  );
}
function useAttempt(sessionId, turn) {
  const [attempt, setAttempt] = useState(READY);
  const isSending = useRef(false);
  useEffect(() => {
    if (attempt.phase !== 'done') return undefined;
    const timer = setTimeout(() => setAttempt(READY), DONE_SHOWN_MS);
    return () => clearTimeout(timer);
  }, [attempt]);
  async function send() {
    if (isSending.current || attempt.phase === 'done') return false;
    isSending.current = true;
    setAttempt({ phase: 'busy' });
    const { ok, reason } = (await ask('continue', { sessionId, turn })) ?? { ok: false, reason: COMPOSER.unreachable };
    setAttempt(ok ? { phase: 'done' } : { phase: 'failed', turn, reason });
    isSending.current = false;
    return ok;
  }
  return [attempt.phase === 'failed' && attempt.turn !== turn ? READY : attempt, send];
}
function handFocusToDraft(button) {
  if (button !== document.activeElement) return;
  const draft = button.closest('[data-composer-card]')?.querySelector('[contenteditable]');
  if (draft instanceof HTMLElement) draft.focus();
}
return { ContinueButton };
})();

modules['client/composer/use-recovery.js'] = (() => {
const { useEffect, useState } = require('react');
const { EXPLAINED_ENDINGS } = modules['lib/page.js'];
const { endingAmong, failingSubagentOf, useRounds } = modules['client/rounds.js'];
const { BREATHER_MS, ask, connection, sleep, start } = modules['client/route.js'];
const { useStore } = modules['client/store.js'];
const LOOK_AGAIN_MS = 200;
const visibility = {
  getSnapshot: () => !document.hidden,
  subscribe(listener) {
    document.addEventListener('visibilitychange', listener);
    return () => document.removeEventListener('visibilitychange', listener);
  },
};
function useRecovery(props) {
  const { sessionId } = props;
  const rounds = useRounds(props);
  const isRunning = props.useSessions(({ byId }) => Boolean(byId[sessionId]?.running));
  const subagentId = props.useSessions((list) => failingSubagentOf(list, sessionId));
  const ending = isRunning ? null : endingAmong(rounds, EXPLAINED_ENDINGS);
  const hasOwnTrouble = isRunning ? rounds?.isFailing : ending !== null;
  const watchedId = hasOwnTrouble ? sessionId : subagentId;
  const isFailing = watchedId !== undefined && ending === null;
  const subject = watchedId && `${watchedId} ${rounds?.turn} ${isFailing}`;
  const isVisible = useStore(visibility);
  const connectionCount = useStore(connection);
  const [known, setKnown] = useState(({}));
  useEffect(() => {
    if (!watchedId || !isVisible) return undefined;
    return start((signal) => watch(watchedId, ending, (recovery) => setKnown({ ...recovery, subject }), signal));
  }, [subject, isVisible, connectionCount]);
  return { ...(watchedId && known.subject === subject && known), isFailing };
}
async function watch(sessionId, ending, report, signal) {
  let after = 0;
  while (!signal.aborted) {
    const state = await ask('state', { after, brokenSessionId: ending && sessionId }, signal);
    if (ending && !state?.isPending) {
      const explanation = state?.revision ? await ask('explain', { sessionId, ending }, signal) : null;
      if (!signal.aborted) report({ explanation });
      return;
    }
    if (signal.aborted) return;
    const wait = state?.waits.find((each) => each.sessionId === sessionId);
    report({ wait: state && wait && { ...wait, until: wait.until - state.now + Date.now() / 1000 } });
    after = 0;
    if (!state?.revision) await sleep(BREATHER_MS);
    else if (ending && !wait) await sleep(LOOK_AGAIN_MS);
    else after = state.revision;
  }
}
return { useRecovery };
})();

modules['client/composer/status-bar.js'] = (() => {
const { createElement: h, useEffect, useReducer, useState } = require('react');
const { COMPOSER } = modules['lib/page.js'];
const { icon } = modules['client/icons.js'];
const { ask } = modules['client/route.js'];
const { countdown, moment } = modules['client/time.js'];
const { paragraph, say } = modules['client/words.js'];
const { useRecovery } = modules['client/composer/use-recovery.js'];
const LINGER_MS = 1200;
const LONGEST_COUNTDOWN_S = 600;
const KINDS = ({
  retry: {
    in: COMPOSER.retryIn,
    at: COMPOSER.retryAt,
    due: COMPOSER.retrying,
    button: COMPOSER.retryNow,
    action: 'retry',
  },
  continuation: {
    in: COMPOSER.continueIn,
    at: COMPOSER.continueAt,
    due: COMPOSER.sending,
    button: COMPOSER.cancel,
    action: 'cancel',
  },
});
function StatusBar(props) {
  const { wait, explanation, isFailing } = useRecovery(props);
  const lastWait = useLingering(wait);
  if (wait) return h(Waiting, { wait, isOver: false, shownIn: props.sessionId });
  if (isFailing && lastWait?.kind === 'retry')
    return h(Waiting, { wait: lastWait, isOver: true, shownIn: props.sessionId });
  return explanation ? h(LeftBroken, explanation) : null;
}
function Waiting({ wait: { kind, sessionId, reason, until }, isOver, shownIn }) {
  const words = KINDS[kind];
  const secondsLeft = useSecondsLeft(isOver ? 0 : until);
  let when = say(words.due);
  if (secondsLeft > LONGEST_COUNTDOWN_S) when = say(words.at, { time: moment(until) });
  else if (secondsLeft > 0) when = say(words.in, { time: countdown(secondsLeft) });
  const why = paragraph(sessionId === shownIn ? null : say(COMPOSER.subagentWaits), say(reason));
  const onClick = () => isOver || ask(words.action, { sessionId });
  return h(
    'div',
    { className: 'rt-bar', 'data-kind': kind },
    icon('clock'),
    h('p', null, h('strong', { role: 'timer' }, when), h('span', { role: 'status' }, why)),
    h('button', { type: 'button', className: 'rt-button', 'aria-disabled': isOver, onClick }, say(words.button)),
  );
}
function LeftBroken({ reason, leftBecause, resetAt, advice }) {
  const details = paragraph(
    leftBecause && say(leftBecause),
    resetAt === null ? null : say(COMPOSER.liftsAt, { time: moment(resetAt) }),
    say(advice ?? COMPOSER.continueHint),
  );
  return h(
    'div',
    { className: 'rt-bar', 'data-kind': 'left' },
    icon('notice'),
    h('p', { role: 'status' }, h('strong', null, say(reason)), h('span', null, details)),
  );
}
function useLingering(wait) {
  const [last, setLast] = useState(wait);
  useEffect(() => {
    if (wait) return setLast(wait);
    const timer = setTimeout(() => setLast(undefined), LINGER_MS);
    return () => clearTimeout(timer);
  }, [wait]);
  return last;
}
function useSecondsLeft(until) {
  const [, tick] = useReducer((count) => count + 1, 0);
  const leftMs = until * 1000 - Date.now();
  useEffect(() => {
    if (leftMs <= 0) return undefined;
    const timer = setTimeout(tick, leftMs % 1000);
    return () => clearTimeout(timer);
  });
  return Math.ceil(leftMs / 1000);
}
return { StatusBar };
})();

modules['client/sidebar.js'] = (() => {
const { createElement: h } = require('react');
const { BROKEN_ENDINGS, COMPOSER } = modules['lib/page.js'];
const { icon } = modules['client/icons.js'];
const { endingAmong, roundsIn } = modules['client/rounds.js'];
const { ask, start } = modules['client/route.js'];
const { createStore, useStore } = modules['client/store.js'];
const { say } = modules['client/words.js'];
const leftBroken = createStore(({ sessionIds: [], now: 0 }));
function followLeftBroken() {
  return start(async (signal) => leftBroken.set((await ask('broken', {}, signal)) ?? leftBroken.getSnapshot()));
}
function BrokenMark({ sessionId, useSessions }) {
  const found = useStore(leftBroken);
  const isBroken = useSessions(({ byId }) => {
    const session = byId[sessionId];
    if (!session || session.running) return false;
    const rounds = roundsIn(session);
    const hasEndedSince = (rounds?.ending?.at ?? 0) > found.now;
    return endingAmong(rounds, BROKEN_ENDINGS) !== null || (found.sessionIds.includes(sessionId) && !hasEndedSince);
  });
  if (!isBroken) return null;
  const label = say(COMPOSER.unfinished);
  return h('span', { className: 'rt-mark', role: 'img', 'aria-label': label, title: label }, icon('paused'));
}
return { followLeftBroken, BrokenMark };
})();

modules['client/transcript/command-row.js'] = (() => {
const { createElement: h } = require('react');
const { COMMAND, COMPOSER } = modules['lib/page.js'];
const { icon } = modules['client/icons.js'];
const { say } = modules['client/words.js'];
function CommandRow({ node: { outcome } }) {
  return h(
    'div',
    { className: 'rt-command', 'data-state': outcome?.kind ?? 'running' },
    icon('prompt'),
    h('span', null, COMMAND),
    h('span', { 'aria-hidden': true }, '·'),
    h('span', null, outcome?.text ?? say(outcome ? COMPOSER.commandDone : COMPOSER.commandRunning)),
  );
}
return { CommandRow };
})();

modules['client/transcript/session-style.js'] = (() => {
const { createElement: h } = require('react');
const { PACKAGE } = modules['lib/page.js'];
function sessionStyle(sessionId, rules, ref) {
  const css = `[data-conversation-session="${CSS.escape(sessionId)}"] {\n${rules.join('\n')}\n}`;
  return h('style', { 'data-plugin': PACKAGE, ref }, css);
}
return { sessionStyle };
})();

modules['client/transcript/rail.js'] = (() => {
const { useEffect, useMemo, useRef } = require('react');
const { useRounds } = modules['client/rounds.js'];
const { settings } = modules['client/settings.js'];
const { useStore } = modules['client/store.js'];
const closedRail = "& nav > [class*='_scroller']:has(> [class*='_marks']) { box-sizing: content-box; margin-bottom: calc(-1 * var(--rt-gap)); padding-bottom: var(--rt-gap); scroll-padding-bottom: var(--rt-gap); clip-path: inset(0 0 var(--rt-gap)); mask-size: 100% calc(100% - var(--rt-gap)); mask-repeat: no-repeat; & > [class*='_marks'] { margin-bottom: calc(-1 * var(--rt-gap)); } & [data-index] { translate: 0 calc(-1 * var(--rt-shift, 0px)); } & [aria-current] { animation: rt-became-current 1ms; &::before { visibility: visible; } } & + [role='tooltip'] { top: clamp( 0px, var(--turn-preview-center) - var(--rt-shift, 0px) - var(--turn-preview-height) / 2, 100% - var(--turn-preview-height) ); } }";
const { sessionStyle } = modules['client/transcript/session-style.js'];
const PITCH_PX = 10;
const FADE_PX = 24;
const SCROLLER = 'nav > [class*="_scroller"]';
const RULES = {
  keep: () => [],
  preview: (ours) => [
    `& ${cardOf(ours)} > :first-child:not(:only-child) { display: none; }`,
    `& ${cardOf(ours)} > * { margin-top: 0; }`,
  ],
  hide(ours, count) {
    if (count - ours.length < 2) return ['& nav:has([class*="_marks"]) { display: none; }'];
    const shifts = ours.map((first, nth) => {
      const run = Array.from({ length: (ours[nth + 1] ?? count) - first }, (_, offset) => first + offset);
      return `& ${SCROLLER} ${marks(run)}, & ${cardOf(run)} { --rt-shift: ${(nth + 1) * PITCH_PX}px; }`;
    });
    return [
      `& nav { --rt-gap: ${ours.length * PITCH_PX}px; }`,
      `& ${SCROLLER} ${marks(ours)} { visibility: hidden; pointer-events: none; }`,
      ...shifts,
      closedRail,
    ];
  },
};
function RailMarks(props) {
  const { continuedRailMarks: mode } = useStore(settings);
  const ownTurns = useRounds(props)?.ownTurns;
  const outline = props.useProjection('turnOutline');
  const rules = useMemo(() => {
    const isOurs = new Set(ownTurns);
    const ours = (outline ?? []).flatMap(({ turn }, index) => (isOurs.has(turn) ? [index] : []));
    return outline && ours.length > 0 ? RULES[mode](ours, outline.length) : [];
  }, [mode, ownTurns, outline]);
  const style = useRef((null));
  useEffect(() => {
    const conversation = style.current?.closest('[data-conversation-session]');
    if (!(conversation instanceof HTMLElement)) return undefined;
    conversation.addEventListener('animationstart', keepCurrentInView);
    return () => conversation.removeEventListener('animationstart', keepCurrentInView);
  }, [rules.length > 0]);
  return rules.length > 0 ? sessionStyle(props.sessionId, rules, style) : null;
}
function marks(indexes) {
  return `:is(${indexes.map((index) => `[data-index="${index}"]`).join(',')})`;
}
function cardOf(indexes) {
  return `${SCROLLER}:has(${marks(indexes)}[aria-describedby]) + [role="tooltip"]`;
}
function keepCurrentInView({ animationName, target: mark }) {
  if (animationName !== 'rt-became-current' || !(mark instanceof Element)) return;
  const rail = mark.closest('nav');
  if (!rail || rail.matches(':hover')) return;
  const { top, height } = rail.getBoundingClientRect();
  const offset = mark.getBoundingClientRect().top - top;
  if (offset < FADE_PX || offset > height - FADE_PX) mark.closest(SCROLLER)?.scrollBy(0, offset - height / 2);
}
return { RailMarks };
})();

modules['client/transcript/rows.js'] = (() => {
const { PRODUCER_KIND } = modules['lib/page.js'];
const { useRounds } = modules['client/rounds.js'];
const { settings } = modules['client/settings.js'];
const { useStore } = modules['client/store.js'];
const { sessionStyle } = modules['client/transcript/session-style.js'];
const OUR_MESSAGE = `[data-chat-node-key*="input-message${PRODUCER_KIND}:"]`;
const OUR_COMMAND = '[data-chat-flow-kind="command"]:has(.rt-command:not([data-state="error"]))';
const COLLAPSED = 'height: 0; margin: 0 !important; overflow: hidden; visibility: hidden;';
function HiddenRows(props) {
  const { hideContinueRow } = useStore(settings);
  const pieces = useRounds(props)?.joinedPieces ?? [];
  if (!hideContinueRow) return null;
  const rows = [OUR_MESSAGE, OUR_COMMAND, ...pieces.map(pieceRow)];
  return sessionStyle(props.sessionId, [`& :is(${rows.join(', ')}) { ${COLLAPSED} }`]);
}
function pieceRow([turn, step]) {
  return `[data-chat-node-key$="assistant-step${turn}:${step}"][data-chat-group-part="response"]`;
}
return { HiddenRows };
})();

modules['client/index.js'] = (() => {
const { createElement: h, memo } = require('react');
const { BUNDLE_KEY, COMMAND, ENTRY_ID, PACKAGE } = modules['lib/page.js'];
const baseStyles = ".rt-icon { flex: none; width: 16px; height: 16px; fill: none; stroke: currentColor; stroke-linecap: round; stroke-linejoin: round; } .rt-icon[data-icon='spinner'] { animation: rt-spin 1s linear infinite; } @keyframes rt-spin { to { rotate: 1turn; } } .rt-button { flex: none; height: 28px; padding: 0 10px; border: 0.5px solid var(--dsw-alias-border-l3); border-radius: var(--dsw-radius-sm); background: none; color: var(--dsw-alias-label-primary); font: inherit; font-size: 12px; cursor: pointer; } .rt-button:hover { background: var(--dsw-alias-interactive-bg-hover); } .rt-button[aria-disabled='true'] { background: none; opacity: 0.4; cursor: default; } :is(.rt-button, .rt-continue, .rt-card :is(button, summary)):focus-visible { outline: var(--dsw-focus-ring-width) solid var(--dsw-focus-ring-color, var(--dsw-alias-state-business-primary)); outline-offset: 2px; } .rt-card .rt-problem, .rt-command[data-state='error'] > :last-child { color: color-mix(in srgb, var(--dsw-alias-state-error-primary) 90%, var(--dsw-alias-label-primary)); } .rt-mark { display: inline-flex; color: var(--dsw-alias-state-warn-label); } .rt-mark .rt-icon { width: 14px; height: 14px; stroke-width: 1.2; } @media (prefers-reduced-motion: reduce) { .rt-icon, .rt-switch::before { animation: none !important; transition: none !important; } }";
const cardStyles = ".rt-card { --rt-rule: 0.5px solid var(--dsw-alias-border-l2); container-type: inline-size; color: var(--dsw-alias-label-primary); font-size: 13px; line-height: 20px; & :where(p, dl, dd, ul) { margin: 0; padding: 0; } & :where(p) { color: var(--dsw-alias-label-secondary); font-size: 12px; line-height: 18px; } & h4, & .rt-title { font-size: 14px; font-weight: 500; } & h4 { margin: 32px 0 8px; } & summary { display: flex; align-items: center; gap: 8px; padding: 12px 0; border-bottom: var(--rt-rule); font-weight: 500; list-style: none; cursor: pointer; } & summary::-webkit-details-marker { display: none; } & :is(summary, .rt-header) > .rt-icon { color: var(--dsw-alias-label-tertiary); transition: rotate 0.12s; } & summary > .rt-icon { margin-left: auto; } & :is([open] > summary, [aria-expanded='true']) > .rt-icon { rotate: 180deg; } } .rt-header { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 12px; width: 100%; margin-bottom: 8px; padding: 14px 16px; border: 0; border-radius: var(--dsw-radius-lg); background: var(--dsw-alias-bg-module-platform); color: inherit; font: inherit; text-align: left; cursor: pointer; & .rt-title { margin-right: auto; } & .rt-state, & .rt-summary { color: var(--dsw-alias-label-secondary); } & .rt-state { font-size: 12px; } & .rt-summary { width: 100%; } } .rt-card .rt-notice { display: flex; gap: 8px; margin-bottom: 8px; padding: 10px 16px; border-radius: var(--dsw-radius-md); background: var(--dsw-alias-state-warn-tertiary); color: inherit; font-size: 13px; line-height: 20px; overflow-wrap: anywhere; & .rt-icon { height: 20px; color: var(--dsw-alias-state-warn-label); } } .rt-footer { display: flex; align-items: center; justify-content: space-between; gap: 16px; padding-top: 12px; } .rt-state { --rt-dot: var(--dsw-alias-state-success-primary); white-space: nowrap; &::before { content: ''; display: inline-block; width: 6px; height: 6px; margin: 0 8px 1px 0; border-radius: 50%; corner-shape: round; background: var(--rt-dot); } &:is([data-health='starting'], [data-health='building'], [data-outcome='waiting-for-reset'], [data-outcome='left']) { --rt-dot: var(--dsw-alias-state-warn-primary); } &:is([data-health='down'], [data-outcome='gave-up'], [data-outcome='unreadable']) { --rt-dot: var(--dsw-alias-state-error-primary); } } .rt-history { & dl { display: grid; grid-template-columns: repeat(auto-fit, minmax(88px, 1fr)); gap: 8px; margin: 12px 0 4px; } & dl > div { padding: 10px 12px; border: var(--rt-rule); border-radius: var(--dsw-radius-md); } & dd { font-size: 18px; font-weight: 500; line-height: 26px; } & li { display: grid; grid-template-columns: 136px 1fr minmax(0, 160px) auto; gap: 0 16px; padding: 10px 0; border-bottom: var(--rt-rule); } & :is(dt, time, .rt-session, .rt-reason) { color: var(--dsw-alias-label-secondary); font-variant-numeric: tabular-nums; } & :is(dt, time, .rt-session) { font-size: 12px; } & .rt-session { overflow: hidden; text-align: right; text-overflow: ellipsis; white-space: nowrap; } & .rt-link { margin-top: 10px; } } @container (width < 600px) { .rt-history li { grid-template-columns: auto minmax(0, 1fr) auto; } .rt-history .rt-reason { grid-area: 2 / 1 / 3 / -1; padding-left: 14px; } .rt-header .rt-state { order: 1; } }";
const { Card } = modules['client/card/card.js'];
const fieldStyles = ".rt-field { display: flex; flex-wrap: wrap; align-items: center; gap: 8px 16px; padding: 12px 0; border-bottom: var(--rt-rule); details > & { padding-left: 16px; } &[data-dependent] { padding-left: 32px; } &:has(:disabled) label { color: var(--dsw-alias-label-secondary); } & .rt-problem { width: 100%; } } .rt-about { flex: 1 1 140px; overflow-wrap: anywhere; } .rt-name { display: flex; flex-wrap: wrap; align-items: center; column-gap: 8px; margin-bottom: 2px; & label { font-weight: 500; } } .rt-tag { padding: 1px 8px; border-radius: 999px; corner-shape: round; background: var(--dsw-alias-bg-module-platform); color: var(--dsw-alias-label-secondary); font-size: 11px; font-weight: 500; line-height: 17px; } .rt-link { padding: 0; border: 0; background: none; color: var(--dsw-alias-label-secondary); font: inherit; font-size: 12px; cursor: pointer; &:hover, .rt-problem > & { color: var(--dsw-alias-label-primary); text-decoration: underline; } } .rt-switch { flex: none; width: 36px; height: 20px; padding: 2px; border: 0; border-radius: 10px; corner-shape: round; background: var(--dsw-alias-border-l3); cursor: pointer; &::before { content: ''; display: block; width: 16px; height: 16px; border-radius: 50%; corner-shape: round; background: var(--dsw-alias-switch-thumb); transition: translate 0.12s; } &[aria-checked='true'] { background: var(--dsw-alias-brand-primary); &::before { background: var(--dsw-alias-label-primary-foreground); translate: 16px; } } } .rt-input { box-sizing: border-box; display: flex; height: 34px; border: 0.5px solid var(--dsw-alias-border-l4); border-radius: var(--dsw-radius-md); background: var(--dsw-alias-bg-layer-3); &:focus-within { border-color: var(--dsw-alias-state-business-primary); } & :is(input, select) { border: 0; background: none; } } .rt-field :is(input, select, textarea) { box-sizing: border-box; padding: 0 12px; outline: none; color: inherit; font: inherit; } .rt-field :disabled { opacity: 0.5; cursor: default; } .rt-number, .rt-duration input { width: 64px; text-align: right; } .rt-wide { width: 100%; } .rt-field textarea { height: auto; min-height: 56px; max-height: 240px; padding: 7px 12px; field-sizing: content; resize: none; &::placeholder { color: var(--dsw-alias-label-tertiary); } } .rt-select { position: relative; display: flex; .rt-field & select { padding-right: 30px; appearance: none; cursor: pointer; } & option { background: var(--dsw-alias-bg-layer-3); } & .rt-icon { position: absolute; top: 8px; right: 8px; color: var(--dsw-alias-label-tertiary); pointer-events: none; } .rt-duration > & { border-left: var(--rt-rule); } .rt-duration > & select { min-width: 94px; } .rt-duration > & select:focus-visible { text-decoration: underline; } }";
const composerStyles = ".rt-continue-seat { position: relative; bottom: 2px; display: flex; order: 1; } .rt-continue { display: grid; place-items: center; width: 28px; height: 28px; padding: 0; border: 0; border-radius: 50%; corner-shape: round; background: var(--rt-fill, var(--dsw-alias-button-info-fill)); color: #fff; cursor: pointer; transition: background-color 0.1s; } .rt-continue:hover { background: var(--rt-fill, var(--dsw-alias-button-info-hover)); } .rt-continue[aria-disabled='true'] { cursor: default; } .rt-continue-seat[data-phase='failed'] { --rt-fill: var(--dsw-alias-state-error-primary); } .rt-continue .rt-icon { stroke-width: 2; } .rt-continue [data-icon='play'] { fill: currentColor; stroke-width: 1.5; scale: 0.85; } [data-composer-card]:has(button[class*='_primary']) [data-covers-send] { position: absolute; z-index: 1; right: 8px; bottom: 8px; & .rt-continue { width: 34px; height: 34px; } } [data-composer-card]:has([data-covers-send]):not(:has([data-composer-composing])) button[class*='_primary'] { visibility: hidden; } [data-composer-card]:has([data-composer-composing]) .rt-continue-seat { display: none; } .rt-caption { position: absolute; right: 0; bottom: calc(100% + 8px); width: max-content; max-width: min(360px, 60vw); padding: 3px 7px; border-radius: var(--dsw-radius-sm); background: var(--dsw-alias-tooltip-bg); color: #fff; font-size: 13px; line-height: 20px; overflow-wrap: anywhere; opacity: 0; pointer-events: none; } .rt-continue:hover + .rt-caption { opacity: 1; transition: opacity 0.15s 0.5s; } .rt-continue:focus-visible + .rt-caption, [data-phase='failed'] > .rt-continue + .rt-caption { opacity: 1; transition: none; } .rt-bar { --dsw-elevation-stroke-color: var(--dsw-alias-border-l1); --rt-inset: calc(4 * var(--dsh-composer-dock-inset)); box-sizing: border-box; display: flex; gap: 10px; width: calc(100% - 2 * var(--dsh-composer-side-clearance) - var(--rt-inset)); max-width: calc(var(--dsh-composer-card-max-width) - var(--rt-inset)); margin: 0 auto; padding: 4px 4px 4px 12px; border-radius: var(--dsw-radius-md); background: var(--dsw-specific-menu); backdrop-filter: var(--dsw-menu-backdrop-filter); box-shadow: var(--dsw-elevation-panel); color: var(--dsw-alias-label-secondary); font-size: 13px; line-height: 20px; & > .rt-icon { width: 14px; height: 28px; } & p { display: flex; flex: 1; flex-wrap: wrap; column-gap: 10px; min-width: 0; margin: 4px 0; overflow-wrap: anywhere; } & strong { color: var(--dsw-alias-label-primary); font-weight: 500; font-variant-numeric: tabular-nums; } & .rt-button { align-self: center; } } .rt-bar[data-kind='left'] { padding-right: 12px; & > .rt-icon { color: var(--dsw-alias-state-warn-label); } }";
const { ContinueButton } = modules['client/composer/continue-button.js'];
const { StatusBar } = modules['client/composer/status-bar.js'];
const { notifyWhileEnabled } = modules['client/notifications.js'];
const { connection } = modules['client/route.js'];
const { followSettings } = modules['client/settings.js'];
const { BrokenMark, followLeftBroken } = modules['client/sidebar.js'];
const { useStore } = modules['client/store.js'];
const { CommandRow } = modules['client/transcript/command-row.js'];
const { RailMarks } = modules['client/transcript/rail.js'];
const { HiddenRows } = modules['client/transcript/rows.js'];
const transcriptStyles = ".rt-command { display: flex; gap: 6px; color: var(--dsw-alias-label-secondary); font-size: var(--dsh-content-font-size-secondary, 13px); line-height: 24px; white-space: nowrap; & .rt-icon { height: 24px; scale: 0.875; } & > :last-child { white-space: normal; overflow-wrap: anywhere; } } @keyframes rt-became-current { to { order: 0; } }";
const { followLanguage, language } = modules['client/words.js'];
const inject = ['slots', 'locale'];
function apply(ctx) {
  ctx.effect(() => addStyles(baseStyles + composerStyles + transcriptStyles + cardStyles + fieldStyles));
  ctx.effect(() => followLanguage(ctx.locale));
  ctx.effect(followLeftBroken);
  ctx.on('connection/reset', () => connection.set(connection.getSnapshot() + 1));
  seat(ctx, { name: 'conversation.input.right', id: PACKAGE }, ContinueButton);
  seat(ctx, { name: 'conversation.input.dock', id: PACKAGE, order: 15 }, StatusBar, isSameSession);
  seat(ctx, { name: 'conversation.input.overlay', id: `${PACKAGE}-rows` }, HiddenRows);
  seat(ctx, { name: 'conversation.input.overlay', id: `${PACKAGE}-rail` }, RailMarks);
  seat(ctx, { name: 'conversation.chat.commandview', key: COMMAND }, CommandRow);
  seat(ctx, { name: 'sidebar.session.row.leading', id: PACKAGE }, BrokenMark);
  ctx.inject(['configForms'], (scope) => {
    const form = scope.configForms.get(ENTRY_ID);
    scope.effect(() => followSettings(form));
    seat(scope, { name: 'plugins.bundle.config', key: BUNDLE_KEY }, (props) => h(Card, { ...props, form }));
  });
  ctx.inject(['sessions'], (scope) => scope.effect(() => notifyWhileEnabled(scope)));
}
function seat(ctx, where, Component, hasSameProps) {
  function InCurrentLanguage(props) {
    useStore(language);
    return h(Component, { ...props });
  }
  ctx.slots.inject(where.name, () => ctx.slots.register(where, memo(InCurrentLanguage, hasSameProps)));
}
function isSameSession(before, after) {
  return before.sessionId === after.sessionId && before.useProjection === after.useProjection;
}
function addStyles(css) {
  const style = document.createElement('style');
  style.dataset.plugin = PACKAGE;
  style.textContent = css;
  document.head.append(style);
  return () => style.remove();
}
return { inject, apply };
})();

return modules['client/index.js'];
} });
