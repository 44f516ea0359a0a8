"""Checks the logs and files of a chaos run against the plugin's promises."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from benchmarks.chaos.model import STEPS, TASK, answer_to
from benchmarks.chaos.turns import Stop, Turn, queued_prompts, turns_of
from dsh_restart_task.drill.transcript import Transcript


@dataclass
class Audit:
    #: How the tasks ended.
    tasks: Counter[str] = field(default_factory=Counter)
    continuations: int = 0
    violations: list[str] = field(default_factory=list)

    def add(self, transcript: Transcript, stops: Iterable[Stop], workspace: Path) -> None:
        turns = turns_of(transcript, stops)
        found = [*self._check_turns(turns), *_check_prompts(transcript, turns), *self._check_tasks(turns, workspace)]
        self.violations += [f"{transcript.lines[0]['id']}: {violation}" for violation in found]

    def _check_turns(self, turns: list[Turn]) -> Iterator[str]:
        for number, (before, turn) in enumerate(zip([None, *turns], turns, strict=False), 1):
            self.continuations += turn.continuations
            if turn.continuations > 1:
                yield f"turn {number} holds two continuations"
            if turn.continuations and (before is None or before.kind in ("stopped", "completed")):
                yield f"turn {number} continues a turn that was not broken, or was stopped"

    def _check_tasks(self, turns: list[Turn], workspace: Path) -> Iterator[str]:
        for index, first in enumerate(turns):
            for task in TASK.findall(" ".join(first.log.prompts)):
                own = [first, *takewhile(lambda turn: not turn.log.prompts, turns[index + 1 :])]
                if completed := next((turn for turn in own if turn.kind == "completed"), None):
                    self.tasks["finished"] += 1
                    yield from _check_result(task, completed, workspace)
                elif any(turn.kind == "stopped" for turn in own):
                    self.tasks["stopped"] += 1
                elif own[-1].is_overtaken:
                    self.tasks["overtaken by a prompt"] += 1
                else:
                    yield f"{task} was dropped after a turn that ended {own[-1].kind}"


def _check_result(task: str, turn: Turn, workspace: Path) -> Iterator[str]:
    if turn.log.answers[-1:] != [answer_to(task)]:
        yield f"the answer to {task} is not whole"
    steps = (workspace / task).read_text().split() if (workspace / task).exists() else []
    if steps != [str(step) for step in range(STEPS)]:
        yield f"a step of {task} was skipped or ran twice"


def _check_prompts(transcript: Transcript, turns: list[Turn]) -> Iterator[str]:
    queued, ran = queued_prompts(transcript), transcript.prompts
    if ran != [prompt for prompt in queued if prompt in ran]:
        yield "prompts ran twice or out of order"
    # Stop in the instant between a prompt's claim and its logging discards it, with or without the plugin.
    discarded = sum(turn.kind == "stopped" and not turn.log.data("user/message") for turn in turns)
    if len(queued) - len(ran) > discarded:
        yield f"prompts were lost: {[prompt for prompt in queued if prompt not in ran]}"
