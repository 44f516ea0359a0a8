"""Every subcommand's arguments and help."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Sequence
from typing import Any

from dsh_restart_task.identity import PACKAGE, VERSION


def parse_arguments(argv: Sequence[str]) -> dict[str, Any]:
    match argv:
        # argparse would take some of DSH's options for its own.
        case ["run", first, *rest] if first not in ("-h", "--help"):
            return {"subcommand": "run", "dsh_arguments": rest if first == "--" else [first, *rest]}
    return vars(build_parser().parse_args(argv))


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog=PACKAGE,
        description="Install, run and inspect the DeepSeek Harness (DSH) plugin that finishes the work a failure "
        "interrupted.",
        epilog="DSH's home is $DSH_HOME, or else ~/.dsh. Each command has a --help of its own.",
    )
    parser.add_argument("--version", action="version", version=f"{PACKAGE} {VERSION}")
    subcommands = parser.add_subparsers(title="commands", dest="subcommand", metavar="COMMAND")

    def add(name: str, summary: str, details: str, *, profile: str | None = "web", json: bool = True) -> ArgumentParser:
        command = subcommands.add_parser(name, help=summary, description=f"{summary} {details}")
        if profile:
            command.add_argument(
                "--profile",
                dest="profile_name",
                type=_profile_name,
                default=profile,
                metavar="NAME",
                help=f"the DSH profile (default: {profile})",
            )
        if json:
            command.add_argument("--json", dest="as_json", action="store_true", help="print JSON")
        return command

    def add_for_profiles(name: str, summary: str, details: str, all_means: str) -> ArgumentParser:
        command = add(name, summary, details, profile=None, json=False)
        which = command.add_mutually_exclusive_group()
        which.add_argument(
            "--profile",
            dest="profile_names",
            type=_profile_name,
            action="append",
            metavar="NAME",
            help="a DSH profile; may be repeated (default: web)",
        )
        which.add_argument("--all", dest="all_profiles", action="store_true", help=all_means)
        return command

    add_for_profiles(
        "install",
        "Add the plugin to DSH's profiles, or upgrade it.",
        "It will run on this Python, so nothing is downloaded when DSH starts. Needs dsh and pnpm on PATH.",
        "web, headless, sdk and every other profile of the home",
    )

    uninstall = add_for_profiles(
        "uninstall",
        "Remove the plugin and its settings from DSH's profiles.",
        "With the last profile, the journal and the plugin's other files go too. Sessions are never touched.",
        "every profile that has it",
    )
    uninstall.add_argument("--keep-data", action="store_true", help="keep the saved settings and the journal")

    doctor = add(
        "doctor",
        "Check the installation, and name the cure for each problem.",
        "Looks at DSH, the plugin, its Python and worker, its settings, spare models and notifications, and other "
        "recovery plugins. Exits with 0 only when all is well.",
    )
    doctor.add_argument("--notify", action="store_true", help="send a test notification to notifyUrl")

    run = add(
        "run",
        "Run DSH, and start it again if it dies.",
        "A headless task goes on in the same session, and prints what one unbroken run would.",
        profile=None,
        json=False,
    )
    run.epilog = f'Examples: {PACKAGE} run headless "Fix the tests", or {PACKAGE} run --profile web'
    run.add_argument("dsh_arguments", nargs="+", metavar="ARGUMENT", help="what you would give to dsh")

    resume = add(
        "resume",
        "Finish headless and SDK sessions that were killed or gave up.",
        "Prints each answer as dsh headless does. Without a choice, it lists this folder's sessions.",
        profile="headless",
    )
    which = resume.add_mutually_exclusive_group()
    which.add_argument("session_id", nargs="?", metavar="ID", help="this session, in its own folder")
    which.add_argument("--last", action="store_true", help="the latest in this folder that you did not stop")
    which.add_argument("--all", dest="every", action="store_true", help="all of those, oldest first")
    resume.add_argument(
        "--patch", dest="patches", action="append", default=[], metavar="FILE", help="an overlay to give to dsh"
    )

    add(
        "scan",
        "List broken sessions, and what the next start does with each.",
        "It judges by the profile's settings, and writes nothing.",
    )

    log = add(
        "log",
        "Show which tasks finished and which need you.",
        "Then the journal's entries, each with its reason.",
        profile=None,
    )
    log.add_argument("-n", "--limit", type=_between(1, 10**6), default=20, metavar="N", help="entries (default: 20)")
    log.add_argument("--session", dest="session_id", metavar="ID", help="only this session's entries")

    explain = add(
        "explain",
        "Say how an error is judged, and what is done about it.",
        "The profile's settings and the installed extensions apply.",
    )
    explain.epilog = f'Example: {PACKAGE} explain --status 429 "Try again in 20 minutes"'
    explain.add_argument("words", nargs="*", metavar="TEXT", help="the error, or - to read it from standard input")
    explain.add_argument("--status", type=_between(100, 599), metavar="N", help="the HTTP status")
    explain.add_argument("--code", help="DSH's code for the error, such as RATE_LIMIT")
    explain.add_argument("--retry-after", type=_between(0, 10**9), metavar="SECONDS", help="the Retry-After header")

    demo = add(
        "demo",
        "Try the plugin on a provider that fails on cue.",
        "Starts the real DSH in a throwaway home. It needs no API key, and leaves your own DSH alone.",
        profile=None,
    )
    demo.add_argument("--headless", action="store_true", help="run each failure with and without the plugin, and exit")
    demo.add_argument("--port", type=_between(0, 65535), default=0, metavar="N", help="the page's port (default: any)")
    demo.add_argument("--no-open", action="store_true", help="print the page's address without opening a browser")
    return parser


def _profile_name(name: str) -> str:
    if name in ("", ".", "..") or "/" in name or "\\" in name:
        raise ArgumentTypeError("give a profile's name, such as web or headless, and not a path")
    return name


def _between(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise ArgumentTypeError(f"give a whole number from {least} to {most}")
        return int(text)

    return number
