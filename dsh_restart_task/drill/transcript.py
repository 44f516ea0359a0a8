"""A session's log, read forwards and whole: the drill's own witness of what happened."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import zstandard

from dsh_restart_task.identity import PRODUCER_KIND

Event = dict[str, Any]


@dataclass(frozen=True)
class Transcript:
    #: The header, then every event of every complete frame.
    lines: list[Event]

    @classmethod
    def read(cls, path: Path) -> "Transcript":
        data = path.read_bytes()
        text = _inflate(data) if path.suffix == ".zstd" else data
        return cls([json.loads(line) for line in text.split(b"\n")[:-1]])

    def data(self, type: str) -> list[Event]:
        return [line["data"] for line in self.lines if line["type"] == type]

    @property
    def endings(self) -> list[str]:
        return [end["reason"]["kind"] for end in self.data("turn/end")]

    @property
    def prompts(self) -> list[str]:
        """What the human said."""
        return self._inputs("user")

    @property
    def ours(self) -> list[str]:
        """What the plugin said."""
        return self._inputs(PRODUCER_KIND)

    @property
    def answers(self) -> list[str]:
        texts = (_text(reply["message"]) for reply in self.data("assistant/message"))
        return [text for text in texts if text]

    def _inputs(self, kind: str) -> list[str]:
        return [_text(message) for message in self.data("user/message") if message["source"]["kind"] == kind]


def _inflate(data: bytes) -> bytes:
    frames = []
    decompressor = zstandard.ZstdDecompressor()
    while data:
        frame = decompressor.decompressobj()
        text = frame.decompress(data)
        if not frame.eof:
            break
        frames.append(text)
        data = frame.unused_data
    return b"".join(frames)


def _text(message: Event) -> str:
    return "".join(block["text"] for block in message["content"] if block["type"] == "text")
