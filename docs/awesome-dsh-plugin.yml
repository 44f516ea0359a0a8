# The entry for the awesome-dsh-plugin list.
# The repository has no public address yet: replace this placeholder before submitting.
url: https://example.com/OWNER/dsh-restart-task
name: dsh-restart-task
category: session
description:
  en: Finishes the work that a failure interrupted, by waiting out outages and rate limits, joining cut replies, and resuming after a restart.
  zh: 完成被故障打断的任务：等待服务恢复或限额重置，续写并合并被截断的回复，重启后自动恢复。
