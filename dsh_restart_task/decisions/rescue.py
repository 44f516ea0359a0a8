"""What to do about a task that is dying without an error."""

from dataclasses import dataclass, field

from dsh_restart_task.text import Text


@dataclass(frozen=True, kw_only=True)
class LetBe:
    """Do nothing."""

    reason: Text
    action: str = field(default="let-be", init=False)


@dataclass(frozen=True, kw_only=True)
class AskAgain:
    """Close the connection, drop the output and send the request again."""

    reason: Text
    #: A message to add to the request.
    instruction: str = ""
    action: str = field(default="ask-again", init=False)


@dataclass(frozen=True, kw_only=True)
class KeepWaiting:
    """Say in the status bar that the reply is silent, and decide again later."""

    reason: Text
    delay_s: float
    action: str = field(default="keep-waiting", init=False)


@dataclass(frozen=True, kw_only=True)
class TreatAsCut:
    """Hand the reply to tier 2, as if it had reached the output limit."""

    reason: Text
    action: str = field(default="treat-as-cut", init=False)


@dataclass(frozen=True, kw_only=True)
class Remind:
    """Give the model an instruction with its next step."""

    reason: Text
    instruction: str
    action: str = field(default="remind", init=False)


@dataclass(frozen=True, kw_only=True)
class EndTurn:
    """End the turn with an error that nothing retries."""

    reason: Text
    action: str = field(default="end-turn", init=False)


LoopDecision = AskAgain | LetBe
SilenceDecision = KeepWaiting | AskAgain | EndTurn | LetBe
TextCallDecision = AskAgain | EndTurn | LetBe
DroppedStreamDecision = TreatAsCut | LetBe
ToolLoopDecision = Remind | EndTurn | LetBe
EarlyStopDecision = Remind | LetBe
