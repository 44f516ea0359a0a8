"""A reply that has stopped short."""

from dataclasses import dataclass

from dsh_restart_task.events.session import Session


@dataclass(frozen=True, kw_only=True)
class TurnTally:
    """What tier 2 has spent on a turn. The bridge keeps it too."""

    continues: int = 0
    #: Replies in a row with neither text nor a tool call.
    silences: int = 0


@dataclass(frozen=True, kw_only=True)
class ShortReply:
    """A reply that stopped at the output limit, or that is only reasoning."""

    session: Session
    turn: int = 1
    is_cut: bool
    has_text: bool = False
    tool_calls: tuple[str, ...] = ()
    #: How the answer ends so far, earlier pieces included.
    tail: str = ""
    #: Whether the reply before this one was short too.
    follows_piece: bool = False
    human_is_waiting: bool = False
    tally: TurnTally = TurnTally()
