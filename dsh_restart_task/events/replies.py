"""A reply that has stopped short, or that continues one."""

from dataclasses import dataclass
from enum import Enum

from dsh_restart_task.events.session import Session


@dataclass(frozen=True, kw_only=True)
class TurnTally:
    """What tier 2 has spent since the last step that was not cut. The bridge keeps it too."""

    continues: int = 0
    #: Replies in a row that brought neither new text nor a tool call.
    silences: int = 0
    #: The latest reply stopped by itself, and is being asked whether that was all.
    claimed_end: bool = False


@dataclass(frozen=True, kw_only=True)
class CutAnswer:
    """An answer whose rest has not been written yet."""

    #: Its pieces so far, joined.
    text: str = ""
    #: What the model had written of later pieces when they were stopped.
    stopped: tuple[str, ...] = ()


class Fit(str, Enum):
    """What a reply's text is to the answer before it."""

    ADDS = "adds"
    #: It has no text.
    BLANK = "blank"
    #: It repeats the end of the answer, and stops there.
    REPEATS = "repeats"
    #: It starts over, echoes the instruction or goes its own way.
    STRAYS = "strays"


class Prefill(str, Enum):
    """What a route has shown of going on from a trailing assistant message."""

    #: It is tried when the instruction fails.
    SECOND = "second"
    #: It has worked where the instruction did not.
    FIRST = "first"
    REFUSED = "refused"


@dataclass(frozen=True, kw_only=True)
class ShortReply:
    """A reply that stopped at the output limit, is only reasoning, or failed to continue a cut one."""

    session: Session
    turn: int = 1
    #: As `provider/model`.
    route: str = ""
    is_cut: bool
    #: As the model wrote it.
    text: str = ""
    #: How its reasoning ends.
    reasoning: str = ""
    tool_calls: tuple[str, ...] = ()
    #: What it was asked to continue.
    earlier: CutAnswer = CutAnswer()
    #: It was asked for by prefill, rather than with an instruction.
    was_prefilled: bool = False
    #: A prefill was refused just before it.
    follows_refusal: bool = False
    #: Whether the reply before this one was short too.
    follows_piece: bool = False
    human_is_waiting: bool = False
    tally: TurnTally = TurnTally()

    # The worker adds the rest.
    #: Whether it brought new text.
    has_text: bool = False
    fit: Fit = Fit.BLANK
    #: The answer so far, with this reply spliced in.
    answer: str = ""
    #: How that ends.
    tail: str = ""
    prefill: Prefill = Prefill.SECOND
