"""Checks the logs and files of a chaos run against the plugin's promises."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from benchmarks.chaos.model import STEPS, TASK, answer_to
from dsh_restart_task.drill.transcript import Event, Transcript
from dsh_restart_task.identity import PRODUCER_KIND


@dataclass
class Turn:
    log: Transcript

    @property
    def kind(self) -> str:
        reason = next((end["reason"] for end in self.log.data("turn/end")), {"kind": "open"})
        return "stopped" if reason.get("reason") == {"kind": "user"} else str(reason["kind"])

    @property
    def continuations(self) -> int:
        sources = [message["source"] for message in self.log.data("user/message")]
        return sum(source["kind"] == PRODUCER_KIND and source["trigger"] != "piece" for source in sources)


@dataclass
class Audit:
    #: How the tasks ended.
    tasks: Counter[str] = field(default_factory=Counter)
    continuations: int = 0
    violations: list[str] = field(default_factory=list)

    def add(self, transcript: Transcript, interfered: set[str], workspace: Path) -> None:
        """`interfered` are the tasks whose turn broke in the very moment of a Stop or a prompt, which then won."""
        turns = _turns(transcript)
        found = [*self._check_turns(turns), *_check_prompts(transcript, turns)]
        found += self._check_tasks(turns, interfered, workspace)
        self.violations += [f"{transcript.lines[0]['id']}: {violation}" for violation in found]

    def _check_turns(self, turns: list[Turn]) -> Iterator[str]:
        for number, (before, turn) in enumerate(zip([None, *turns], turns, strict=False), 1):
            self.continuations += turn.continuations
            if turn.continuations > 1:
                yield f"turn {number} holds two continuations"
            if turn.continuations and (before is None or before.kind in ("stopped", "completed")):
                yield f"turn {number} continues a turn that was not broken, or was stopped"

    def _check_tasks(self, turns: list[Turn], interfered: set[str], workspace: Path) -> Iterator[str]:
        by_task: dict[str, list[Turn]] = {}
        current: list[Turn] = []
        for turn in turns:
            for task in TASK.findall(" ".join(turn.log.prompts)):
                current = by_task[task] = []
            if turn.log.prompts or turn.continuations:
                current.append(turn)

        for task, (*_, last) in by_task.items():
            if last.kind == "completed":
                self.tasks["finished"] += 1
                if last.log.answers[-1:] != [answer_to(task)]:
                    yield f"the answer to {task} is not whole"
                steps = (workspace / task).read_text().split() if (workspace / task).exists() else []
                if steps != [str(step) for step in range(STEPS)]:
                    yield f"a step of {task} was skipped or ran twice"
            elif _was_stopped(turns, last) or task in interfered:
                self.tasks["stopped"] += 1
            else:
                yield f"{task} was dropped after a turn that ended {last.kind}"


def _turns(transcript: Transcript) -> list[Turn]:
    turns: list[Turn] = []
    for line in transcript.lines:
        if line["type"] == "turn/start":
            turns.append(Turn(Transcript([])))
        if turns:
            turns[-1].log.lines.append(line)
    return turns


def _queued_prompts(lines: list[Event]) -> list[str]:
    messages = (
        message for line in lines if line["type"] == "agent/inbox/spliced" for message in line["data"]["inserted"]
    )
    return list(
        dict.fromkeys(message["content"][0]["text"] for message in messages if message["source"]["kind"] == "user")
    )


def _check_prompts(transcript: Transcript, turns: list[Turn]) -> Iterator[str]:
    queued = _queued_prompts(transcript.lines)
    if transcript.prompts != [prompt for prompt in queued if prompt in transcript.prompts]:
        yield "prompts ran twice or out of order"
    # Stop in the instant between a prompt's claim and its logging discards it, with or without the plugin.
    discarded = sum(turn.kind == "stopped" and not turn.log.data("user/message") for turn in turns)
    if len(queued) - len(transcript.prompts) > discarded:
        yield f"prompts were lost: {[prompt for prompt in queued if prompt not in transcript.prompts]}"


def _was_stopped(turns: list[Turn], last: Turn) -> bool:
    """Stop may also have caught the continuation, before that had logged anything."""
    following = turns[turns.index(last) + 1 :]
    return any(turn.kind == "stopped" for turn in [last, *takewhile(lambda turn: not turn.log.prompts, following)])
