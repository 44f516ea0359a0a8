"""Which interrupted work a restart still wants, and in what order."""

import pytest

from dsh_restart_task.policy import restart
from dsh_restart_task.policy.restart import Leftover, Resume, in_groups, why_stale
from dsh_restart_task.settings import Settings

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
        (Leftover(broke_at=NOW - 299, has_journal=False), None),
        (Leftover(broke_at=NOW - 301, has_journal=False), restart.IN_DOUBT),
        (Leftover(broke_at=NOW, failed_loads=1), None),
        (Leftover(broke_at=NOW, failed_loads=2), restart.KILLS_DSH),
    ],
)
def test_why_work_is_stale(leftover, reason):
    stale = why_stale(leftover, Settings(), NOW)
    assert (stale and stale.reason) == reason


@pytest.mark.parametrize("doubt", [{"ctrl_c_at": 50_000}, {"first_run_at": 50_010}])
def test_work_stays_wanted_when_dsh_was_back_in_time_but_died_before_getting_to_it(doubt):
    assert why_stale(Leftover(broke_at=50_000, starts=(50_010, 60_000), **doubt), Settings(), NOW) is None
    assert why_stale(Leftover(broke_at=50_000, starts=(60_000,), **doubt), Settings(), NOW) is not None


@pytest.mark.parametrize(("cap", "loads"), [(1, 2), (3, 2), (4, 3), (50, 5), (0, 5)])
def test_failed_loads_are_bounded_under_any_cap(cap, loads):
    assert restart.max_failed_loads(Settings(max_consecutive=cap)) == loads


def test_the_first_session_and_each_risky_one_are_opened_alone():
    resumes = [Resume(session_id=name, is_risky=name.isupper()) for name in "XabcdY"]
    groups = [("".join(resume.session_id for resume in group), group[0].pause_s) for group in in_groups(resumes)]
    assert groups == [("a", 0), ("bc", restart.FIRST_REQUEST_S), ("d", 0), ("X", 1), ("Y", 1)]
    assert in_groups(resumes[:1]) == [resumes[:1]]
