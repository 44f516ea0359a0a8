"""What every part of the worker shares."""

import asyncio
import time

from dsh_restart_task.failures import Failure, Verdict
from dsh_restart_task.records import Outcome, Record
from dsh_restart_task.settings import Settings, parse_settings
from dsh_restart_task.storage.home import DshHome
from dsh_restart_task.text import Text
from dsh_restart_task.worker.async_journal import AsyncJournal
from dsh_restart_task.worker.hooks import Hooks
from dsh_restart_task.worker.notify.notifier import Notifier
from dsh_restart_task.worker.page_feed import PageFeed
from dsh_restart_task.worker.waits import Waits


class Services:
    def __init__(self, home: DshHome, hooks: Hooks) -> None:
        self.home = home
        self.hooks = hooks
        self.settings = Settings()
        self.journal = AsyncJournal(home.journal)
        self.page_feed = PageFeed()
        self.notifier = Notifier(home, on_delivery=self.page_feed.changed)
        self.waits = Waits(on_change=self.page_feed.changed, record=self.record)
        for listener in (self.journal, self.page_feed, self.notifier):
            hooks.add(listener, type(listener).__name__)

    def configure(self, config: dict[str, object]) -> None:
        self.settings = parse_settings(config)
        self.notifier.use_address(self.settings.notify_url)
        if self.settings.paused:
            self.waits.call_off()

    async def close(self) -> None:
        self.waits.close()
        await asyncio.gather(self.notifier.close(), self.journal.flush())

    def record(
        self,
        outcome: Outcome,
        reason: Text,
        session_id: str,
        turn: int = 0,
        failure: Failure | None = None,
        verdict: Verdict | None = None,
        *,
        waited_s: float = 0,
        model: str | None = None,
        cause: Text | None = None,
        advice: Text | None = None,
        follows_notice: bool = False,
    ) -> None:
        """Tell the journal and every other listener. Of a failure, only what is safe to keep goes along."""
        record = Record(
            at=time.time(),
            outcome=outcome,
            session_id=session_id,
            turn=turn,
            reason=reason,
            failure_class=verdict.failure_class if verdict else None,
            code=failure.code if failure else None,
            status=failure.status if failure else None,
            reset_at=verdict.lifts_at(failure) if verdict and failure else None,
            waited_s=waited_s,
            model=model,
            cause=cause or (verdict.reason if verdict else None),
            advice=advice or (verdict.advice if verdict else None),
            follows_notice=follows_notice,
            has_address=bool(self.settings.notify_url),
        )
        self.hooks.announce(record, self.settings)
