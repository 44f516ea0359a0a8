"""Whether healthy text is ever taken for a loop, a call written as text or a dropped stream."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks import corpus
from benchmarks.report import Row
from dsh_restart_task.drill.home import Home
from dsh_restart_task.drill.provider import Provider
from dsh_restart_task.drill.replies import Answer
from dsh_restart_task.policy.repetition import AT_A_CUT, WHILE_STREAMING, Room, ends_in_loop
from dsh_restart_task.protocol.rescue import LOOP_LOOK_EVERY_CHARS


def measure(scratch: Path) -> Iterator[Row]:
    with Provider() as provider:
        for kind, texts in corpus.gather(scratch).items():
            yield {
                "text": kind,
                "replies": len(texts),
                "MB": corpus.size(texts) / corpus.MB,
                "disturbed in DSH": _disturbed(Home(scratch / kind, provider.url), provider, texts),
                # A scripted stream may be over before the worker has answered, so the detector is also asked alone.
                "loops, at any look": sum(_ever_loops(text, WHILE_STREAMING) for text in texts),
                "loops, if cut at any look": sum(_ever_loops(text, AT_A_CUT) for text in texts),
            }


def _disturbed(home: Home, provider: Provider, texts: list[str]) -> int:
    """How many took more than one request, or did not arrive as they were sent."""
    count = 0
    with home.sdk() as harness:
        for text in texts:
            script = provider.script(Answer(text))
            count += harness.run(script.cue).final_response != text or len(script.requests) != 1
    return count


def _ever_loops(text: str, room: Room) -> bool:
    ends = range(LOOP_LOOK_EVERY_CHARS, len(text) + LOOP_LOOK_EVERY_CHARS, LOOP_LOOK_EVERY_CHARS)
    return any(ends_in_loop(text[:end], room) for end in ends)
