"""Correct a failure before DSH logs it, so that whoever reads the log judges it as if from the whole response."""

from collections.abc import Sequence
from dataclasses import replace

from dsh_restart_task.classify.evidence import READ_LIMIT, gather_evidence
from dsh_restart_task.classify.judge import find, phrases_in
from dsh_restart_task.classify.note import Note
from dsh_restart_task.classify.response import Response, whole_failure
from dsh_restart_task.failures import OVERFLOW_CODE, Cause, Failure, FailureClass


def amend(
    failure: Failure,
    response: Response | None,
    *,
    route_has_answered: bool = False,
    phrases: Sequence[str] = (),
    most_chars: int = READ_LIMIT,
) -> Failure:
    whole = whole_failure(failure, response) if response else failure
    finding = find(whole, route_has_answered=route_has_answered)

    code = failure.code
    if finding.rule.cause is Cause.OVERFLOW:
        code = OVERFLOW_CODE
    elif code == OVERFLOW_CODE:
        code = "QUOTA" if finding.rule.failure_class is FailureClass.PERMANENT else "RATE_LIMIT"
    message = failure.message if len(failure.message) <= most_chars else f"{failure.message[:most_chars]}…"
    amended = replace(failure, code=code, message=message, status=whole.status)

    logged_phrases = phrases_in(gather_evidence(amended), phrases)
    lost_phrases = [each for each in phrases_in(gather_evidence(whole), phrases) if each not in logged_phrases]
    if find(amended) == finding and not lost_phrases:
        return amended
    return replace(amended, message=f"{message}{Note(finding.rule.name, finding.wait_s, ' | '.join(lost_phrases))}")
