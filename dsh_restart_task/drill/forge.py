"""Makes old, large and numerous sessions out of a log that the real DSH wrote."""

import json
import os
import uuid
from collections.abc import Iterable
from pathlib import Path

import zstandard

from dsh_restart_task.drill.transcript import Event, Transcript

EVENTS_PER_FRAME = 4


def frames(lines: list[Event]) -> Iterable[bytes]:
    """As DSH stores them: the header alone, then batches, each with a checksum."""
    compressor = zstandard.ZstdCompressor(write_checksum=True)
    batches = [lines[:1], *(lines[at : at + EVENTS_PER_FRAME] for at in range(1, len(lines), EVENTS_PER_FRAME))]
    return (compressor.compress("".join(json.dumps(line) + "\n" for line in batch).encode()) for batch in batches)


def copy_session(log: Path, *, age_s: float = 0, lines: list[Event] | None = None) -> Path:
    """A new session beside `log`, with its lines or the ones given, moved `age_s` into the past."""
    old_id, new_id = log.parent.name, f"session-{uuid.uuid4()}"
    header, *events = json.loads(json.dumps(lines or Transcript.read(log).lines).replace(old_id, new_id))
    header["createdAt"] -= int(age_s * 1000)
    for event in events:
        event["time"] -= int(age_s * 1000)

    copy = log.parents[1] / new_id / log.name
    copy.parent.mkdir()
    copy.write_bytes(b"".join(frames([header, *events])))
    written_at = events[-1]["time"] / 1000
    os.utime(copy, (written_at, written_at))
    return copy
