"""Carries out the survey when DSH starts: has the bridge revive each session that is due."""

import asyncio
import logging
import time
from collections.abc import Container
from contextlib import suppress

from dsh_restart_task.decisions import Leave
from dsh_restart_task.policy.restart import LARGE_LOG_BYTES, is_starting_up
from dsh_restart_task.records import Outcome
from dsh_restart_task.text import Text
from dsh_restart_task.worker.rpc import BridgeError
from dsh_restart_task.worker.scan import Finding, Scan, Scanner
from dsh_restart_task.worker.services import Services

log = logging.getLogger(__name__)

#: No turn has this number. Under it the journal remembers that a log has been reported.
REPORTED = -1
#: Lets the sessions resumed so far send their requests before a large log stalls DSH.
BREATHER_S = 1
#: One at a time, the last of many would wait on every step of those that are already at work again.
REVIVALS_AT_ONCE = 2
#: A note waits this long for a log that is not there, since another profile may keep its logs elsewhere.
ORPHAN_NOTE_S = 7 * 24 * 3600
UNREADABLE = Text("The session's log cannot be read: {why}.", "无法读取该会话的日志（{why}）。")


class Resumer:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._bridge = services.bridge

    async def boot(self, started_at: float, loaded_at: float, held: tuple[str, ...] = ()) -> list[str]:
        """Returns the sessions that another process holds. The bridge then asks again, about those alone."""
        if held:
            await asyncio.sleep(self._services.settings.poll_interval_ms / 1000)
        if not is_starting_up((time.time() if held else loaded_at) - started_at, self._services.settings):
            return []
        if held:
            return await self._act_on(await self._survey(of=held))

        survey = await self._survey()
        broken = [finding.summary.session.id for finding in survey.findings if finding.broken]
        self._bridge.notify("surveyed", broken=broken, due=[finding.summary.session.id for finding in survey.due])
        if survey.due:
            self._services.journal.add_start()
        still_held = await self._act_on(survey)
        await asyncio.to_thread(self._drop_orphaned_notes)
        return still_held

    async def _survey(self, of: Container[str] | None = None) -> Scan:
        services, now = self._services, time.time()
        memory = await services.journal.memory()
        logs = services.home.logs(written_since=now - services.settings.scan_window_ms / 1000, of=of)
        survey = await asyncio.to_thread(
            Scanner(services.home, services.hooks, services.settings, memory, now).survey, logs
        )
        for path, why in survey.unreadable.items():
            if (path.parent.name, REPORTED) not in memory.settled:
                self._report_unreadable(path.parent.name, why)
        return survey

    async def _act_on(self, survey: Scan) -> list[str]:
        held: list[str] = []
        slots = asyncio.Semaphore(REVIVALS_AT_ONCE)

        async def revive(finding: Finding) -> None:
            async with slots:
                if await self._is_held_else_revive(finding):
                    held.extend([finding.summary.session.id, *finding.subagents])

        for finding in survey.findings:
            if isinstance(finding.decision, Leave) and (finding.is_stale or finding.decision.gives_up):
                self._leave_for_good(finding, finding.decision)
        due = survey.due
        await asyncio.gather(*(revive(finding) for finding in due if finding.summary.log_bytes < LARGE_LOG_BYTES))
        for finding in due:
            if finding.summary.log_bytes >= LARGE_LOG_BYTES:
                await asyncio.sleep(0 if finding is due[0] else BREATHER_S)
                await revive(finding)
        return held

    async def _is_held_else_revive(self, finding: Finding) -> bool:
        session_id = finding.summary.session.id
        try:
            answer = await self._bridge.call("revive", session_id=session_id, subagents=finding.subagents)
        except BridgeError as error:
            if (session_id, REPORTED) not in (await self._services.journal.memory()).settled:
                log.warning("DSH could not open the session %r: %r", session_id, str(error))
                self._report_unreadable(session_id, "DSH refuses it")
            return False
        return bool(answer == "held")

    def _leave_for_good(self, finding: Finding, decision: Leave) -> None:
        session_id, ending = finding.summary.session.id, finding.summary.ending
        turn = ending.turn if ending else 0
        outcome = Outcome.GAVE_UP if decision.gives_up else Outcome.LEFT
        self._services.record(outcome, decision.reason, session_id, turn)
        self._services.journal.settle(session_id, turn)

    def _drop_orphaned_notes(self) -> None:
        """A note can hold prompts, which should not outlive their session."""
        notes = {session_id: note.path for (session_id, _), note in self._services.home.notes().items()}
        stored = {path.parent.name for path, _ in self._services.home.logs(of=notes)} if notes else set()
        for session_id in notes.keys() - stored:
            with suppress(OSError):
                if time.time() - notes[session_id].stat().st_mtime > ORPHAN_NOTE_S:
                    notes[session_id].unlink()

    def _report_unreadable(self, session_id: str, why: str) -> None:
        log.warning("left the session %r alone, because its log cannot be read: %s.", session_id, why)
        self._services.journal.settle(session_id, REPORTED)
        self._services.record(Outcome.UNREADABLE, UNREADABLE.format(why=why), session_id)


METHODS = (Resumer.boot,)
