"""Everything that the browser half takes from the Python tables."""

from typing import Any

from dsh_restart_task import identity
from dsh_restart_task.contract import endings
from dsh_restart_task.page import words
from dsh_restart_task.policy.breaks import Break
from dsh_restart_task.records import Outcome
from dsh_restart_task.settings import GROUPS, TABLE, Row
from dsh_restart_task.wire import encode

IDENTITY = ("ENTRY_ID", "PACKAGE", "BUNDLE_KEY", "PRODUCER_KIND", "COMMAND", "PROJECTION_KEY", "ROUTE")
#: The totals that the card shows even at zero.
HEADLINE_OUTCOMES = (Outcome.RECOVERED, Outcome.EXTENDED, Outcome.CONTINUED, Outcome.RESUMED, Outcome.GAVE_UP)


def page_constants() -> dict[str, Any]:
    constants = {
        **{name: getattr(identity, name) for name in IDENTITY},
        "BROKEN_ENDINGS": endings(*Break),
        # Whoever pressed Stop needs no telling.
        "EXPLAINED_ENDINGS": endings(*(broken for broken in Break if broken is not Break.STOPPED)),
        "GROUPS": GROUPS,
        "FIELDS": [_field(row) for row in TABLE.values()],
        "HEADLINE_OUTCOMES": HEADLINE_OUTCOMES,
        "OUTCOMES": {outcome.value: words.OUTCOMES[outcome] for outcome in Outcome},
        **{name: getattr(words, name) for name in ("COMPOSER", "SUMMARY", "CARD", "HEALTH")},
    }
    return {name: encode(value) for name, value in constants.items()}


def _field(row: Row) -> dict[str, object]:
    return {"name": row.name, "default": row.default, **vars(row.about), "expected": row.about.kind.expected()}
