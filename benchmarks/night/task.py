"""One task of several steps, and the scripted model that works through it while something goes wrong."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from dsh_restart_task.drill.replies import Answer, Reply, Request, act, bash

STEPS = 4
PROMPT = "Move the parser to the new tokenizer, step by step, and then report."
REPORT = """The parser now uses the new tokenizer, and all four steps are done.

```python
def parse(source):
    tokens = tokenize(source)
    tree = build_tree(tokens)
    return simplify(tree)
```

Comments inside strings are kept, and error messages name the line and the column.
Nothing else had to change, so the public interface is as it was."""


@dataclass(frozen=True)
class Moment:
    """What a kind of trouble knows of a request."""

    request: Request
    #: How many requests it has been asked about before this one.
    number: int
    #: Since the first of them.
    seconds: float
    #: What the model would do if nothing were wrong.
    healthy: Answer
    #: DSH has asked for a summary.
    is_compacted: bool


@dataclass(frozen=True)
class Kind:
    name: str
    #: `None` leaves a request to the healthy model.
    play: Callable[[Moment], Reply | None]
    #: A healthy one must be left alone, and a hopeless one ended.
    group: Literal["provider", "silent", "hopeless", "healthy"] = "provider"
    #: How many steps are done when it begins. At `STEPS` it meets the report.
    at_step: int = 2
    #: How long nobody could have gone on.
    lasts_s: float = 0
    #: For a healthy one: the requests that it adds to the task, and the answer that it ends on.
    extra_requests: int = 0
    answer: str = REPORT
    has_spare: bool = False


class Model:
    def __init__(self, kind: Kind, workspace: Path) -> None:
        self.exchanges: list[tuple[Request, Reply]] = []
        self.is_compacted = False
        self._kind = kind
        self._progress = workspace / "progress"
        self._troubled_at: list[float] = []

    @property
    def steps_done(self) -> list[str]:
        return self._progress.read_text().split() if self._progress.exists() else []

    def __call__(self, request: Request) -> Reply:
        done = len(self.steps_done)
        # Output of some size, so that there is something to compact.
        healthy = Answer(REPORT) if done >= STEPS else act(bash(f"echo {done} >> progress; seq {done}000 {done}900"))
        reply: Reply | None = None
        if done == self._kind.at_step:
            self._troubled_at.append(time.monotonic())
            seconds = self._troubled_at[-1] - self._troubled_at[0]
            reply = self._kind.play(Moment(request, len(self._troubled_at) - 1, seconds, healthy, self.is_compacted))
        self.exchanges.append((request, reply or healthy))
        return reply or healthy

    def summarise(self, _: Request) -> Answer:
        self.is_compacted = True
        return Answer("The parser is being moved to the new tokenizer.")
