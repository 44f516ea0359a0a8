"""Output. Providers, logs and files supply much of it, so none of it is ever taken for markup or control codes."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import TypeVar

from rich import box
from rich.console import Console
from rich.progress import track
from rich.table import Table
from rich.text import Text

from dsh_restart_task.identity import PACKAGE
from dsh_restart_task.protocol.wire import encode

T = TypeVar("T")
#: A text, or a text and its style.
Cell = str | tuple[str, str]

#: Control codes other than the line feed, lone surrogates, and the marks that reverse the direction of text.
UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
#: Into a pipe, nothing is wrapped.
PIPE_WIDTH = 1000
#: A column this wide keeps a session's id on one line, to be copied.
SESSION_ID_WIDTH = 44


class Problem(Exception):
    """Ends the command. Its message names the cure."""


@contextmanager
def explaining_files() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Problem(f"{error}. Quit DSH, check that you may write to its home, and try again.") from error


def printable(text: str) -> str:
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def say(text: str = "") -> None:
    print(printable(text), flush=True)


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr)


def tell(text: str) -> None:
    """For where DSH writes to the same terminal."""
    with suppress(OSError):  # The terminal may have closed hours ago.
        warn(f"{PACKAGE}: {text}")


def print_json(value: object) -> None:
    say(json.dumps(encode(value), indent=2))


def print_table(rows: Iterable[Sequence[Cell]], headings: Sequence[str] = (), first_width: int | None = None) -> None:
    rows = list(rows)
    table = Table(
        box=box.SIMPLE_HEAD if headings else None, show_header=bool(headings), show_edge=False, pad_edge=False
    )
    for heading in headings or [""] * len(rows[0]):
        table.add_column(heading, overflow="fold")
    for row in rows:
        cells = ((cell, "") if isinstance(cell, str) else cell for cell in row)
        table.add_row(*(Text(printable(text), style) for text, style in cells))
    console = Console()
    if console.is_terminal:
        table.columns[0].width = first_width
    else:
        console.width = PIPE_WIDTH
    with console.capture() as drawn:
        console.print(table)
    print("\n".join(line.rstrip() for line in drawn.get().splitlines()), flush=True)


def with_progress(items: Iterable[T], label: str, total: int) -> Iterable[T]:
    console = Console(stderr=True)
    return track(items, label, total, console=console, transient=True) if console.is_terminal else items


def local_time(at: float) -> str:
    try:
        return datetime.fromtimestamp(at).strftime("%Y-%m-%d %H:%M:%S")
    except (OverflowError, OSError, ValueError):  # A log or a provider can state any time at all.
        return "an impossible time"


def duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= (2 * size if unit == "days" else size):
            return f"{round(seconds / size, 1):g} {unit}"
    return f"{round(seconds, 2):g} s"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
