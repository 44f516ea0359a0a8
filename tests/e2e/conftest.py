"""Fixtures for tests on the real DSH. Only the provider is scripted."""

from contextlib import contextmanager
from pathlib import Path

import pytest

from dsh_restart_task.drill.home import Home
from dsh_restart_task.drill.provider import Provider
from dsh_restart_task.drill.removal import assert_logs_outlive_plugin
from dsh_restart_task.drill.web import Chat, Web
from dsh_restart_task.identity import ENTRY_ID
from tests.e2e.checks import ready, saved


@pytest.fixture(scope="session")
def provider():
    with Provider() as provider:
        yield provider


@pytest.fixture
def home(provider, tmp_path):
    return Home(tmp_path, provider.url)


@pytest.fixture
def checked_home(home, provider):
    """A home whose logs must all open and continue without the plugin once the test is over."""
    yield home
    assert_logs_outlive_plugin(home, provider)


@pytest.fixture(scope="module")
def launch(provider, tmp_path_factory):
    """Starts a DSH that the whole module shares. Afterwards its logs must outlive the plugin."""

    @contextmanager
    def launched(**options):
        home = Home(tmp_path_factory.mktemp("dsh"), provider.url, **options)
        with Web(home) as web:
            yield ready(web)
        assert_logs_outlive_plugin(home, provider)

    return launched


@pytest.fixture
def web(shared_web, request):
    """The module's `shared_web`, with no wait left over and only the settings that the test is marked with."""
    wanted = {name: value for mark in request.node.iter_markers("settings") for name, value in mark.kwargs.items()}
    # DSH takes half a second over each write, so there is at most one.
    if (current := saved(shared_web)) != wanted:
        unset = [{"op": "unset", "path": [name]} for name in current.keys() - wanted.keys()]
        changed = [{"op": "set", "path": [name], "value": value} for name, value in wanted.items()]
        shared_web.call("settings/mutate", ns=ENTRY_ID, ops=unset + changed)
    yield shared_web
    for wait in shared_web.route("state")["waits"]:
        Chat(shared_web, wait["sessionId"]).stop()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a DSH stay on one worker."""
    for item in items:
        if "shared_web" in item.fixturenames and item.path.parent == Path(__file__).parent:
            variant = item.callspec.params.get("shared_web", "") if hasattr(item, "callspec") else ""
            item.add_marker(pytest.mark.xdist_group(f"{item.path.stem}-{variant}"))
