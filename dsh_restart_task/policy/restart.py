"""After a restart: which interrupted work is no longer wanted, and the order for the rest."""

from dataclasses import dataclass

from dsh_restart_task.decisions import Leave
from dsh_restart_task.settings import Settings
from dsh_restart_task.text import Text

#: Work that may have been abandoned is resumed only if DSH is back this soon.
ABANDONED_AFTER_S = 5 * 60
#: DSH stalls noticeably while it loads a log of this size.
LARGE_LOG_BYTES = 2 << 20

TOO_OLD = Text("It broke longer ago than the look-back period.", "中断时间早于回溯范围。")
FOLDER_GONE = Text("Its folder is gone.", "其工作目录已不存在。")
AFTER_CTRL_C = Text("Ctrl+C cut it off more than five minutes ago.", "它在五分钟以前被 Ctrl+C 中断。")
BEFORE_INSTALL = Text(
    "It broke before this plugin first ran, more than five minutes ago.",
    "它在本插件首次运行前中断，且已超过五分钟。",
)


@dataclass(frozen=True, kw_only=True)
class Leftover:
    """What is known, apart from its log, about work that an earlier DSH left behind."""

    broke_at: float
    folder_exists: bool = True
    ctrl_c_at: float | None = None
    first_run_at: float = 0
    #: Earlier starts of DSH that set about resuming, though they may have died before they got to this.
    starts: tuple[float, ...] = ()


def why_stale(leftover: Leftover, settings: Settings, now: float) -> Leave | None:
    if (now - leftover.broke_at) * 1000 > settings.scan_window_ms:
        return Leave(reason=TOO_OLD)
    if not leftover.folder_exists:
        return Leave(reason=FOLDER_GONE)
    if leftover.ctrl_c_at is not None:
        since, reason = leftover.ctrl_c_at, AFTER_CTRL_C
    elif leftover.broke_at < leftover.first_run_at:
        since, reason = leftover.broke_at, BEFORE_INSTALL
    else:
        return None
    back_at = min((start for start in leftover.starts if start > since), default=now)
    return Leave(reason=reason) if back_at - since > ABANDONED_AFTER_S else None


def is_starting_up(uptime_s: float, settings: Settings) -> bool:
    return uptime_s * 1000 <= settings.boot_grace_ms


def resume_order(log_bytes: int, broke_at: float) -> tuple[bool, float]:
    """Newest first, and large logs last."""
    return log_bytes >= LARGE_LOG_BYTES, -broke_at
