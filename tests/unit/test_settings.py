"""The table of settings, against the defaults that users are promised."""

import pytest

from dsh_restart_task.settings import GROUPS, TABLE, SettingError, Settings, parse_settings

MINUTE, HOUR = 60_000, 3_600_000


def test_the_defaults():
    on = "retryFailedRequests keepAliveOnMaxTokens onAborted onError onInterrupted liveWatch resumeOnBoot"
    assert {name: row.default for name, row in TABLE.items()} == {
        **dict.fromkeys([*on.split(), "stopLoops", "nudgeEarlyStops", "sendBecomesContinue", "hideContinueRow"], True),
        **dict.fromkeys(["retryForever", "autoContinue", "paused", "browserNotifications"], False),
        **dict.fromkeys(["continueText", "targetSessionId", "notifyUrl"], ""),
        **dict.fromkeys(["retryPatterns", "giveUpPatterns", "fallbackModels"], ()),
        "maxRequestRetries": 3,
        "retryBaseDelayMs": 2000,
        "maxTurnContinues": 5,
        "delayMs": 1500,
        "outageWaitMs": 6 * HOUR,
        "resetWaitMs": 6 * HOUR,
        "scriptWaitMs": 15 * MINUTE,
        "stallTimeoutMs": 2 * MINUTE,
        "maxConsecutive": 3,
        "scanWindowMs": 24 * HOUR,
        "bootGraceMs": 30 * MINUTE,
        "pollIntervalMs": 5000,
        "continuedRailMarks": "hide",
    }


def test_every_row_is_in_a_group_and_accepts_its_own_default():
    assert {row.about.group for row in TABLE.values()} == set(GROUPS)
    assert parse_settings({name: row.default or None for name, row in TABLE.items()}) == Settings()


def test_values_arrive_under_their_python_names():
    parsed = parse_settings({"maxRequestRetries": 0, "retryPatterns": ["busy"], "fromAnotherRelease": 1})
    assert parsed == Settings(max_request_retries=0, retry_patterns=("busy",))


@pytest.mark.parametrize("value", [-1, 51, 1.5, "3", True, [3]])
def test_a_bad_value_is_refused_with_name_and_range(value):
    with pytest.raises(SettingError, match="maxConsecutive must be a whole number from 0 to 50"):
        parse_settings({"maxConsecutive": value})


def test_a_refused_address_is_not_repeated():
    with pytest.raises(SettingError, match=r"^notifyUrl must be empty, or an address$"):
        parse_settings({"notifyUrl": "tgram:// secret"})


def test_what_only_the_card_refuses_still_loads():
    parsed = parse_settings({"notifyUrl": "http://:", "targetSessionId": "any text"})
    assert parsed == Settings(notify_url="http://:", target_session_id="any text")
