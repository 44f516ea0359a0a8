"""Checks the logs and files of a chaos run against the plugin's promises."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.chaos.model import DELEGATED, INTERRUPTED_SUBAGENTS, ORDER, STEPS, TASK, answer_to
from benchmarks.chaos.turns import Stop, Turn, queued_prompts, turns_of
from dsh_restart_task.drill.transcript import Transcript


@dataclass
class Audit:
    #: How the tasks ended.
    tasks: Counter[str] = field(default_factory=Counter)
    continuations: int = 0
    violations: list[str] = field(default_factory=list)

    def add(
        self, transcript: Transcript, stops: Iterable[Stop], workspace: Path, given_up: Container[int] = ()
    ) -> None:
        """`given_up` has the turns about which the plugin told the user that it would not go on."""
        turns = turns_of(transcript, stops)
        found = [*self._check_turns(turns), *_check_prompts(transcript, turns), *_check_goals(turns)]
        for task, own in _tasks(turns).items():
            found += self._check_task(task, turns, own, workspace, given_up)
        self.violations += [f"{transcript.lines[0]['id']}: {violation}" for violation in found]

    def _check_turns(self, turns: list[Turn]) -> Iterator[str]:
        for number, (before, turn) in enumerate(zip([None, *turns], turns, strict=False), 1):
            self.continuations += turn.continuations
            is_news = INTERRUPTED_SUBAGENTS in " ".join(turn.log.ours)
            if turn.continuations > 1:
                yield f"turn {number} holds two continuations"
            if turn.continuations and (
                not before or before.kind == "stopped" or (before.kind == "completed" and not is_news)
            ):
                yield f"turn {number} continues a turn that was not broken, or was stopped"

    def _check_task(
        self, task: str, turns: list[Turn], own: range, workspace: Path, given_up: Container[int]
    ) -> Iterator[str]:
        first, last = turns[own[0]], turns[own[-1]]
        is_delegated = task in DELEGATED.findall(first.orders)
        steps = (workspace / task).read_text().split() if (workspace / task).exists() else []
        if len(steps) == STEPS if is_delegated else last.kind == "completed":
            kind = "delegated " if is_delegated else "goal " if "goal" in first.sources else ""
            self.tasks[f"{kind}finished"] += 1
            if not is_delegated and last.log.answers[-1:] != [answer_to(task)]:
                yield f"the answer to {task} is not whole"
            if steps != [str(step) for step in range(STEPS)]:
                yield f"a step of {task} was skipped or ran twice"
        elif last.kind == "stopped":
            self.tasks["stopped"] += 1
        elif any(index + 1 in given_up for index in own):
            self.tasks["given up at the cap, and said so"] += 1
        elif last.is_overtaken:
            self.tasks["overtaken by a prompt"] += 1
        else:
            yield f"{task} was dropped after a turn that ended {last.kind}"


def _tasks(turns: list[Turn]) -> dict[str, range]:
    """The turns that work on each task: up to one that completes or is stopped, or until the next is asked for."""
    tasks: dict[str, range] = {}
    for first, turn in enumerate(turns):
        for order in ORDER.finditer(turn.orders):
            if order["task"] and order["task"] not in tasks:
                # A parent completes a turn whenever it has nothing to do but wait for its subagent.
                endings = ("stopped",) if order["verb"] == "Delegate" else ("stopped", "completed")
                last = first
                while (
                    turns[last].kind not in endings
                    and last + 1 < len(turns)
                    and not _begins_other(turns[last + 1], order[0])
                ):
                    last += 1
                tasks[order["task"]] = range(first, last + 1)
    return tasks


def _begins_other(turn: Turn, order: str) -> bool:
    return "schedule" in turn.sources or (bool(turn.orders) and order not in turn.orders)


def _check_goals(turns: list[Turn]) -> Iterator[str]:
    stopped: set[str] = set()
    for turn in turns:
        goals = set(TASK.findall(turn.orders)) if "goal" in turn.sources else set()
        yield from (f"the goal of {task} went on after Stop" for task in goals & stopped)
        if turn.kind == "stopped":
            stopped |= goals


def _check_prompts(transcript: Transcript, turns: list[Turn]) -> Iterator[str]:
    queued, ran = queued_prompts(transcript), transcript.prompts
    if ran != [prompt for prompt in queued if prompt in ran]:
        yield "prompts ran twice or out of order"
    # Stop in the instant between a prompt's claim and its logging discards it, with or without the plugin.
    discarded = sum(turn.kind == "stopped" and not turn.log.data("user/message") for turn in turns)
    if len(queued) - len(ran) > discarded:
        yield f"prompts were lost: {[prompt for prompt in queued if prompt not in ran]}"
