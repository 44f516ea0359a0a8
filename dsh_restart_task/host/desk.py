"""What every part of the worker shares."""

import time

from dsh_restart_task.failures import Failure, Verdict
from dsh_restart_task.host.archivist import Archivist
from dsh_restart_task.host.bulletin import Bulletin
from dsh_restart_task.host.plugins import Plugins
from dsh_restart_task.host.waits import Waits
from dsh_restart_task.host.webhook import Webhook
from dsh_restart_task.logs.home import DshHome
from dsh_restart_task.records import Outcome, Record
from dsh_restart_task.settings import Settings, parse_settings
from dsh_restart_task.text import Text


class Desk:
    def __init__(self, home: DshHome, plugins: Plugins) -> None:
        self.home = home
        self.plugins = plugins
        self.settings = Settings()
        self.archivist = Archivist(home.journal)
        self.bulletin = Bulletin()
        self.webhook = Webhook()
        self.waits = Waits(on_change=self.bulletin.changed)
        for listener in (self.archivist, self.bulletin, self.webhook):
            plugins.add(listener, type(listener).__name__)

    def configure(self, config: dict[str, object]) -> None:
        self.settings = parse_settings(config)
        if self.settings.paused:
            self.waits.call_off()

    def record(
        self,
        outcome: Outcome,
        reason: Text,
        session_id: str,
        turn: int = 0,
        failure: Failure | None = None,
        verdict: Verdict | None = None,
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
        )
        self.plugins.announce(record, self.settings)
