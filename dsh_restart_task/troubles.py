"""What the bridge tells the user when there is no worker to ask. It fills in `{detail}` and `{variable}`."""

from dsh_restart_task.text import Text

TROUBLES = {
    "no-python": Text(
        "Recovery is off, because Python 3.10 or newer was not found. Install it with its venv module "
        "(python3-venv on Debian and Ubuntu), or set {variable}, and restart DSH.",
        "未找到 Python 3.10 或更高版本，自动恢复未启用。请安装带 venv 模块的 Python"
        "（Debian 和 Ubuntu 上为 python3-venv）或设置 {variable}，然后重启 DSH。",
    ),
    "no-network": Text(
        "Recovery is off, because its Python packages could not be downloaded. Check the network or pip's "
        "mirror; the download is tried again by itself. The log is {detail}",
        "无法下载所需的 Python 依赖，自动恢复未启用。请检查网络或 pip 镜像，稍后会自动重试。日志：{detail}",
    ),
    "no-start": Text(
        "Recovery is off, because the Python worker did not start ({detail}). "
        "Check {variable} if it is set, or install the plugin again.",
        "Python 工作进程未能启动（{detail}），自动恢复未启用。如设置了 {variable} 请检查，或重新安装插件。",
    ),
    "slow": Text(
        "The Python worker is slow to start. Until it answers, DSH handles failures alone.",
        "Python 工作进程启动缓慢。在它就绪之前，由 DSH 自行处理故障。",
    ),
    "mismatch": Text(
        "Recovery is off, because the Python worker ({detail}) belongs to another release. "
        "Restart DSH, and if that does not help, install the plugin again.",
        "Python 工作进程（{detail}）与插件版本不一致，自动恢复未启用。请重启 DSH，如仍未解决请重新安装插件。",
    ),
    "stopped": Text(
        "The Python worker stopped working ({detail}) and is being restarted.",
        "Python 工作进程已停止工作（{detail}），正在重新启动。",
    ),
}
UNAVAILABLE = Text("Recovery is not running, so nothing was sent.", "自动恢复未在运行，没有发送任何内容。")
OVERTAKEN = Text("Something else happened in the session first.", "会话中已先发生了其他操作。")
