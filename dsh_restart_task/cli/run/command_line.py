"""DSH's own command line, read as DSH reads it, as far as is needed to start DSH again."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dsh_restart_task.cli.profile import Profile
from dsh_restart_task.storage.home import DshHome

#: With these DSH prints something and exits, or replaces the profile.
ONE_OFF = ("-h", "--help", "-V", "--version", "--dump-", "--from-default-profile")


@dataclass(frozen=True)
class Invocation:
    profile: Profile
    #: What DSH hands on to the profile's app.
    app_arguments: tuple[str, ...] = ()

    @classmethod
    def parse(cls, arguments: Sequence[str]) -> "Invocation | None":
        """Nothing unless the arguments start one profile."""
        rest = deque(arguments)
        if rest and not rest[0].startswith("-") and rest[0] != "plugin":
            rest.appendleft("--profile")
        given: dict[str, list[str]] = {"--profile": [], "--patch": []}
        while rest and (name := rest[0].partition("=")[0]) in given:
            given[name].append(_take_value(rest))
        if len(given["--profile"]) != 1 or "" in given["--patch"] or (rest and rest[0].startswith(ONE_OFF)):
            return None
        if rest and rest[0] == "--":
            rest.popleft()
        overlays = tuple(Path(patch).absolute() for patch in given["--patch"])
        return cls(Profile(DshHome.find(), given["--profile"][0], overlays), tuple(rest))


@dataclass(frozen=True)
class ScriptArguments:
    #: Nothing, or `-`, where it comes on standard input.
    task: str | None
    session_id: str | None
    as_json: bool

    @classmethod
    def parse(cls, arguments: Sequence[str]) -> "ScriptArguments | None":
        """Nothing for what DSH would refuse, or for an option that may or may not take the next word."""
        words: list[str] = []
        rest, session_id, as_json = deque(arguments), None, False
        while rest:
            if rest[0].partition("=")[0] == "--session-id":
                session_id = _take_value(rest)
            elif (word := rest.popleft()) == "--json":
                as_json = True
            elif word == "--":
                words += rest
                break
            elif word.startswith("-") and word != "-":
                return None
            else:
                words.append(word)
        if (len(words) > 1 and "-" in words) or (session_id is not None and not session_id.strip()):
            return None
        return cls(" ".join(words) if words else None, session_id, as_json)


def _take_value(rest: deque[str]) -> str:
    """Of `--name value` or `--name=value`."""
    _, equals, value = rest.popleft().partition("=")
    return value if equals or not rest else rest.popleft()
