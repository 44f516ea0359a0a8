"""Why a turn is left broken, as time passes and the user acts."""

from dsh_restart_task.text import Text
from dsh_restart_task.worker.page_api import COMPACTED, Explanation

REASON, TOO_LATE = Text("It failed.", "出错了。"), Text("Too late.", "太晚了。")
LIMIT = Explanation(reason=REASON, advice=Text("Wait.", "请等待。"), reset_at=100, left_because=TOO_LATE)


def test_a_limit_keeps_its_advice_until_it_lifts():
    before, after = (LIMIT.brought_up_to_date(now, is_compacted=True) for now in (70, 100))
    assert before == Explanation(**{**vars(LIMIT), "lifts_in_s": 30})
    assert after == Explanation(reason=REASON, reset_at=100)


def test_the_advice_to_compact_ends_with_a_compaction():
    too_long = Explanation(reason=REASON, advice=Text("Run /compact.", "请运行 /compact。"))
    assert too_long.brought_up_to_date(0, is_compacted=False) == too_long
    assert too_long.brought_up_to_date(0, is_compacted=True) == Explanation(reason=REASON, left_because=COMPACTED)
