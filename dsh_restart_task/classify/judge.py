"""Judge a failed request, by the built-in rules or by the user's own phrases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dsh_restart_task.classify.evidence import Evidence, gather_evidence, plain
from dsh_restart_task.classify.reset_time import LONGEST_WAIT_S, stated_wait
from dsh_restart_task.classify.rules import RULE_NAMED, Rule, first_rule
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


@dataclass(frozen=True)
class Finding:
    rule: Rule
    #: The time that the provider states, whether or not the rule honours it.
    wait_s: float | None


def classify(failure: Failure) -> Verdict:
    """Judge a failure by the built-in rules."""
    return _verdict(find(failure), failure)


def classify_by_phrases(failure: Failure, *, retry: Sequence[str], give_up: Sequence[str]) -> Verdict | None:
    """Judge a failure by the user's phrases, or return None when they leave it to `classify`."""
    if not retry and not give_up:
        return None
    evidence = gather_evidence(failure)
    gives_up = phrases_in(evidence, give_up)
    if not gives_up and not phrases_in(evidence, retry):
        return None
    finding = find(failure)
    if finding.rule.failure_class is FailureClass.DSH:
        return None
    if gives_up:
        return _GIVE_UP
    if finding.rule.failure_class is not FailureClass.PERMANENT:
        return _verdict(finding, failure)
    wait_s = finding.wait_s
    return _RETRY if wait_s is None else replace(_RETRY, failure_class=FailureClass.LIMIT, wait_s=wait_s)


def find(failure: Failure, *, route_has_answered: bool = False) -> Finding:
    evidence = gather_evidence(failure, route_has_answered=route_has_answered)
    if (note := evidence.note) and note.rule in RULE_NAMED:
        return Finding(RULE_NAMED[note.rule], note.wait_s and min(note.wait_s, LONGEST_WAIT_S))
    return Finding(first_rule(evidence), stated_wait(evidence.text, at=failure.at, retry_after_s=failure.retry_after_s))


def phrases_in(evidence: Evidence, phrases: Sequence[str]) -> list[str]:
    noted = evidence.note.phrases if evidence.note else ""
    searched = f"{evidence.code.casefold()}\n{evidence.status or ''}\n{evidence.text}\n{noted}"
    return [phrase for phrase in (plain(each).casefold() for each in phrases) if phrase and phrase in searched]


def _verdict(finding: Finding, failure: Failure) -> Verdict:
    rule, wait_s = finding.rule, finding.wait_s
    verdict = Verdict(failure_class=rule.failure_class, cause=rule.cause, reason=rule.reason, advice=rule.advice)
    if wait_s is not None and wait_s >= rule.limit_from_s:
        # A request that will be accepted later is not faulty.
        cause = Cause.PROVIDER if rule.cause is Cause.REQUEST else rule.cause
        return replace(verdict, failure_class=FailureClass.LIMIT, cause=cause, advice=_LIMIT_ADVICE, wait_s=wait_s)
    if rule.failure_class is FailureClass.OUTAGE and failure.after_output:
        # The provider is up, and each further try pays for the output again.
        return replace(verdict, failure_class=FailureClass.GLITCH, reason=_BROKE_OFF.format(cause=rule.reason))
    return replace(verdict, backs_off=rule.backs_off)
