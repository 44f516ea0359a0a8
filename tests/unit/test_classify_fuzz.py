"""Seeded fuzzing of the classifier and of the reset times that it reads."""

from datetime import datetime, timedelta, timezone
from email.utils import format_datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from dsh_restart_task.classify.judge import classify
from dsh_restart_task.classify.reset_time import LONGEST_WAIT_S
from dsh_restart_task.classify.rules import RULES
from dsh_restart_task.failures import Failure, FailureClass

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

moments = st.integers(1_700_000_000, 2_500_000_000)
waits = st.integers(1, LONGEST_WAIT_S)
zones = st.integers(-48, 56).map(lambda quarters: timezone(timedelta(minutes=15 * quarters)))
FRAGMENTS = (
    "try again in |resets at |retry_after:|until |将于|后重试|重置|点|半|十|月|年|日"
    "|2026-|02-|30|T|24:|00|+99|Z| "
    '|9999|1787493600|.|h|ms| days|aug |pm|tomorrow|\\ud800|\\|<html>|{|"|429 |quota |api key |upstream '
)
noise = st.lists(st.sampled_from(FRAGMENTS.split("|")) | st.text(max_size=3), max_size=16).map("".join)
failures = st.builds(
    Failure,
    code=st.sampled_from(["AUTH", "QUOTA", "RATE_LIMIT", "SERVER", "PI_AI_ERROR", "MALFORMED_RESPONSE", ""]),
    message=noise,
    at=moments,
    status=st.none() | st.integers(0, 999),
    retry_after_s=st.none() | st.floats(),
    after_output=st.booleans(),
)


def wait_in(message, at=1_800_000_000):
    return classify(Failure(code="RATE_LIMIT", status=429, message=message, at=at)).wait_s


def spell(seconds, units, joint):
    amounts = (seconds // 86400, seconds // 3600 % 24, seconds // 60 % 60, seconds % 60)
    return joint.join(f"{amount}{unit}" for amount, unit in zip(amounts, units, strict=True) if amount)


@seeded
@given(failures)
def test_any_failure_gets_a_coherent_verdict_in_the_plugins_own_words(failure):
    verdict = classify(failure)

    assert (verdict.wait_s is not None) == (verdict.failure_class is FailureClass.LIMIT)
    assert verdict.wait_s is None or 0 < verdict.wait_s <= LONGEST_WAIT_S
    assert verdict.failure_class is FailureClass.OUTAGE or not verdict.backs_off
    assert not (failure.after_output and verdict.failure_class is FailureClass.OUTAGE)
    assert verdict.reason.en.removeprefix("The reply broke off. ") in {rule.reason.en for rule in RULES}


@seeded
@given(waits)
def test_a_written_length_of_time_is_read_back(seconds):
    messages = [
        f"Please try again in {spell(seconds, 'dhms', '')}.",
        f"Resets in {spell(seconds, (' days', ' hours', ' minutes', ' seconds'), ', ')}",
        f"请在{spell(seconds, ('天', '小时', '分', '秒'), '')}后重试",
        f'{{"retryDelay":"{seconds}s"}}',
        f'{{"retry_after_ms":{seconds * 1000}}}',
    ]
    assert [wait_in(message) for message in messages] == [seconds] * len(messages)


@seeded
@given(moments, st.integers(-2 * LONGEST_WAIT_S, 2 * LONGEST_WAIT_S), zones)
def test_a_written_moment_is_read_back_unless_it_is_past_or_absurd(at, seconds, zone):
    moment = datetime.fromtimestamp(at + seconds, zone)
    in_beijing = moment.astimezone(timezone(timedelta(hours=8)))
    messages = [
        f"Resets at {moment.isoformat()}.",
        f"Retry after {format_datetime(moment)}",
        f"Retry after {format_datetime(moment.astimezone(timezone.utc), usegmt=True)}",
        f"您的限额将在 {in_beijing:%Y-%m-%d %H:%M:%S} 重置。",
        f'{{"resets_at":{at + seconds}}}',
        f'{{"X-RateLimit-Reset":"{(at + seconds) * 1000}"}}',
    ]
    expected = seconds if 0 < seconds <= LONGEST_WAIT_S else None
    assert [wait_in(message, at) for message in messages] == [expected] * len(messages)


@seeded
@given(moments, waits, st.permutations(range(6)), st.sampled_from([". ", ", ", "; ", " "]))
def test_times_that_are_no_reset_never_add_up_to_a_wait(at, seconds, order, joint):
    clauses = [
        f"limit of 10 per {seconds} seconds",
        f"timed out after {seconds}ms",
        f"request id: {at + seconds}",
        f"logged {datetime.fromtimestamp(at + seconds, timezone.utc).isoformat()}",
        f"已达到 {seconds} 秒的使用上限",
        "please try again later",
    ]
    assert wait_in(joint.join(clauses[index] for index in order), at) is None
