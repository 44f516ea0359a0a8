"""What `run` and `resume` read from the logs. What cannot be read is left for DSH to find out."""

import time
from collections.abc import Iterator
from contextlib import suppress

from dsh_restart_task.cli.profile import Profile
from dsh_restart_task.settings import Settings
from dsh_restart_task.storage.journal import Memory
from dsh_restart_task.storage.log_lines import UnreadableLogError
from dsh_restart_task.storage.log_summary import Event, Summary, newest_events, summarise
from dsh_restart_task.worker.hooks import Hooks
from dsh_restart_task.worker.scan import Finding, Scanner


class SessionLog:
    def __init__(self, profile: Profile, session_id: str) -> None:
        self._profile = profile
        self._id = session_id
        home = profile.sessions_home()
        self._path = None if home.has_database else next((path for path, _ in home.logs(of={session_id})), None)

    def summary(self) -> Summary | None:
        with suppress(UnreadableLogError):
            return summarise(self._path) if self._path else None
        return None

    def interrupted_subagents(self) -> tuple[str, ...]:
        if self._path is None:
            return ()
        findings = broken_sessions(self._profile)
        return next((found.subagents for found in findings if found.summary.session.id == self._id), ())

    def answer(self, first_turn: int) -> str:
        """The last text since that turn began, which is what `dsh headless` prints."""
        for event in self._newest_events():
            if event["type"] == "turn/start" and event["data"]["turn"] <= first_turn:
                break
            if event["type"] == "assistant/message":
                blocks = event["data"]["message"]["content"]
                if text := "".join(block["text"] for block in blocks if block["type"] == "text"):
                    return text
        return ""

    def models(self) -> Iterator[dict[str, str]]:
        """Those that it has asked, newest first, each as `agent-default-model` takes it."""
        for event in self._newest_events():
            if event["type"] == "request/header":
                config = event["data"]["header"]["config"]
                yield {name: config[name] for name in ("provider", "model", "reasoningEffort") if name in config}

    def _newest_events(self) -> Iterator[Event]:
        with suppress(UnreadableLogError):
            yield from newest_events(self._path) if self._path else ()


def broken_sessions(profile: Profile) -> list[Finding]:
    """Only what broke is of use here, and not what a start of DSH would do about it."""
    home = profile.sessions_home()
    return Scanner(home, Hooks(), Settings(), Memory(first_run_at=0), time.time()).scan(home.logs()).findings
