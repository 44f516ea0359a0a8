"""Plays faults through `dsh headless`, with and without the plugin, and measures what happens."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from dsh_restart_task.drill.faults import Fault
from dsh_restart_task.drill.home import Home
from dsh_restart_task.drill.provider import Provider

#: The long runs mostly wait, so they overlap well even on two cores.
AT_ONCE = 4


@dataclass(frozen=True)
class Trial:
    fault: str
    plugin: bool
    #: DSH exited with 0 and printed the whole answer.
    finished: bool
    requests: int
    #: From the first request to the last, which leaves DSH's own start out.
    seconds: float


def run_trial(fault: Fault, root: Path, *, plugin: bool) -> Trial:
    with Provider() as provider:
        script = fault.stage(provider)
        run = Home(root, provider.url, plugin=plugin).headless(fault.prompt)
    if not script.requests:
        raise RuntimeError(f"DSH sent no request:\n{run.stderr}")
    finished = run.returncode == 0 and run.stdout.strip() == fault.answer
    return Trial(fault.name, plugin, finished, len(script.requests), script.requests[-1].at - script.requests[0].at)


def run_trials(faults: Iterable[Fault], root: Path) -> Iterator[Trial]:
    """Each fault without the plugin and with it, each time in a new home under `root`."""

    def run(fault: Fault, plugin: bool) -> Trial:
        return run_trial(fault, root / f"{fault.name}-{'with' if plugin else 'without'}", plugin=plugin)

    runs = [(fault, plugin) for fault in faults for plugin in (False, True)]
    with ThreadPoolExecutor(AT_ONCE) as pool:
        yield from pool.map(lambda pair: run(*pair), runs)
