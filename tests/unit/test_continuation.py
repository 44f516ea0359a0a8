"""Tier 3, after a turn that ended on a limit."""

import pytest

from dsh_restart_task.classify.judge import classify
from dsh_restart_task.events import Ending, Idle, Occasion, Session
from dsh_restart_task.policy import retry
from dsh_restart_task.policy.continuation import decide_continuation
from dsh_restart_task.settings import Settings
from tests.unit.samples import limit


def after_a_limit_of(seconds):
    failure = limit(seconds)
    ending = Ending(turn=1, at=failure.at, kind="error", failure=failure)
    idle = Idle(session=Session(id="s"), occasion=Occasion.ENDED, ending=ending, now=failure.at)
    return decide_continuation(idle, classify(failure), Settings())


def test_a_short_limit_is_continued_when_it_lifts():
    assert after_a_limit_of(20).delay_s == 20 + retry.LIMIT_MARGIN_S


@pytest.mark.parametrize(("seconds", "reason"), [(600, retry.SPENT), (7 * 3600, retry.TOO_LATE)])
def test_a_long_limit_that_tier_1_declined_is_left_with_the_true_reason(seconds, reason):
    decision = after_a_limit_of(seconds)
    assert (decision.reason, decision.gives_up) == (reason, True)
