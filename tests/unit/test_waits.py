"""Waits against a clock that sleeps, and a date that changes."""

import asyncio
import time

import pytest

from dsh_restart_task.decisions import Pause
from dsh_restart_task.events import Mode
from dsh_restart_task.text import Text
from dsh_restart_task.worker import clock
from dsh_restart_task.worker.waits import Ticket, Waits

TWO_HOURS = Ticket(
    session_id="s", mode=Mode.INTERACTIVE, route="r", since=0, pause=Pause(delay_s=7200), reason=Text("", "")
)


class Clock:
    def __init__(self):
        self.now = 0
        self.readings = 0

    def __call__(self):
        self.readings += 1
        return self.now

    async def is_read_again(self):
        readings = self.readings
        while self.readings < readings + 5:  # noqa: ASYNC110
            await asyncio.sleep(0.001)


@pytest.fixture(autouse=True)
def frequent_checks(monkeypatch):
    monkeypatch.setattr(clock, "RECHECK_S", 0.001)


def test_a_wait_that_fell_due_while_the_machine_slept_ends_on_waking():
    async def scenario():
        steady = Clock()
        waiting = asyncio.create_task(Waits(lambda: None, steady).wait(TWO_HOURS))
        await steady.is_read_again()
        steady.now = 7201
        return await asyncio.wait_for(waiting, 30)

    assert asyncio.run(scenario()) is True


def test_setting_the_date_moves_the_time_shown_but_not_the_wait(monkeypatch):
    async def scenario():
        steady = Clock()
        waits = Waits(lambda: None, steady)
        waiting = asyncio.create_task(waits.wait(TWO_HOURS))
        monkeypatch.setattr(time, "time", lambda: 4e9)
        await steady.is_read_again()
        assert [wait.until for wait in waits.live()] == [4e9 + 7200]
        waits.call_off()
        return await waiting, waits.live(), waits.schedule.next_release()

    assert asyncio.run(scenario()) == (False, [], float("inf"))
