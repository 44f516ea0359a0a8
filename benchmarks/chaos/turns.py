"""A session's turns, by its log and by the Stops that were pressed in it."""

from collections.abc import Iterable
from dataclasses import dataclass

from dsh_restart_task.drill.transcript import Transcript
from dsh_restart_task.events import Trigger
from dsh_restart_task.identity import PRODUCER_KIND

NEW_TURN = (Trigger.FAILURE, Trigger.RESUME)


@dataclass(frozen=True)
class Stop:
    """DSH may die before a Stop has reached the log, so the run keeps its own account. Times are the log's."""

    dsh_started_at: float
    accepted_at: float


@dataclass
class Turn:
    log: Transcript
    was_hit_by_stop: bool = False

    @property
    def started_at(self) -> float:
        return float(self.log.lines[0]["time"])

    @property
    def kind(self) -> str:
        reason = next((end["reason"] for end in self.log.data("turn/end")), {"kind": "open"})
        is_stopped = reason.get("reason") == {"kind": "user"} or (
            self.was_hit_by_stop and reason["kind"] != "completed"
        )
        return "stopped" if is_stopped else str(reason["kind"])

    @property
    def continuations(self) -> int:
        sources = [message["source"] for message in self.log.data("user/message")]
        return sum(source["kind"] == PRODUCER_KIND and source["trigger"] in NEW_TURN for source in sources)

    @property
    def sources(self) -> set[str]:
        return {message["source"]["kind"] for message in self.log.data("user/message")}

    @property
    def orders(self) -> str:
        """What the human asked for in it, by a prompt or by a goal."""
        rounds = [message for message in self.log.data("user/message") if message["source"]["kind"] == "goal"]
        return " ".join([*self.log.prompts, *(message["content"][0]["text"] for message in rounds)])

    @property
    def is_overtaken(self) -> bool:
        """It failed, and a prompt came ahead of its continuation."""
        types = [line["type"] for line in self.log.lines]
        return self.kind == "error" and bool(queued_prompts(Transcript(self.log.lines[types.index("turn/end") :])))


def turns_of(transcript: Transcript, stops: Iterable[Stop]) -> list[Turn]:
    turns: list[Turn] = []
    for line in transcript.lines:
        if line["type"] == "turn/start":
            turns.append(Turn(Transcript([])))
        if turns:
            turns[-1].log.lines.append(line)
    for stop in stops:
        if begun := [turn for turn in turns if stop.dsh_started_at <= turn.started_at <= stop.accepted_at]:
            begun[-1].was_hit_by_stop = True
    return turns


def queued_prompts(transcript: Transcript) -> list[str]:
    messages = (message for splice in transcript.data("agent/inbox/spliced") for message in splice["inserted"])
    texts = (message["content"][0]["text"] for message in messages if message["source"]["kind"] == "user")
    return list(dict.fromkeys(texts))
