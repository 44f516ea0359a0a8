"""Each module shares one DSH and one loaded page, because starting those is most of a test's time."""

from contextlib import ExitStack

import pytest

from dsh_restart_task.drill.home import Home
from dsh_restart_task.drill.provider import Provider
from dsh_restart_task.drill.tab import Tab, chromium, new_context
from dsh_restart_task.drill.web import Web
from dsh_restart_task.identity import ENTRY_ID
from tests.e2e.checks import ready, saved
from tests.page.scenes import answered


@pytest.fixture(scope="module")
def provider():
    with Provider() as provider:
        yield provider


@pytest.fixture(scope="module")
def browser():
    # Playwright occupies the thread's event loop, so it must not outlive the module.
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def web(provider, tmp_path_factory):
    with Web(Home(tmp_path_factory.mktemp("page"), provider.url)) as web:
        web.skip_welcome()
        yield ready(web)


@pytest.fixture(scope="module")
def shared_tab(browser, web, provider):
    with new_context(browser, permissions=["clipboard-read", "clipboard-write", "notifications"]) as context:
        yield Tab(context, web).load(answered(web, provider))


@pytest.fixture
def language():
    """A test that `in_both_languages` marks overrides this."""
    return "en"


@pytest.fixture
def tab(shared_tab, web, language):
    """The module's page, with the default settings. A test fails if the page logs an error."""
    shared_tab.speak(language)
    shared_tab.errors.clear()
    yield shared_tab
    shared_tab.page.unroute_all(behavior="ignoreErrors")
    shared_tab.resize(1280)
    if changed := saved(web):
        web.call("settings/mutate", ns=ENTRY_ID, ops=[{"op": "unset", "path": [name]} for name in changed])
    assert shared_tab.errors == []


@pytest.fixture
def home(provider, tmp_path):
    return Home(tmp_path, provider.url)


@pytest.fixture
def open_tab(browser):
    """Opens a page on a DSH that the test has started itself."""
    with ExitStack() as contexts:

        def open_tab(web):
            web.skip_welcome()
            return Tab(contexts.enter_context(new_context(browser)), web)

        yield open_tab
