"""The entry point. A subcommand's module is imported only when it runs, so that `--help` is instant."""

import importlib
import io
import sys
from collections.abc import Sequence

from dsh_restart_task.cli.arguments import build_parser, parse_arguments

#: As a shell reports a program that Ctrl+C has ended.
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Call `run` in the module that is named after the subcommand. It returns its success, or an exit status."""
    options = parse_arguments(sys.argv[1:] if argv is None else argv)
    subcommand = options.pop("subcommand")
    if subcommand is None:
        build_parser().print_help()
        return 0
    # A pipe on Windows has a legacy code page, which cannot hold every path or message.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")

    from dsh_restart_task.cli.terminal import Problem, warn

    try:
        result: bool | int = importlib.import_module(f"dsh_restart_task.cli.{subcommand}").run(**options)
        return int(not result) if isinstance(result, bool) else result
    except Problem as problem:
        warn(f"Error: {problem}")
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # `| head` has had enough.
        return 0
