"""A short run of the benchmark `what-broke`, on our own source and against the real checker."""

import shutil

import pytest

from benchmarks.cases import scratch_workspace
from benchmarks.shops import write_shop
from benchmarks.what_broke import measure
from tests.support import servers
from tests.support.project import CHECKOUT


@pytest.mark.parametrize("name", ["ty", "pyright"])
def test_no_broken_file_is_missed_and_no_old_error_is_shown(name):
    entry = servers.entry(name)
    with scratch_workspace(entry, maxLocations=5000, maxResultChars=10**6, timeoutMs=240_000) as workspace:
        source = CHECKOUT / "packages/dsh_lsp/src/dsh_lsp"
        shutil.copytree(source, workspace.root / "dsh_lsp", ignore=shutil.ignore_patterns("__pycache__"))
        tally = measure(workspace, entry, edits=7, seed=1)
    assert (tally.broken > 2, tally.missed, tally.old_shown, tally.unfinished) == (True, 0, 0, 0), tally


@pytest.mark.parametrize("framework", ["angular", "astro"])
def test_no_broken_template_is_missed(framework):
    entry = servers.entry(framework) | {"beside": servers.entry("typescript")}
    with scratch_workspace(entry, maxLocations=5000, maxResultChars=10**6, timeoutMs=240_000) as workspace:
        packages = servers.needs(CHECKOUT / ".tools/servers/templates/node_modules")
        write_shop(workspace.root, framework, pages=3, packages=packages)
        tally = measure(workspace, entry, edits=3, seed=1)
    assert (tally.broken > 1, tally.missed, tally.old_shown, tally.unfinished) == (True, 0, 0, 0), tally
