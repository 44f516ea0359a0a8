"""`demo`, which alone needs the `drill` extra."""

from importlib.util import find_spec

from dsh_restart_task.cli.terminal import Problem


def run(*, headless: bool, port: int, no_open: bool, as_json: bool) -> bool:
    if as_json and not headless:
        raise Problem("--json needs --headless.")
    if find_spec("deepseek_harness") is None:
        raise Problem(
            "The demo brings its own DSH, which is not installed. In a checkout, "
            "run scripts/demo, or install this package with its extra: pip install '.[drill]'"
        )
    from dsh_restart_task.cli.demo import comparison, page

    if headless:
        return comparison.compare(as_json=as_json)
    page.serve(port, open_browser=not no_open)
    return True
