"""Which shell commands are taken to write no source."""

import pytest

from dsh_lsp.agents.shell import seldom_writes


@pytest.mark.parametrize(
    "command",
    [
        "git log -3 | cat; sleep 1",
        "cd app && .venv/bin/python -m pytest -q -k 'a or b' 2>&1 | tail -20",
        "timeout 60 uv run mypy src\ngrep -rn 'a > b; rm c' .",
        "(cd web && npm run test) >/dev/null",
        "go vet ./... && cargo test",
    ],
)
def test_one_that_reads_tests_or_checks(command):
    assert seldom_writes(command)


@pytest.mark.parametrize(
    "command",
    [
        "",
        "sed -i s/a/b/ test",
        "cat >a.py <<EOF\nls\nEOF",
        "echo 1 >> a.py",
        "ls | tee a.py",
        "pytest\nruff format .",
        "ls # it's\nrm a.py",
        "ls $(python make.py)",
        'echo "$(python make.py)"',
        "ls `rm a.py`",
        "python -c 'import make' test",
        "python make.py test",
        "npm run generate",
        "git checkout log",
        "git",
        "make",
        "sleep 9 & rm a.py",
    ],
)
def test_any_other(command):
    assert not seldom_writes(command)
