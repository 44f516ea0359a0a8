"""Why a turn is left broken, as time passes and the user acts."""

from dataclasses import replace

from dsh_restart_task.failures import Cause
from dsh_restart_task.text import Text
from dsh_restart_task.worker.page_api import COMPACTED, Explanation

REASON, TOO_LATE = Text("It failed.", "出错了。"), Text("Too late.", "太晚了。")
LIMIT = Explanation(reason=REASON, advice=Text("Wait.", "请等待。"), reset_at=100, left_because=TOO_LATE)


def test_a_limit_keeps_its_advice_until_it_lifts():
    before, after = (LIMIT.brought_up_to_date(now, is_compacted=True) for now in (70, 100))
    assert before == replace(LIMIT, lifts_in_s=30)
    assert after == Explanation(reason=REASON, reset_at=100)


def test_the_advice_for_an_overflow_ends_with_a_compaction():
    too_long = Explanation(reason=REASON, advice=Text("Shorten it.", "请缩短。"), cause=Cause.OVERFLOW)
    assert too_long.brought_up_to_date(0, is_compacted=False) == too_long
    assert too_long.brought_up_to_date(0, is_compacted=True) == replace(too_long, advice=None, left_because=COMPACTED)
