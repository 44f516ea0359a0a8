"""What the plugin did, in the form that the journal keeps. A record never holds conversation text."""

from dataclasses import dataclass
from enum import Enum

from dsh_restart_task.failures import FailureClass
from dsh_restart_task.text import Text


class Outcome(str, Enum):
    #: A request went through after retries.
    RECOVERED = "recovered"
    WAITING_FOR_RESET = "waiting-for-reset"
    #: A reply that stopped short was kept going.
    EXTENDED = "extended"
    CONTINUED = "continued"
    RESUMED = "resumed"
    GAVE_UP = "gave-up"
    #: Interrupted work that a restart left alone, or a continuation that the human cancelled.
    LEFT = "left"
    UNREADABLE = "unreadable"
    #: An outage has lasted long enough to tell the user.
    STILL_WAITING = "still-waiting"
    #: A wait that is on record has ended, and not in a request that went through.
    WAIT_ENDED = "wait-ended"
    #: A spare model has taken over.
    SWITCHED = "switched"
    SWITCHED_BACK = "switched-back"
    #: A loop, a stall, a call written as text or an early stop was put right.
    RESCUED = "rescued"
    #: An approval or a question has gone unanswered.
    WAITING_FOR_YOU = "waiting-for-you"
    #: A task that had needed the plugin has completed.
    FINISHED = "finished"


#: What the webhook and the browser announce.
NOTABLE = (Outcome.GAVE_UP, Outcome.WAITING_FOR_RESET, Outcome.RESUMED)


@dataclass(frozen=True, kw_only=True)
class Record:
    at: float
    outcome: Outcome
    session_id: str
    turn: int = 0
    reason: Text
    failure_class: FailureClass | None = None
    code: str | None = None
    status: int | None = None
    #: When a limit lifts.
    reset_at: float | None = None
    #: On the record that closes a wait: how long the step was held up.
    waited_s: float = 0
    #: The spare that stands in, as `provider/model`.
    model: str | None = None
