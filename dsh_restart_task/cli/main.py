"""Every subcommand's arguments and help. Each imports its work when it runs, so that `--help` is instant."""

import io
import sys

import click

from dsh_restart_task.identity import PACKAGE, VERSION


def _profile_name(_context: click.Context, _parameter: click.Parameter, name: str) -> str:
    if name in ("", ".", "..") or "/" in name or "\\" in name:
        raise click.BadParameter("give a profile's name, such as web or headless, and not a path.")
    return name


profile_option = click.option(
    "--profile", default="web", show_default=True, metavar="NAME", callback=_profile_name, help="The DSH profile."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name=PACKAGE)
def main() -> None:
    """Install and inspect the DeepSeek Harness (DSH) plugin that finishes the work a failure interrupted.

    DSH's home is $DSH_HOME, or else ~/.dsh.
    """
    # A pipe on Windows has a legacy code page, which cannot hold every path or message.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


@main.command()
@profile_option
def install(profile: str) -> None:
    """Add the plugin to a DSH profile, or upgrade it.

    The plugin will run on this Python, so nothing is downloaded when DSH starts. Needs dsh and pnpm on PATH.
    """
    from dsh_restart_task.cli.install import install

    install(profile)


@main.command()
@profile_option
@click.option("--keep-data", is_flag=True, help="Keep the saved settings and the journal.")
def uninstall(profile: str, keep_data: bool) -> None:
    """Remove the plugin and its settings from a DSH profile.

    With the last profile, the journal and the plugin's other files go too. Sessions are never touched.
    """
    from dsh_restart_task.cli.install import uninstall

    uninstall(profile, keep_data=keep_data)


@main.command()
@profile_option
@json_option
def doctor(profile: str, as_json: bool) -> None:
    """Check the installation, and name the cure for each problem.

    Looks at DSH's version, pnpm, the plugin, its Python and worker, its settings, and other recovery plugins.
    Exits with 0 only when all is well.
    """
    from dsh_restart_task.cli.doctor import doctor

    sys.exit(0 if doctor(profile, as_json=as_json) else 1)


@main.command()
@profile_option
@json_option
def scan(profile: str, as_json: bool) -> None:
    """List broken sessions, and what the next start does with each.

    It judges by the profile's settings, and writes nothing.
    """
    from dsh_restart_task.cli.scan import scan

    scan(profile, as_json=as_json)


@main.command()
@click.option("-n", "--limit", type=click.IntRange(1, 1_000_000), default=20, metavar="N", help="Entries (default 20).")
@click.option("--session", metavar="ID", help="Only this session's entries.")
@json_option
def log(limit: int, session: str | None, as_json: bool) -> None:
    """Show what was recovered, waited for or given up, and why."""
    from dsh_restart_task.cli.log import log

    log(limit, session, as_json=as_json)


@main.command()
@click.argument("text", nargs=-1)
@click.option("--status", type=click.IntRange(100, 599), metavar="N", help="The HTTP status.")
@click.option("--code", metavar="CODE", help="DSH's code for the error, such as RATE_LIMIT.")
@click.option("--retry-after", type=click.IntRange(0, 10**9), metavar="SECONDS", help="The Retry-After header.")
@profile_option
@json_option
def explain(
    text: tuple[str, ...], status: int | None, code: str | None, retry_after: int | None, profile: str, as_json: bool
) -> None:
    """Say how an error is judged, and what is done about it.

    TEXT is the error as DSH or the provider gave it, or - to read it from standard input. The profile's
    settings and the installed extensions apply.

    \b
    Examples:
      dsh-restart-task explain --status 429 "Try again in 20 minutes"
      dsh-restart-task explain "dsh: QUOTA: Insufficient Balance"
    """
    from dsh_restart_task.cli.explain import explain
    from dsh_restart_task.cli.pasted import failure_from

    message = sys.stdin.buffer.read().decode("utf-8-sig", "replace") if text == ("-",) else " ".join(text)
    if not (message.strip() or status or code):
        raise click.UsageError("Give the error's text, --status or --code.")
    explain(failure_from(message, status=status, code=code, retry_after_s=retry_after), profile, as_json=as_json)


@main.command()
@click.option("--headless", is_flag=True, help="Run each failure with and without the plugin, compare, and exit.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="The page's port (default: any).")
@click.option("--no-open", is_flag=True, help="Print the page's address without opening a browser.")
@click.option("--json", "as_json", is_flag=True, help="With --headless: print JSON.")
def demo(headless: bool, port: int, no_open: bool, as_json: bool) -> None:
    """Try the plugin on a provider that fails on cue.

    Starts the real DSH in a throwaway home. It needs no API key, and leaves your own DSH alone.
    """
    if as_json and not headless:
        raise click.UsageError("--json needs --headless.")
    try:
        from dsh_restart_task.cli import demo
    except ModuleNotFoundError as error:
        raise click.ClickException(
            f"The demo brings its own DSH, and {error.name} is not installed. "
            "Run scripts/demo in a checkout, or install this package with its extra: pip install '.[drill]'"
        ) from error

    if headless:
        sys.exit(0 if demo.compare(as_json=as_json) else 1)
    demo.serve(port, open_browser=not no_open)
