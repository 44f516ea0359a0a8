"""The note that ends a logged failure's message where the response said more than DSH keeps.

DSH's log is all that later tiers and a restarted DSH have. It takes no new field on a failure, and nothing of the
raw response may be stored, so what was found is written there in the plugin's own words.
"""

import re
from dataclasses import dataclass

from dsh_restart_task.identity import ENTRY_ID

_NOTE = re.compile(
    rf" \[{ENTRY_ID}: (?P<rule>[a-z' ]+)(?:, lifts in (?P<wait>\d{{1,7}}(?:\.\d+)?) s)?"
    r"(?:, mentions (?P<phrases>.+))?\]$"
)


@dataclass(frozen=True)
class Note:
    #: The name of a rule. Logs outlive releases, and one that is unknown leaves the message to speak for itself.
    rule: str
    wait_s: float | None = None
    #: Those of the user's own phrases that the response held.
    phrases: str = ""

    def __str__(self) -> str:
        wait = f", lifts in {self.wait_s:.3f}".rstrip("0").rstrip(".") + " s" if self.wait_s else ""
        return f" [{ENTRY_ID}: {self.rule}{wait}{self.phrases and f', mentions {self.phrases}'}]"


def split_note(message: str) -> tuple[str, Note | None]:
    """The message as the adapter gave it, and its note."""
    found = _NOTE.match(message, max(0, message.rfind(f" [{ENTRY_ID}: ")))
    if found is None:
        return message, None
    return message[: found.start()], Note(found["rule"], float(found["wait"] or 0) or None, found["phrases"] or "")
