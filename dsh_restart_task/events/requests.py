"""A request that has failed, and what is known about the models that could take it."""

from dataclasses import dataclass, field

from dsh_restart_task.events.session import Session
from dsh_restart_task.failures import Failure, Verdict


@dataclass(frozen=True, kw_only=True)
class Pause:
    """A wait, in seconds from its start."""

    delay_s: float
    #: From when another session's success on the route ends it. `None`: it runs its course.
    wakes_from_s: float | None = None
    #: Until when it may stand in line for the route's shared probe instead. `None`: it does not.
    shares_until_s: float | None = None
    backs_off: bool = False
    #: This session has not yet had a turn as the probe.
    is_newcomer: bool = False
    #: How long the outage has lasted at its start.
    outage_s: float = 0


@dataclass(frozen=True, kw_only=True)
class StepTally:
    """What tier 1 has spent on one model in a step. The bridge keeps it, so it outlives the worker."""

    #: The step's first failure, by the clock of `RequestError.now`.
    began_at: float
    retries: int = 0
    glitches: int = 0
    stalls: int = 0
    long_waits: int = 0
    long_waited_s: float = 0
    is_moderated: bool = False
    #: When the step left this model for another.
    left_at: float = 0
    #: The wait from then until it may come back. `None`: it has no more to hope for here.
    planned: Pause | None = None


@dataclass(frozen=True, kw_only=True)
class Downtime:
    """What one session has found out about a route, for all the others. Times are seconds since the epoch."""

    verdict: Verdict
    #: When its limit lifts, or its cool-down ends.
    until: float
    #: How often in a row it has been found down.
    count: int = 1
    #: When a session last went to see whether it is back.
    tried_at: float = 0
    #: It has answered since.
    is_over: bool = False


@dataclass(frozen=True, kw_only=True)
class StandIn:
    """A session is away from its own model. The bridge stores this, so it is a stored format."""

    #: Of its own model.
    downtime: Downtime
    #: The spare that answered last.
    answered_by: str | None = None
    #: The turn in which its own model refused the history.
    refused_in_turn: int | None = None


@dataclass(frozen=True, kw_only=True)
class RequestError:
    """A request of the agent loop has failed."""

    session: Session
    turn: int = 1
    #: Provider and model, as `provider/model`.
    route: str
    failure: Failure
    #: For this route.
    tally: StepTally | None = None
    #: The user has set this provider's own retry policy to `always`.
    dsh_always_retries: bool = False
    #: The model that the user chose. It differs from `route` while a spare stands in.
    own_route: str | None = None
    #: Where the request may go: the session's own model and then `fallbackModels`, as far as DSH has them.
    routes: tuple[str, ...] = ()
    stand_in: StandIn | None = None
    #: For each route that this step has been sent to.
    tallies: dict[str, StepTally] = field(default_factory=dict)

    # The worker adds what a pure decision cannot find out for itself.
    #: A clock that, except on Windows, stands still while the machine sleeps.
    now: float = 0
    #: A random number from 0 to 1.
    jitter: float = 0
    #: Another session is waiting out an outage on this route.
    route_is_crowded: bool = False
    #: By route.
    downtimes: dict[str, Downtime] = field(default_factory=dict)

    @property
    def is_on_spare(self) -> bool:
        return self.own_route not in (None, self.route)

    @property
    def spent(self) -> StepTally:
        """The tally, or an empty one at the route's first failure."""
        began_at = min((tally.began_at for tally in self.tallies.values()), default=self.now)
        return self.tally or StepTally(began_at=began_at)
