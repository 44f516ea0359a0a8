"""With default settings and on both adapters, a fault costs the task nothing."""

import json
import time
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest

from dsh_restart_task.drill.replies import Answer, Call, Refusal, WebPage, act, bash
from dsh_restart_task.drill.waiting import until
from tests.e2e.checks import ADAPTERS, DONE, never, outcomes, requested, waiting

REPORTS = json.loads((Path(__file__).parents[1] / "data" / "failures.json").read_text("utf-8"))
FAULTS = {
    "one 500": [Refusal(500)],
    "seven 500s": [Refusal(500)] * 7,
    "a stream that ends early": [Answer("Half an ans", end="eof")],
    "a reset mid-stream": [Answer("Half an ans", end="reset")],
    "HTML under 200": [WebPage()],
    "tool JSON that does not parse": [act(Call("bash", '{"command": "touch never'))],
    "408": [Refusal(408, "Request Timeout")],
    "an empty reply": [Answer()],
    "a cut inside reasoning": [Answer(reasoning="Let me thi", end="cut")],
    "a reply that is only reasoning": [Answer(reasoning="I see.")],
}


@pytest.fixture(scope="module", params=ADAPTERS)
def shared_web(request, launch):
    with launch(adapter=request.param) as web:
        yield web


def finished(chat):
    transcript = chat.ended()
    assert transcript.endings == ["completed"]
    assert transcript.data("llm/retry") == []
    return transcript


@pytest.mark.parametrize("fault", FAULTS)
def test_the_task_finishes_in_one_turn_after(web, provider, fault):
    script = provider.script(*FAULTS[fault], DONE)
    assert finished(web.start(script.cue)).answers == [DONE.text]
    assert len(script.requests) == len(FAULTS[fault]) + 1


def test_a_retry_is_the_same_request(web, provider):
    script = provider.script(Answer("Half an ans", end="reset"), DONE)
    chat = web.start(script.cue)
    assert finished(chat).ours == []
    assert script.requests[0].messages == script.requests[1].messages
    assert outcomes(web, chat) == ["recovered"]


@pytest.mark.parametrize("pieces", [["One ", "whole."], ["```py\npri", "nt(1)\n", "\n\n", "```"]])
def test_a_cut_answer_is_joined_and_the_model_holds_it_once(web, provider, pieces):
    script = provider.script(*(Answer(piece, end="cut") for piece in pieces[:-1]), Answer(pieces[-1]), DONE)
    chat = web.start(script.cue)
    assert finished(chat).answers[-1] == "".join(pieces)
    assert f"<tail>{pieces[0]}</tail>" in script.requests[1].said("user")

    chat.prompt("Thanks.")
    chat.ended(2)
    assert script.requests[-1].said("assistant") == "".join(pieces)
    assert "output limit" not in script.requests[-1].said("user")


def test_a_failure_between_pieces_loses_none(web, provider):
    script = provider.script(Answer("One ", end="cut"), Answer("junk", end="reset"), Answer("whole.", reasoning="Hm."))
    assert finished(web.start(script.cue)).answers[-1] == "One whole."


def test_a_cut_followed_by_tool_steps_runs_them_all_and_joins_nothing(web, provider, tmp_path):
    steps = [act(bash(f"echo {step} >> {tmp_path}/steps")) for step in (1, 2)]
    script = provider.script(Answer("First I wi", end="cut"), *steps, DONE)
    assert finished(web.start(script.cue)).answers == ["First I wi", DONE.text]
    assert (tmp_path / "steps").read_text() == "1\n2\n"


def test_no_tool_call_of_a_cut_reply_runs(web, provider, tmp_path):
    calls = (bash(f"touch {tmp_path}/whole"), Call("bash", bash(f"touch {tmp_path}/cut").arguments[:-8]))
    script = provider.script(Answer("Writing.", calls=calls, end="cut"), DONE)
    transcript = finished(web.start(script.cue))
    assert transcript.answers == ["Writing.", DONE.text]
    assert transcript.data("tool/call") == list(tmp_path.iterdir()) == []
    assert "smaller parts" in script.requests[1].said("user")


def test_an_answer_still_cut_after_the_budget_is_joined_and_ends_max_tokens(web, provider):
    script = provider.script(Answer("more ", end="cut"))
    transcript = web.start(script.cue).ended()
    assert (transcript.endings, transcript.answers[-1]) == (["max-tokens"], "more " * 6)


@pytest.mark.parametrize(("end", "ending"), [("cut", "max-tokens"), ("whole", "error")])
def test_three_replies_of_only_reasoning_end_the_turn_unfinished(web, provider, end, ending):
    script = provider.script(Answer(reasoning="Hm.", end=end))
    chat = web.start(script.cue)
    until(lambda: "gave-up" in outcomes(web, chat), "the plugin to give up")
    assert (chat.ended().endings, len(script.requests)) == ([ending], 3)


def test_an_answer_that_trails_off_into_reasoning_keeps_its_text_and_is_not_called_complete(web, provider):
    script = provider.script(Answer("One ", end="cut"), Answer(reasoning="Hm."))
    transcript = web.start(script.cue).ended()
    assert (transcript.endings, transcript.answers[-1]) == (["max-tokens"], "One ")


def test_an_answer_that_was_cut_in_its_reasoning_is_not_called_complete_when_recovery_ends_halfway(web, provider):
    def play(request):
        if "only reasoning" not in request.messages[-1].text:
            return Answer(reasoning="Let me thi", end="cut")
        web.configure(paused=True)
        return Answer(reasoning="nk.")

    assert web.start(provider.play(play).cue).ended().endings == ["max-tokens"]


@pytest.mark.parametrize("refusal", [Refusal(401, "Invalid API key"), Refusal(400, "messages.0: unknown field")])
def test_a_permanent_failure_costs_one_request(web, provider, refusal):
    script = provider.script(refusal, DONE)
    assert web.start(script.cue).ended().endings == ["error"]
    never(lambda: len(script.requests) > 1, seconds=2)


def test_context_overflow_still_compacts(web, provider):
    chat = web.start(provider.script(Answer("A long story. " * 400)).cue)
    chat.ended()
    chat.prompt(provider.script(Refusal(400, "This model's maximum context length is 1000 tokens"), DONE).cue)
    transcript = chat.ended(2)
    assert transcript.endings == ["completed", "completed"]
    assert transcript.data("compaction/start")


def refusal_of(report):
    if "dsh_code" in report:
        return act(Call("bash", report["message"].partition("JSON: ")[2]))
    message = report["message"]
    if "now" in report:
        reset = datetime.now(timezone(timedelta(hours=8))) + timedelta(seconds=report["wait_s"])
        message = message.replace("2026-08-24 00:09:21", f"{reset:%Y-%m-%d %H:%M:%S}")
    return Refusal(report["status"], message, report.get("type"), report.get("code"), report.get("retry_after"))


# With one counted retry, only an outage is still being retried by us at its third failure.
@pytest.mark.settings(maxRequestRetries=1, retryBaseDelayMs=0, liveWatch=False)
@pytest.mark.parametrize("report", REPORTS, ids=lambda report: report["id"])
def test_a_public_report_behaves_as_its_class_says(web, provider, report):
    drops_headers = web.home.adapter != "deepseek"
    expected = "outage" if drops_headers and "retry_after" in report else report["expect"]
    script = provider.script(*[refusal_of(report)] * 3, DONE)
    chat = web.start(script.cue)

    if expected == "permanent":
        until(lambda: outcomes(web, chat) == ["gave-up"], "the plugin to give up")
        assert len(script.requests) == 1
    elif expected == "glitch":
        requested(script, 3)
        transcript = chat.ended()
        assert len(transcript.endings) == 1
        assert len(script.requests) == (3 if transcript.endings == ["error"] else 4)
        assert transcript.endings == ["error"] or transcript.data("llm/retry") or "dsh_code" in report
    else:
        wait = waiting(chat)
        assert (wait["failureClass"], len(script.requests)) == (expected, 1 if expected == "limit" else 3)
        if expected == "limit":
            assert wait["until"] - time.time() == pytest.approx(report["wait_s"], abs=30)
