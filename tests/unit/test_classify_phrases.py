"""The user's own retry and give-up phrases."""

import pytest

from dsh_restart_task.classify.judge import classify, classify_by_phrases
from dsh_restart_task.failures import Failure, FailureClass


def failed(message, code="INVALID_REQUEST", status=400, **fields):
    return Failure(code=code, message=message, status=status, at=0, **fields)


def class_by(failure, *, retry=(), give_up=()):
    verdict = classify_by_phrases(failure, retry=retry, give_up=give_up)
    return verdict and verdict.failure_class


def test_a_retry_phrase_in_any_letter_case_makes_a_permanent_failure_a_glitch():
    assert class_by(failed("Content Exists Risk"), retry=["EXISTS risk"]) is FailureClass.GLITCH


def test_a_give_up_phrase_outranks_a_retry_phrase_and_a_stated_time():
    failure = failed("Busy pool", "SERVER", 503, retry_after_s=5)
    assert class_by(failure, retry=["busy"], give_up=["pool"]) is FailureClass.PERMANENT


@pytest.mark.parametrize("phrases", [[], [""], ["  "], ["other"], [".*"], ["("]])
def test_blank_phrases_and_regular_expressions_match_nothing(phrases):
    assert class_by(failed("Bad Request"), retry=phrases, give_up=phrases) is None


@pytest.mark.parametrize("phrase", ["invalid_request", "400", "出错，请", "a  b"])
def test_a_phrase_may_be_the_code_the_status_or_text_as_it_was_shown(phrase):
    assert class_by(failed("出错，请看 a  b"), retry=[phrase]) is FailureClass.GLITCH


def test_a_retry_phrase_keeps_a_stated_time():
    verdict = classify_by_phrases(failed("Invalid API key, try again in 30s"), retry=["key"], give_up=[])
    assert (verdict.failure_class, verdict.wait_s) == (FailureClass.LIMIT, 30)


def test_a_retry_phrase_leaves_a_transient_failure_as_it_is():
    failure = failed("Slow down", "RATE_LIMIT", 429)
    assert classify_by_phrases(failure, retry=["slow"], give_up=[]) == classify(failure)


@pytest.mark.parametrize("setting", ["retry", "give_up"])
def test_no_phrase_captures_what_dsh_recovers_from_itself(setting):
    assert class_by(failed("Too long", "CONTEXT_WINDOW_EXCEEDED"), **{setting: ["long"]}) is None


@pytest.mark.parametrize("setting", ["retry", "give_up"])
def test_no_phrase_matches_what_the_model_wrote(setting):
    failure = failed('tool input is invalid JSON: {"cmd":"check quota', "MALFORMED_RESPONSE", None)
    assert class_by(failure, **{setting: ["quota"]}) is None
