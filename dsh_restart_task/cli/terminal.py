"""Output. Providers, logs and files supply much of it, so none of it is ever taken for markup or control codes."""

import json
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TypeVar

import click
from rich import box
from rich.console import Console
from rich.progress import track
from rich.table import Table
from rich.text import Text

from dsh_restart_task.wire import encode

T = TypeVar("T")
#: A text, or a text and its style.
Cell = str | tuple[str, str]

#: Control codes other than the line feed, lone surrogates, and the marks that reverse the direction of text.
UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
#: Into a pipe, a row stays on one line for grep.
PIPE_WIDTH = 1000


class Problem(click.ClickException):
    """Ends the command. Its message names the cure."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


def printable(text: str) -> str:
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def say(text: str = "") -> None:
    click.echo(printable(text))


def warn(text: str) -> None:
    click.echo(printable(text), err=True)


def print_json(value: object) -> None:
    click.echo(json.dumps(encode(value), indent=2))


def print_table(rows: Iterable[Sequence[Cell]], headings: Sequence[str] = ()) -> None:
    rows = list(rows)
    table = Table(
        box=box.SIMPLE_HEAD if headings else None, show_header=bool(headings), show_edge=False, pad_edge=False
    )
    for heading in headings or [""] * len(rows[0]):
        table.add_column(heading, overflow="fold")
    for row in rows:
        cells = ((cell, "") if isinstance(cell, str) else cell for cell in row)
        table.add_row(*(Text(printable(text), style) for text, style in cells))
    console = Console(width=None if Console().is_terminal else PIPE_WIDTH)
    with console.capture() as drawn:
        console.print(table)
    click.echo("\n".join(line.rstrip() for line in drawn.get().splitlines()), color=True)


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
