"""What holds for every test: no user's configuration, seeded properties, and no skips in CI."""

import os
import tempfile

import pytest
from hypothesis import HealthCheck, settings

from dsh_lsp.internal.trust import trust_folder

pytest.register_assert_rewrite("tests.support", "dsh_lsp.testing")
pytest_plugins = ["tests.support.fixtures"]
# Windows has no Unix sockets, so there the daemon cannot even be imported.
collect_ignore = ["tests/commands/test_daemon.py", "tests/commands/test_hook.py"] if os.name == "nt" else []
collect_ignore += [] if os.environ.get("ONLY_LOOPBACK") else ["tests/agents"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """The folder of the user's lsp.json."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("OMDSH_HOME", str(folder))
    monkeypatch.delenv("DSH_HOME", raising=False)
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path_factory.mktemp("run")))
    monkeypatch.setenv("DSH_LSP_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
    # No repository above the tests' folders is theirs, and all below is trusted, unless a test takes that back.
    top = tmp_path_factory.getbasetemp().resolve()
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(top))
    monkeypatch.setattr(tempfile, "tempdir", str(top))
    trust_folder(top)
    return folder


def pytest_collection_modifyitems(config, items):
    """A test of what this system lacks is deselected, and its marker gives the reason."""
    marker = "not_on_windows" if os.name == "nt" else "only_on_windows"
    lacking = [item for item in items if item.get_closest_marker(marker)]
    for item in lacking:
        if not item.get_closest_marker(marker).args:
            raise pytest.UsageError(f"{item.nodeid}: {marker} takes a reason")
    config.hook.pytest_deselected(items=lacking)
    items[:] = [item for item in items if not item.get_closest_marker(marker)]


def _refuse_skip(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"nothing may be skipped in CI: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _refuse_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _refuse_skip((yield))
