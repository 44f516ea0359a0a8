"""Which times in a refusal are a wait, and how long."""

import math
from datetime import datetime

import pytest

from dsh_restart_task.classify.evidence import plain
from dsh_restart_task.classify.reset_time import stated_wait

#: A Sunday; 20:00 in Beijing, and 1787486400 since the epoch.
NOON = datetime.fromisoformat("2026-08-23T12:00:00+00:00").timestamp()
MINUTE, HOUR, DAY = 60, 3600, 86400


def wait_in(text, **header):
    return stated_wait(plain(text).casefold(), at=NOON, **header)


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("Please try again in 1.5s.", 1.5),
        ("Please try again in 250ms", 0.25),
        ("try again in 6m0s", 6 * MINUTE),
        ("try again in 1 day 3 hours", DAY + 3 * HOUR),
        ("Resets in 2 hours, 5 minutes and 1 second", 2 * HOUR + 5 * MINUTE + 1),
        ("retry in about an hour", HOUR),
        ("Try again in half an hour", 30 * MINUTE),
        ("Try again in 1-2 minutes", 2 * MINUTE),
        ("Please wait 1,200 seconds before retrying", 1200),
        ("Try again in 30s, 5 hour cap reached", 30),
        ("45 seconds until your limit resets", 45),
        ("You are blocked for 10 minutes", 10 * MINUTE),
        ('"retryDelay": "37s"', 37),
        ('{"retry_after":12}', 12),
        ('{"retryAfterMs":1500}', 1.5),
        ('{"resets_in_seconds":13872}', 13872),
        ("Retry-After: 120", 120),
        ("x-ratelimit-reset-tokens: 6m0s", 6 * MINUTE),
        ("请在30秒后重试", 30),
        ("请 1 小时 30 分钟后再试", 90 * MINUTE),
        ("请于二十五分钟之后重试", 25 * MINUTE),
        ("半小时后恢复", 30 * MINUTE),
        ("一个半小时后自动重置", 90 * MINUTE),
        ("请等待６０秒", 60),
        ("距离重置还有 2天3小时", 2 * DAY + 3 * HOUR),
    ],
)
def test_a_length_of_time_beside_a_cue_is_a_wait(text, seconds):
    assert wait_in(text) == pytest.approx(seconds)


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("Resets at 2026-08-23T14:00:00Z", 2 * HOUR),
        ("blocked until 2026-08-23T09:00:00.000-05:00.", 2 * HOUR),
        ("It will reset at 2026-08-23 22:00:00 +0800 CST", 2 * HOUR),
        ("resets at 2026/08/23 22:00 (UTC+8)", 2 * HOUR),
        ("resets at 2026-08-23 14:00:00", 2 * HOUR),
        ("Retry after Sun, 23 Aug 2026 14:00:00 GMT", 2 * HOUR),
        ("try again at Aug 23rd, 2026 7:00 AM PDT", 2 * HOUR),
        ("resets 10pm (Asia/Shanghai)", 2 * HOUR),
        ("resets 3:30pm (Europe/Berlin)", 1.5 * HOUR),
        ("Resets at 2026-08-23 15:00 (America/Chicago)", 8 * HOUR),
        ("resets 11am (America/Argentina/Buenos_Aires)", 2 * HOUR),
        ("resets 9am (America/Port-au-Prince)", HOUR),
        ("resets at midnight Pacific Time", 19 * HOUR),
        ("try again at 9am ET", HOUR),
        ("resets 2pm UTC tomorrow", DAY + 2 * HOUR),
        ("resets at midnight UTC", 12 * HOUR),
        ("Your quota renews on September 1", 8.5 * DAY),
        ('{"resets_at":1787493600}', 2 * HOUR),
        ('"X-RateLimit-Reset":"1787493600000"', 2 * HOUR),
        ("usage limit reached|1787493600", 2 * HOUR),
        ("您的限额将在 2026-08-23 22:00:00 重置。", 2 * HOUR),
        ("重置时间：2026年8月23日 22时00分", 2 * HOUR),
        ("将于 2026-08-23T14:00:00Z 恢复", 2 * HOUR),
        ("请于今天晚上十点后再试", 2 * HOUR),
        ("额度将于明日 0 点重置", 4 * HOUR),
        ("每天早上8点半刷新", 12.5 * HOUR),
    ],
)
def test_a_point_in_time_beside_a_cue_is_a_wait(text, seconds):
    assert wait_in(text) == pytest.approx(seconds)


@pytest.mark.parametrize(
    "text",
    [
        "You've reached your weekly (7-day) usage limit. Try again later.",
        "Limit: 10 requests per 60 seconds, please retry",
        "The quota resets every 5 hours",
        "The quota resets in 5 hour cycles",
        "已达到 5 小时的使用上限，请稍后重试",
        "额度每 5 小时后重置",
        "Request timed out after 30s, please retry",
        "connection reset after 30s",
        "gave up retrying after 30 seconds",
        "请求 30 秒后超时，请重试",
        "请求在 30 秒后超时请重试",
        "Please retry (request id: 1787493600)",
        "[2026-08-23 14:00:00] please retry",
        '{"created_at":1787493600,"last_reset":1787493600,"retry":true}',
        "Please retry after 3 attempts",
        "Your key is valid until 2026-08-30",
        "Resets at 2026-08-23T11:59:00Z",
        "Resets at 11:59 UTC",
        "Resets at 2099-01-01T00:00:00Z",
        "Resets at 2026-13-45T99:00:00Z",
        "Resets at 3pm",
        "Resets at 14:00 UTC on Monday",
        "Resets at 2026-08-23 15:00 (America/Atlantis)",
        "Resets at 2026-08-23 15:00 IST",
        "try again in 0s",
        "try again in -5 seconds",
        "try again in 99999999999999999999 seconds",
        "try again in 5 months",
    ],
)
def test_a_window_a_timeout_an_id_or_an_unusable_time_is_no_wait(text):
    assert wait_in(text) is None


def test_the_latest_of_several_stated_times_counts():
    assert wait_in("Try again in 20s", retry_after_s=120) == 120
    assert wait_in("Try again in 20s; the quota resets in 1h", retry_after_s=120) == HOUR


@pytest.mark.parametrize("header", [0, -1, 1787493600, math.inf, math.nan])
def test_an_absurd_retry_after_is_ignored(header):
    assert wait_in("Try again in 20s", retry_after_s=header) == 20
