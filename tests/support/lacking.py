"""Why a test is not run on Windows."""

import pytest

SIGNALS = pytest.mark.not_on_windows("Windows has no signals")
FIFOS = pytest.mark.not_on_windows("Windows has no FIFOs")
TERMINALS = pytest.mark.not_on_windows("Windows has no pseudo-terminal files")
INOTIFY = pytest.mark.not_on_windows("Windows has no inotify")
FORK = pytest.mark.not_on_windows("Windows has no fork")
SYMLINKS = pytest.mark.not_on_windows("Wine makes no symlinks")
GIT = pytest.mark.not_on_windows("scripts/test-windows installs no git")
SERVERS = pytest.mark.not_on_windows("scripts/test-windows installs only ty and pyright")
HOOKS = pytest.mark.not_on_windows("Windows gets no hooks")
OWNERS = pytest.mark.not_on_windows("Windows has neither Unix's owners nor its modes")
