"""Judge a failed request, by the built-in rules or by the user's own phrases."""

from collections.abc import Sequence
from dataclasses import replace

from dsh_restart_task.classify.evidence import Evidence, gather_evidence, plain
from dsh_restart_task.classify.reset_time import stated_wait
from dsh_restart_task.classify.rules import Rule, first_rule
from dsh_restart_task.failures import Cause, Failure, FailureClass, Verdict
from dsh_restart_task.text import Text

_LIMIT_ADVICE = Text("Wait until the stated time, or switch model.", "请等到服务商给出的时间，或换用其他模型。")
_BROKE_OFF = Text("The reply broke off. {cause}", "回复中途中断。{cause}")

_GIVE_UP = Verdict(
    failure_class=FailureClass.PERMANENT,
    reason=Text("The error matches one of your give-up phrases.", "错误信息包含你设置的放弃短语。"),
    advice=Text("To retry such errors, edit giveUpPatterns.", "如需重试此类错误，请修改 giveUpPatterns。"),
)
_RETRY = Verdict(
    failure_class=FailureClass.GLITCH,
    reason=Text("The error matches one of your retry phrases.", "错误信息包含你设置的重试短语。"),
    advice=Text("If retrying does not help, edit retryPatterns.", "若重试无效，请修改 retryPatterns。"),
)


def classify(failure: Failure) -> Verdict:
    """Judge a failure by the built-in rules."""
    evidence = gather_evidence(failure)
    return _apply(first_rule(evidence), failure, evidence)


def classify_by_phrases(failure: Failure, *, retry: Sequence[str], give_up: Sequence[str]) -> Verdict | None:
    """Judge a failure by the user's phrases, or return None when they leave it to `classify`."""
    if not retry and not give_up:
        return None
    evidence = gather_evidence(failure)
    gives_up = _mentions(evidence, give_up)
    if not gives_up and not _mentions(evidence, retry):
        return None
    rule = first_rule(evidence)
    if rule.failure_class is FailureClass.DSH:
        return None
    if gives_up:
        return _GIVE_UP
    if rule.failure_class is not FailureClass.PERMANENT:
        return _apply(rule, failure, evidence)
    wait_s = stated_wait(evidence.text, at=failure.at, retry_after_s=failure.retry_after_s)
    return _RETRY if wait_s is None else replace(_RETRY, failure_class=FailureClass.LIMIT, wait_s=wait_s)


def _apply(rule: Rule, failure: Failure, evidence: Evidence) -> Verdict:
    wait_s = stated_wait(evidence.text, at=failure.at, retry_after_s=failure.retry_after_s)
    verdict = Verdict(failure_class=rule.failure_class, cause=rule.cause, reason=rule.reason, advice=rule.advice)
    if wait_s is not None and wait_s >= rule.limit_from_s:
        # A request that will be accepted later is not faulty.
        cause = Cause.PROVIDER if rule.cause is Cause.REQUEST else rule.cause
        return replace(verdict, failure_class=FailureClass.LIMIT, cause=cause, advice=_LIMIT_ADVICE, wait_s=wait_s)
    if rule.failure_class is FailureClass.OUTAGE and failure.after_output:
        # The provider is up, and each further try pays for the output again.
        return replace(verdict, failure_class=FailureClass.GLITCH, reason=_BROKE_OFF.format(cause=rule.reason))
    return replace(verdict, backs_off=rule.backs_off)


def _mentions(evidence: Evidence, phrases: Sequence[str]) -> bool:
    searched = f"{evidence.code.casefold()}\n{evidence.status or ''}\n{evidence.text}"
    return any(phrase and phrase in searched for phrase in (plain(each).casefold() for each in phrases))
