"""Everything that the browser half takes from the Python tables."""

from typing import Any

from dsh_restart_task import identity
from dsh_restart_task.assets import page_words, report_words
from dsh_restart_task.assets.contract import endings
from dsh_restart_task.policy.breaks import Break
from dsh_restart_task.protocol.wire import encode
from dsh_restart_task.settings import GROUPS, TABLE, Row

IDENTITY = ("ENTRY_ID", "PACKAGE", "BUNDLE_KEY", "PRODUCER_KIND", "COMMAND", "PROJECTION_KEY", "ROUTE")


def page_constants() -> dict[str, Any]:
    constants = {
        **{name: getattr(identity, name) for name in IDENTITY},
        "BROKEN_ENDINGS": endings(*Break),
        # Whoever pressed Stop needs no telling.
        "EXPLAINED_ENDINGS": endings(*(broken for broken in Break if broken is not Break.STOPPED)),
        "GROUPS": GROUPS,
        "FIELDS": [_field(row) for row in TABLE.values()],
        **{
            name: value for table in (page_words, report_words) for name, value in vars(table).items() if name.isupper()
        },
    }
    return {name: encode(value) for name, value in constants.items()}


def _field(row: Row) -> dict[str, object]:
    return {"name": row.name, "default": row.default, **vars(row.about), "expected": row.about.kind.expected()}
