"""Which interrupted work a restart still wants."""

import pytest

from dsh_restart_task.events import Ending, Idle, Occasion, Session
from dsh_restart_task.policy import restart
from dsh_restart_task.policy.restart import Leftover, resume_order, why_stale
from dsh_restart_task.settings import Settings
from dsh_restart_task.worker.hooks import Hooks

NOW = 100_000


@pytest.mark.parametrize(
    ("leftover", "reason"),
    [
        (Leftover(broke_at=NOW - 86_000), None),
        (Leftover(broke_at=NOW - 87_000), restart.TOO_OLD),
        (Leftover(broke_at=NOW, folder_exists=False), restart.FOLDER_GONE),
        (Leftover(broke_at=NOW - 3600, ctrl_c_at=NOW - 299), None),
        (Leftover(broke_at=NOW - 3600, ctrl_c_at=NOW - 301, starts=(NOW - 4000,)), restart.AFTER_CTRL_C),
        (Leftover(broke_at=NOW - 299, first_run_at=NOW), None),
        (Leftover(broke_at=NOW - 301, first_run_at=NOW), restart.BEFORE_INSTALL),
    ],
)
def test_why_work_is_stale(leftover, reason):
    stale = why_stale(leftover, Settings(), NOW)
    assert (stale and stale.reason) == reason


@pytest.mark.parametrize("doubt", [{"ctrl_c_at": 50_000}, {"first_run_at": 50_010}])
def test_work_stays_wanted_when_dsh_was_back_in_time_but_died_before_getting_to_it(doubt):
    assert why_stale(Leftover(broke_at=50_000, starts=(50_010, 60_000), **doubt), Settings(), NOW) is None
    assert why_stale(Leftover(broke_at=50_000, starts=(60_000,), **doubt), Settings(), NOW) is not None


@pytest.mark.parametrize(
    ("settings", "action"),
    [
        (Settings(), "continue"),
        (Settings(target_session_id=" mine "), "continue"),
        (Settings(target_session_id="other"), "leave"),
        (Settings(paused=True), "leave"),
    ],
)
def test_the_settings_choose_what_is_resumed(settings, action):
    idle = Idle(session=Session(id="mine"), occasion=Occasion.BOOT, ending=Ending(turn=1, at=0, kind="interrupted"))
    assert Hooks().decide_idle(idle, None, settings).action == action


def test_the_newest_go_first_and_large_logs_last():
    large_new, small_old, small_new = (25 << 20, 9), (1000, 1), (1000, 5)
    ordered = sorted([large_new, small_old, small_new], key=lambda log: resume_order(*log))
    assert ordered == [small_new, small_old, large_new]
