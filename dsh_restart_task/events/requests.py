"""A request that has failed."""

from dataclasses import dataclass

from dsh_restart_task.events.session import Session
from dsh_restart_task.failures import Failure


@dataclass(frozen=True, kw_only=True)
class StepTally:
    """What tier 1 has spent on a step. The bridge keeps it, so it outlives the worker."""

    #: By the clock of `RequestError.now`.
    began_at: float
    retries: int = 0
    glitches: int = 0
    long_waits: int = 0
    long_waited_s: float = 0


@dataclass(frozen=True, kw_only=True)
class RequestError:
    """A request of the agent loop has failed."""

    session: Session
    turn: int = 1
    #: Provider and model.
    route: str
    failure: Failure
    tally: StepTally | None = None
    #: The user has set this provider's own retry policy to `always`.
    dsh_always_retries: bool = False

    # The worker adds what a pure decision cannot find out for itself.
    #: A clock that, except on Windows, stands still while the machine sleeps.
    now: float = 0
    #: A random number from 0 to 1.
    jitter: float = 0
    #: Another session is waiting out an outage on this route.
    route_is_crowded: bool = False
