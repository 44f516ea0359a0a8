"""The process that delivers notifications: `python -m <this module> <DSH's home> [<its folder of logs>]`.

It keeps Apprise and aiohttp out of the worker's memory, and goes on trying after a headless DSH has gone.
"""

import json
import math
import os
import queue
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from dsh_restart_task.policy.news import has_company, is_repeat
from dsh_restart_task.protocol.wire import decode, to_json
from dsh_restart_task.records import Delivery, Outcome, Record
from dsh_restart_task.storage.home import DshHome
from dsh_restart_task.storage.journal import Journal, JournalError
from dsh_restart_task.worker.notify.delivery import send_test, send_together
from dsh_restart_task.worker.notify.orders import Order, Progress
from dsh_restart_task.worker.notify.outbox import Outbox
from dsh_restart_task.worker.notify.transport import takes_json

#: How long it goes on trying once DSH has gone.
LINGER_S = 30 * 60


class Sender:
    def __init__(self, home: DshHome) -> None:
        self._home = home
        self._journal = Journal(home.journal)
        self._outbox = Outbox()
        self._address = ""
        self._taken = 0

    def serve(self, orders: "queue.Queue[Order | None]") -> None:
        """Until the orders have ended, which `None` says, and the outbox is empty."""
        leave_at = math.inf
        while leave_at == math.inf or (self._outbox and time.time() < leave_at and self._home.path.exists()):
            deliveries: list[Delivery] = []
            for order in _arrivals(orders, self._outbox.due_at - time.time()):
                if order:
                    deliveries += self._take(order)
                else:
                    leave_at = time.time() + LINGER_S
                    self._outbox.hurry(time.time())
            deliveries += self._outbox.send_due(lambda due: send_together(self._address, self._home, due), time.time)
            self._report(deliveries)

    def _take(self, order: Order) -> list[Delivery]:
        self._taken += 1
        self._address = order.address
        if not order.address:
            self._outbox = Outbox()
        elif order.test_in:
            return [send_test(order.address, self._home, order.test_in)]
        elif not order.record:
            self._outbox.hurry(time.time())
        else:
            self._add(order.record)
        return []

    def _add(self, record: Record) -> None:
        pending, journal = self._outbox.records, self._read_journal()
        if takes_json(self._address):
            # Programs have always been told of a limit for each session.
            if record.outcome is Outcome.WAITING_FOR_RESET or not is_repeat(record, journal):
                self._outbox.add(record, time.time(), gathers=False)
            return
        # A message that has not left yet can name one more session.
        can_join = any((each.outcome, each.model) == (record.outcome, record.model) for each in pending)
        if can_join or not is_repeat(record, journal):
            expects_more = record.outcome is Outcome.FINISHED and has_company(record, [*reversed(pending), *journal])
            self._outbox.add(record, time.time(), gathers=True, expects_more=expects_more)

    def _read_journal(self) -> list[Record]:
        """It knows what was announced before a restart, and by the other nineteen `dsh headless`."""
        try:
            return self._journal.recent()
        except JournalError:
            return []

    def _report(self, deliveries: list[Delivery]) -> None:
        with suppress(JournalError):
            if deliveries and self._home.path.exists():
                self._journal.set_last_delivery(deliveries[-1])
        progress = Progress(taken=self._taken, pending=len(self._outbox), deliveries=tuple(deliveries))
        with suppress(OSError):  # The worker has gone.
            os.write(sys.stdout.fileno(), f"{to_json(progress)}\n".encode())


def _arrivals(orders: "queue.Queue[Order | None]", within_s: float) -> list[Order | None]:
    """All that are there, once there is one or the time is up."""
    arrived = []
    with suppress(queue.Empty):
        arrived.append(orders.get(timeout=None if within_s == math.inf else max(within_s, 0)))
        while True:
            arrived.append(orders.get_nowait())
    return arrived


def main() -> None:
    orders: queue.Queue[Order | None] = queue.Queue()

    def read() -> None:
        try:
            for line in sys.stdin.buffer:
                orders.put(decode(Order, json.loads(line)))
        finally:  # A worker that is killed may leave half a line.
            orders.put(None)

    # On Windows a working folder cannot be deleted, which would block an upgrade of the package.
    os.chdir(Path.cwd().anchor)
    threading.Thread(target=read, daemon=True).start()
    Sender(DshHome(*map(Path, sys.argv[1:]))).serve(orders)


if __name__ == "__main__":
    main()
