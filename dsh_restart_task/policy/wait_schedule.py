"""When each current wait ends, with one shared probe for the sessions that meet an outage on a route."""

import math
from dataclasses import dataclass, field

from dsh_restart_task.decisions import Pause
from dsh_restart_task.policy.pacing import probe_gap


@dataclass(frozen=True, eq=False)
class Waiter:
    route: str
    since: float
    pause: Pause
    #: The step's other models, whose return ends the wait too.
    other_routes: tuple[str, ...] = ()

    @property
    def earliest(self) -> float:
        wakes_from_s = self.pause.wakes_from_s
        return self.since + (self.pause.delay_s if wakes_from_s is None else wakes_from_s)


@dataclass
class Line:
    """The sessions that wait out an outage on one route. It lasts until it is empty or a request succeeds."""

    probed_at: float
    #: When the longest-standing of them met the outage.
    began_at: float = math.inf
    waiters: list[Waiter] = field(default_factory=list)
    #: Stays set while one of two sessions is away as the probe.
    is_shared: bool = False
    probes: int = 0

    def next_probe(self) -> tuple[Waiter, float]:
        # Newcomers go first, so that a request which always fails keeps nobody waiting.
        waiter = min(self.waiters, key=lambda waiter: (not waiter.pause.is_newcomer, waiter.since))
        backs_off = all(waiter.pause.backs_off for waiter in self.waiters)
        outage_s = 0 if waiter.pause.is_newcomer else self.probed_at - self.began_at
        # A time that the provider has stated holds for the route, whoever asks next.
        gap_s = max(probe_gap(self.probes, outage_s, backs_off=backs_off), waiter.pause.wakes_from_s or 0)
        return waiter, max(self.probed_at + gap_s, waiter.earliest)


class WaitSchedule:
    def __init__(self) -> None:
        #: When each waiter would go if it were alone.
        self._due: dict[Waiter, float] = {}
        self._lines: dict[str, Line] = {}

    def enter(self, waiter: Waiter) -> None:
        self._due[waiter] = waiter.since + waiter.pause.delay_s
        if waiter.pause.shares_until_s is not None:
            line = self._lines.setdefault(waiter.route, Line(probed_at=waiter.since))
            line.is_shared |= bool(line.waiters)
            line.began_at = min(line.began_at, waiter.since - waiter.pause.outage_s)
            line.waiters.append(waiter)

    def leave(self, waiter: Waiter) -> None:
        self._due.pop(waiter, None)
        line = self._lines.get(waiter.route)
        if line and waiter in line.waiters:
            line.waiters.remove(waiter)
            if not line.waiters:
                del self._lines[waiter.route]

    def is_crowded(self, route: str) -> bool:
        return route in self._lines

    def wake(self, route: str) -> None:
        """A request has succeeded on `route`."""
        self._lines.pop(route, None)
        for waiter in [waiter for waiter in self._due if route in (waiter.route, *waiter.other_routes)]:
            self.leave(waiter)
            self._due[waiter] = waiter.earliest

    def release(self, now: float) -> list[Waiter]:
        """Take out the waiters whose time has come."""
        released = [waiter for waiter, due in self._schedule().items() if due <= now]
        for waiter in released:
            line = self._lines.get(waiter.route)
            if line and waiter in line.waiters:
                line.probed_at = now
                line.probes += 1
            self.leave(waiter)
        return released

    def next_release(self) -> float:
        return min(self._schedule().values(), default=math.inf)

    def next_attempt(self, waiter: Waiter) -> float:
        """When a request next goes out that could end this wait: its own, or the route's probe."""
        line = self._lines.get(waiter.route)
        if line and line.is_shared and waiter in line.waiters:
            return line.next_probe()[1]
        return self._due[waiter]

    def _schedule(self) -> dict[Waiter, float]:
        schedule = dict(self._due)
        for line in self._lines.values():
            if line.is_shared:
                schedule.update({w: w.since + (w.pause.shares_until_s or 0) for w in line.waiters})
                probe, at = line.next_probe()
                schedule[probe] = min(schedule[probe], at)
        return schedule
