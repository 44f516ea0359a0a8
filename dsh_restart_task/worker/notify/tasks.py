"""What the bridge reports about tasks, for notifications and the morning report."""

from dataclasses import dataclass

from dsh_restart_task.records import Record
from dsh_restart_task.worker.services import Services

RECENT_RECORDS = 20


@dataclass(frozen=True, kw_only=True)
class History:
    recent: list[Record]
    totals: dict[str, int]


class Tasks:
    def __init__(self, services: Services) -> None:
        self._services = services

    async def history(self) -> History:
        journal = self._services.journal
        totals = {outcome.value: count for outcome, count in (await journal.totals()).items()}
        return History(recent=await journal.recent(RECENT_RECORDS), totals=totals)


METHODS = (Tasks.history,)
