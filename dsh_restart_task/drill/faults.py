"""The failures that the demo and the benchmark play."""

import itertools
from dataclasses import dataclass

from dsh_restart_task.drill.provider import Provider, Script
from dsh_restart_task.drill.replies import Answer, Refusal, Reply, WebPage


@dataclass(frozen=True)
class Fault:
    name: str
    what: str
    replies: tuple[Reply, ...]
    #: What the reader has once the task is finished, or `None` where nothing could finish it.
    answer: str | None

    @property
    def prompt(self) -> str:
        return f"drill {self.name}"

    def stage(self, provider: Provider) -> Script:
        """The replies go round, so that the prompt can be tried again."""
        replies = itertools.cycle(self.replies)
        return provider.play(lambda _: next(replies), self.prompt)


WHOLE = "The task is finished, and this answer is whole."
DONE = Answer(WHOLE)
HALF = "The task is fini"

# fmt: off
FAULTS = (
    Fault("outage", "The provider answers 503 six times",
          (*[Refusal(503, "Service temporarily unavailable")] * 6, DONE), WHOLE),
    Fault("limit", "A rate limit with Retry-After: 12",
          (Refusal(429, "Rate limit reached", retry_after=12), DONE), WHOLE),
    Fault("throttle", "A throttle that arrives as 403",
          (Refusal(403, "Too many requests, please slow down"), DONE), WHOLE),
    Fault("gateway", "A gateway blames its upstream under 400",
          (Refusal(400, "Upstream error"), DONE), WHOLE),
    Fault("drop", "The stream ends halfway",
          (Answer(HALF, end="eof"), DONE), WHOLE),
    Fault("reset", "The connection is reset halfway",
          (Answer(HALF, end="reset"), DONE), WHOLE),
    Fault("html", "A proxy sends a web page under 200",
          (WebPage(), DONE), WHOLE),
    Fault("cut", "The answer hits the output limit twice",
          (Answer(WHOLE[:16], end="cut"), Answer(WHOLE[16:33], end="cut"), Answer(WHOLE[33:])), WHOLE),
    Fault("key", "A bad API key, which no retry can mend",
          (Refusal(401, "Authentication failed: invalid API key"),), None),
)
# fmt: on

_STEPS = "\n".join(f"{number}. Working through step {number} of 20." for number in range(1, 21)) + f"\n\n{WHOLE}"
#: No failure of its own: it leaves a person the time to cause one.
SLOW = Fault("slow", "A slow answer, for you to interrupt", (Answer(_STEPS, pace_s=0.4),), _STEPS)
