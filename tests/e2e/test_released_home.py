"""A home as release 2.0.0 left it: settings, journal, notes, DSH's projection cache and three sessions."""

import json
import re
import shutil
import time
from pathlib import Path

import yaml

from dsh_restart_task.drill.forge import frames
from dsh_restart_task.drill.replies import Answer
from dsh_restart_task.drill.transcript import Transcript
from dsh_restart_task.drill.web import Chat, Web
from dsh_restart_task.identity import ENTRY_ID, PROJECTION_KEY
from dsh_restart_task.storage.journal import Journal
from tests.e2e.checks import completed, ready

RELEASED = Path(__file__).parents[1] / "data" / "home-2.0.0"
WORKSPACE = "/srv/release-2.0.0/workspace"
JOINED, CANCELLED, INTERRUPTED = (
    "Count to three.",
    "A task whose continuation is cancelled.",
    "A task that a shutdown interrupts.",
)


def unpack(home):
    """Into this test's workspace, and as if it had been shut down a moment ago. Returns the ids by first prompt."""
    shutil.copytree(RELEASED, home.path, dirs_exist_ok=True)
    project = (home.path / "sessions/project").rename(
        home.path / f"sessions/-{str(home.workspace).replace('/', '-')}--"
    )
    for stored in home.path.glob("storages/**/*.json"):
        stored.write_text(stored.read_text().replace(WORKSPACE, str(home.workspace)))
    ids = {}
    for log in project.glob("*/*.zstd"):
        header, *events = json.loads(json.dumps(Transcript.read(log).lines).replace(WORKSPACE, str(home.workspace)))
        ago_ms = int(time.time() * 1000) - events[-1]["time"]
        log.write_bytes(b"".join(frames([header, *({**event, "time": event["time"] + ago_ms} for event in events)])))
        ids[Transcript(events).prompts[0]] = header["id"]
    return ids


def test_it_opens_whole_and_resumes(checked_home, provider):
    ids = unpack(checked_home)
    resumed = provider.script(Answer("Resumed."), Answer("The queued one too."), cue=INTERRUPTED)
    cancelled = provider.script(Answer("Nobody asked for this."), cue=CANCELLED)
    (row,) = yaml.safe_load((RELEASED / "profiles/web/cordis.patch.yml").read_text())

    with Web(checked_home) as web:
        transcript = completed(Chat(ready(web), ids[INTERRUPTED]), turns=2)
        assert transcript.prompts == [INTERRUPTED, "A queued prompt."]
        assert re.match(r"Go on\. DSH was shut down", transcript.ours[0])
        assert (len(resumed.requests), cancelled.requests) == (2, [])

        joined = Chat(web, ids[JOINED])
        later = provider.script(Answer("Four."))
        joined.prompt(later.cue)
        completed(joined, turns=2)
        assert later.requests[0].said("assistant") == "One, two, three."
        assert joined.projections()[PROJECTION_KEY]["joinedPieces"] == [[1, 1], [1, 2]]

        (served,) = (entry for entry in web.call("settings/describe")["namespaces"] if entry["ns"] == ENTRY_ID)
        assert {name: served["value"][name] for name in row["config"]} == row["config"]

    records = Journal(checked_home.path / "restart-task/journal.sqlite").recent(100)
    assert {"extended", "recovered", "left", "resumed"} <= {record.outcome.value for record in records}
