"""The worker's end of notifications. It hands them to a sender process, which lives only while there are any."""

import asyncio
import json
import logging
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import IO, Literal, cast

import dsh_restart_task
from dsh_restart_task.hookspecs import hookimpl
from dsh_restart_task.protocol.launch import WORKER_ARGUMENTS
from dsh_restart_task.protocol.wire import decode, to_json
from dsh_restart_task.records import Record
from dsh_restart_task.storage.home import DshHome
from dsh_restart_task.worker.notify.orders import Order, Progress

log = logging.getLogger(__name__)

SENDER_ARGUMENTS = (*WORKER_ARGUMENTS[:-1], "dsh_restart_task.worker.notify.sender")
#: DSH gives its plugins five seconds to unload.
LAST_TRY_S = 4


class Notifier:
    def __init__(self, home: DshHome, on_delivery: Callable[[], None]) -> None:
        self._home = home
        self._on_delivery = on_delivery
        self._address = ""
        #: The input of the sender, while there is one.
        self._orders: IO[bytes] | None = None
        self._ordered = 0
        #: Set once the sender has acted on every order, with whether it has.
        self._caught_up: asyncio.Future[bool] | None = None
        self._last_complaint = ""
        #: A sender that is still starting reads nothing, and a full pipe must not stop the event loop.
        self._writer = ThreadPoolExecutor(1)

    def use_address(self, address: str) -> None:
        if address != self._address:
            self._address, self._last_complaint = address, ""
            if self._orders:
                self._order(Order(address=address))

    @hookimpl
    def recorded(self, record: Record) -> None:
        if self._address and record.is_notable:
            self._order(Order(address=self._address, record=record))

    async def send_test(self, language: Literal["en", "zh"]) -> bool:
        """Whether it was tried. The journal has the result."""
        return bool(self._address) and await asyncio.shield(self._order(Order(address=self._address, test_in=language)))

    async def last_try(self) -> None:
        """Try all that is pending while a failure can still be printed."""
        if self._orders:
            await asyncio.wait([self._order(Order(address=self._address))], timeout=LAST_TRY_S)
        if self._orders:
            log.warning("a notification has not been delivered yet. It is tried again after DSH exits.")

    async def close(self) -> None:
        await asyncio.wrap_future(self._writer.submit(lambda: "every order is written"))

    def _order(self, order: Order) -> "asyncio.Future[bool]":
        if not self._caught_up or self._caught_up.done():
            self._caught_up = asyncio.get_running_loop().create_future()
        self._orders = self._orders or self._start_sender()
        self._ordered += 1
        self._writer.submit(_write, self._orders, order)
        return self._caught_up

    def _start_sender(self) -> IO[bytes]:
        folders = filter(None, (self._home.path, self._home.sessions))
        sender = subprocess.Popen(
            [sys.executable, *SENDER_ARGUMENTS, *folders],
            cwd=Path(dsh_restart_task.__file__).parents[1],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # A traceback could quote the address.
            start_new_session=True,
        )
        orders, loop = cast(IO[bytes], sender.stdin), asyncio.get_running_loop()

        def read() -> None:
            with suppress(RuntimeError), cast(IO[bytes], sender.stdout) as lines:  # The loop may have closed.
                for line in lines:
                    with suppress(ValueError):  # A library has printed something.
                        loop.call_soon_threadsafe(self._progressed, decode(Progress, json.loads(line)), orders)
                loop.call_soon_threadsafe(self._exited, sender.wait(), orders)

        threading.Thread(target=read, daemon=True).start()
        return orders

    def _progressed(self, progress: Progress, orders: IO[bytes]) -> None:
        for delivery in progress.deliveries:
            complaint = "" if delivery.is_delivered else delivery.result.en
            if complaint not in ("", self._last_complaint):
                log.warning("notifyUrl did not accept a notification. %s", complaint)
            self._last_complaint = complaint
            self._on_delivery()
        if orders is self._orders and progress.taken == self._ordered:
            if not progress.pending:
                self._dismiss(orders)
            self._catch_up(has_acted=True)

    def _exited(self, status: int, orders: IO[bytes]) -> None:
        if orders is self._orders:
            log.warning("a notification was lost, because its sender exited with status %d. Run doctor.", status)
            self._dismiss(orders)
            self._catch_up(has_acted=False)

    def _dismiss(self, orders: IO[bytes]) -> None:
        self._orders, self._ordered = None, 0
        self._writer.submit(orders.close)

    def _catch_up(self, *, has_acted: bool) -> None:
        if self._caught_up and not self._caught_up.done():
            self._caught_up.set_result(has_acted)


def _write(orders: IO[bytes], order: Order) -> None:
    orders.write(f"{to_json(order)}\n".encode())
    orders.flush()
