"""The built-in rules, on recorded failures and on many providers' wordings."""

import json
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest

from dsh_restart_task.classify.evidence import READ_LIMIT, gather_evidence
from dsh_restart_task.classify.judge import classify
from dsh_restart_task.classify.rules import RULES, first_rule
from dsh_restart_task.failures import Cause, Failure, FailureClass

DATA = Path(__file__).parents[1] / "data"
NOON = datetime.fromisoformat("2026-08-23T12:00:00+00:00").timestamp()
REPORTS = {row["id"]: row for row in json.loads((DATA / "failures.json").read_text("utf-8"))}
RECORDINGS = json.loads((DATA / "recorded_failures.json").read_text("utf-8"))["recordings"]


def read_wordings():
    for line in (DATA / "wordings.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            failure_class, _, detail = line.strip("[]").partition(": ")
        elif line[:1].isdigit():
            yield pytest.param(failure_class, detail, int(line[:3]), line[4:], id=line[:50])


def on_each_adapter(status, message):
    """The shapes in which the recordings show a refusal arriving."""
    codes = {400: "INVALID_REQUEST", 401: "AUTH", 402: "QUOTA", 403: "AUTH", 429: "RATE_LIMIT"}
    code = codes.get(status, "SERVER" if status >= 500 else f"HTTP_{status}")
    error = {"message": message}
    return [
        Failure(code=code, status=status, message=message, at=NOON),
        Failure(code="PI_AI_ERROR", message=f"{status} {json.dumps({'error': error})}", at=NOON),
        # pi-ai guesses its code from any number in the text, so a wrong one must not matter.
        Failure(code="AUTH", message=f"{status}: {json.dumps(error, ensure_ascii=False)}", at=NOON),
    ]


def judge(code, message="failed", **fields):
    return classify(Failure(code=code, message=message, at=NOON, **fields))


@pytest.mark.parametrize("recording", RECORDINGS, ids=lambda each: f"{each['id']}-{each['adapter']}")
def test_a_failure_recorded_from_dsh_gets_its_class_and_wait(recording):
    row, logged = REPORTS.get(recording["id"], recording), recording["failure"]
    failure = Failure(
        code=logged["code"],
        message=logged["message"],
        status=logged.get("status"),
        retry_after_s=logged.get("providerRetryAfterMs", 0) / 1000 or None,
        at=datetime.fromisoformat(row["now"].replace("Z", "+00:00")).timestamp() if "now" in row else NOON,
    )
    header_was_dropped = "retry_after" in row and recording["adapter"] != "default"

    verdict = classify(failure)

    expected = ("outage", None) if header_was_dropped else (row["expect"], row.get("wait_s"))
    assert (verdict.failure_class, verdict.wait_s) == expected


def test_every_public_report_is_recorded_on_every_adapter():
    recorded = {(each["id"], each["adapter"]) for each in RECORDINGS}
    adapters = ("default", "anthropic-messages", "openai-completions")
    assert recorded >= {(report, adapter) for report in REPORTS for adapter in adapters}


@pytest.mark.parametrize(("failure_class", "detail", "status", "message"), list(read_wordings()))
def test_a_wording_is_judged_by_its_kind_on_both_adapters(failure_class, detail, status, message):
    for failure in on_each_adapter(status, message):
        verdict = classify(failure)
        rule = first_rule(gather_evidence(failure))
        found = f"{verdict.wait_s:g}" if verdict.wait_s else rule.name
        assert verdict.failure_class.value == failure_class, failure
        assert detail in ("", found), failure


@pytest.mark.parametrize(
    ("failure_class", "codes"),
    [
        ("dsh", "CONTEXT_WINDOW_EXCEEDED IMAGE_OFFLOAD_REQUIRED"),
        ("outage", "TRANSPORT TIMEOUT SERVER RATE_LIMIT"),
        ("glitch", "STREAM_CLOSED MALFORMED_RESPONSE EMPTY_RESPONSE INVALID_RESPONSE"),
        ("glitch", "ABORTED UNKNOWN PI_AI_ERROR A_CODE_OF_ANOTHER_PLUGIN"),
        ("permanent", "AUTH QUOTA ACCOUNT_QUOTA INVALID_REQUEST UNKNOWN_MODEL MODEL_UNSUPPORTED"),
        ("permanent", "MISSING_CREDENTIAL INVALID_CREDENTIAL NO_CREDENTIAL_STORE UNSTORABLE_PROVIDER_ID"),
        ("permanent", "ACCOUNT_SIGN_IN_REQUIRED ACCOUNT_TOKEN_INVALID CLIENT_UPGRADE_REQUIRED"),
        ("permanent", "NO_ADAPTER INVALID_CONFIG INVALID_MODEL_INFO INVALID_REPLAY_STATE REQUEST_EXTENSION"),
        ("glitch", "STALLED REPLY_LOOP"),
        ("permanent", "CONTENT_REFUSED NO_ANSWER TOOL_LOOP TEXT_CALL"),
        ("permanent", "UNSUPPORTED_CONTENT UNSUPPORTED_OPTION UNSUPPORTED_REASONING_EFFORT"),
    ],
)
def test_each_of_dshs_codes_has_a_class_without_help_from_the_text(failure_class, codes):
    assert {code: judge(code).failure_class for code in codes.split()} == dict.fromkeys(codes.split(), failure_class)


@pytest.mark.parametrize(
    ("cause", "status", "message"),
    [
        (Cause.PROVIDER, 503, "Overloaded"),
        (Cause.PROVIDER, 400, "Unavailable. Try again in 5 minutes."),
        (Cause.ACCOUNT, 402, "Insufficient balance"),
        (Cause.ACCOUNT, 401, "Invalid API key"),
        (Cause.ACCOUNT, 429, "Weekly limit reached. It resets in 2 days."),
        (Cause.MODEL, 404, "No such model"),
        (Cause.OVERFLOW, 400, "The prompt is too long"),
        (Cause.MODERATION, 400, "Blocked by the content filter"),
        (Cause.REQUEST, 502, "Unknown parameter: seed"),
    ],
)
def test_a_verdict_says_what_the_failure_is_owed_to(cause, status, message):
    assert {classify(failure).cause for failure in on_each_adapter(status, message)} == {cause}


def test_dshs_code_for_a_refusal_is_moderation():
    assert judge("CONTENT_REFUSED", "Try again in 5 minutes.").cause is Cause.MODERATION


def test_an_outage_after_output_began_is_a_glitch():
    verdict = judge("TIMEOUT", after_output=True)
    assert (verdict.failure_class, verdict.backs_off) == (FailureClass.GLITCH, False)


def test_output_changes_neither_a_limit_nor_a_permanent_failure():
    assert judge("RATE_LIMIT", "Try again in 30s", after_output=True).wait_s == 30
    assert judge("SERVER", "Content Exists Risk", after_output=True).failure_class is FailureClass.PERMANENT


def test_throttles_and_timeouts_back_off_and_other_outages_do_not():
    backs_off = {code: judge(code).backs_off for code in ("RATE_LIMIT", "TIMEOUT", "SERVER", "TRANSPORT")}
    assert backs_off == {"RATE_LIMIT": True, "TIMEOUT": True, "SERVER": False, "TRANSPORT": False}


def test_retry_after_on_a_server_error_is_a_limit():
    verdict = judge("SERVER", status=503, retry_after_s=11)
    assert (verdict.failure_class, verdict.wait_s) == (FailureClass.LIMIT, 11)


@pytest.mark.parametrize(
    ("code", "status", "message", "failure_class"),
    [
        ("AUTH", 401, "Unauthorized", "permanent"),
        ("AUTH", 403, "Invalid API key", "permanent"),
        ("INVALID_REQUEST", 400, "Content Exists Risk", "permanent"),
        ("CONTEXT_WINDOW_EXCEEDED", 400, "Too long", "dsh"),
    ],
)
def test_retry_after_does_not_rescue_what_waiting_cannot_cure(code, status, message, failure_class):
    verdict = judge(code, message, status=status, retry_after_s=600)
    assert (verdict.failure_class, verdict.wait_s) == (failure_class, None)


def test_an_empty_balance_is_not_expected_to_refill_in_seconds():
    verdict = judge("RATE_LIMIT", "余额不足", status=429, retry_after_s=1)
    assert verdict.failure_class is FailureClass.PERMANENT


def test_a_weekly_cap_under_403_is_explained_as_a_usage_limit():
    verdict = judge("AUTH", REPORTS["weekly-cap-under-403"]["message"], status=403)
    assert "usage limit" in verdict.reason.en


def test_a_refusal_given_as_a_stop_reason_is_moderation():
    verdict = judge("MALFORMED_RESPONSE", "DeepSeek Messages stream: unsupported stop reason refusal")
    assert "content filter" in verdict.reason.en


@pytest.mark.parametrize(
    ("code", "template"),
    [
        ("MALFORMED_RESPONSE", 'tool input is invalid JSON: {"cmd":"%s'),
        ("MALFORMED_RESPONSE", "unreadable block '%s'"),
        ("QUOTA", "Could not parse Anthropic SSE event content_block_delta: Bad JSON; data=%s"),
        ("AUTH", "Unexpected token 'x', \"%s\" is not valid JSON"),
        ("RATE_LIMIT", 'Validation failed for tool "bash". Received arguments: {"note": "%s"}'),
    ],
)
@pytest.mark.parametrize("written", ["invalid api key", "余额不足", "sensitive content", "retry in 2 hours"])
def test_what_the_model_wrote_is_never_evidence(code, template, written):
    assert judge(code, template % written).failure_class is FailureClass.GLITCH


def test_a_number_in_a_parsers_complaint_is_not_a_status():
    verdict = judge("AUTH", "Unterminated string in JSON at position 401")
    assert verdict.failure_class is FailureClass.GLITCH


def test_the_styles_and_scripts_of_an_error_page_are_not_evidence():
    page = "502 <html><style>.no-credit{}</style><a class='invalid-api-key'>Bad Gateway</a></html>"
    assert judge("SERVER", page).failure_class is FailureClass.OUTAGE


@pytest.mark.parametrize("unit", ["9", " ", "\\", "<html><", "retry in 1s ", "model ", "于1点", "ﷺ", "{0}"])
def test_only_the_start_of_a_megabyte_of_hostile_text_is_read(unit):
    failure = Failure(code="SERVER", status=500, message=unit * (2**20 // len(unit)) + "余额不足", at=NOON)
    assert len(gather_evidence(failure).text) <= READ_LIMIT
    assert classify(failure) == classify(replace(failure, message=failure.message[:READ_LIMIT]))


def test_every_rule_has_its_own_name_and_reason_and_speaks_both_languages():
    assert len({rule.name for rule in RULES}) == len({rule.reason for rule in RULES}) == len(RULES)
    for text in [rule.reason for rule in RULES] + [rule.advice for rule in RULES]:
        assert text.en.isascii()
        assert text.en.endswith(".")
        assert text.zh.endswith("。")
