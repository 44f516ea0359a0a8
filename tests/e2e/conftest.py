"""Fixtures for tests on the real DSH. Only the provider is scripted."""

import pytest

from dsh_restart_task.drill.home import Home
from dsh_restart_task.drill.provider import Provider
from tests.e2e.checks import assert_logs_outlive_plugin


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
