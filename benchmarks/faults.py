"""Tasks finished over the fault set, and requests wasted on failures that no retry can mend."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from benchmarks.report import Row
from benchmarks.rivals import RIVALS, home_of
from dsh_restart_task.drill.faults import DONE, FAULTS, WHOLE, Fault
from dsh_restart_task.drill.provider import Provider
from dsh_restart_task.drill.replies import Answer, Call, Refusal, act, bash
from dsh_restart_task.drill.web import Web

#: After this long a task counts as unfinished, and the requests of an endless retry stop being counted.
PATIENCE_S = 60
STEP = act(bash("true"))

# fmt: off
MORE_FAULTS = (
    Fault("500", "One 500", (Refusal(500), DONE), WHOLE),
    Fault("408", "A request timeout", (Refusal(408, "Request Timeout"), DONE), WHOLE),
    Fault("json", "Tool JSON that does not parse", (act(Call("bash", '{"command": "tr')), DONE), WHOLE),
    Fault("call", "A cut inside a tool call", (Answer(calls=(Call("bash", '{"comm'),), end="cut"), STEP, DONE), WHOLE),
    Fault("thought", "A cut inside reasoning", (Answer(reasoning="Let me thi", end="cut"), DONE), WHOLE),
    Fault("balance", "No balance, under 429", (Refusal(429, "余额不足或无可用资源包,请充值。"),), None),
    Fault("moderation", "Moderation", (Refusal(400, "Content Exists Risk"),), None),
)
# fmt: on


def measure(scratch: Path) -> Iterator[Row]:
    faults = (*FAULTS, *MORE_FAULTS)
    for index, rival in enumerate(RIVALS):
        with Provider() as provider, Web(home_of(rival, scratch / str(index), provider.url)) as web:
            finished = wasted = 0
            for fault in faults:
                script = fault.stage(provider)
                chat = web.start(fault.prompt)
                with suppress(TimeoutError):
                    transcript = chat.ended(timeout_s=PATIENCE_S)
                    finished += transcript.endings == ["completed"] and transcript.answers[-1:] == [fault.answer]
                chat.stop()
                if fault.answer is None:
                    wasted += len(script.requests) - 1
        yield {
            "": rival,
            "tasks finished": finished,
            "of": sum(fault.answer is not None for fault in faults),
            "retries of hopeless requests": wasted,
        }
