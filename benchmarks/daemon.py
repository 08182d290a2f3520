"""A warm command through the daemon, beside a command of its own, the same call over MCP, and a bare Python."""

import subprocess
import sys

from benchmarks.cases import Case
from benchmarks.clients import PROGRAM, Ours
from benchmarks.footprint import in_turns
from benchmarks.table import header, milliseconds, row


def run() -> None:
    django = Case.load("django")
    with django.copy() as workspace, Ours(workspace) as client:
        common = [PROGRAM, "--config", str(workspace.config), "--workspace", str(workspace.root)]
        command = [*common, "references", ":".join(map(str, django.use))]
        try:
            if subprocess.check_output([*command, "--daemon"]) != subprocess.check_output(command):
                raise RuntimeError("the daemon's answer differs")
            client.ask_until_complete(django)
            [alone] = in_turns(3, lambda: subprocess.check_output(command))
            warm, mcp, bare = in_turns(
                40,
                lambda: subprocess.check_output([*command, "--daemon"]),
                lambda: client.ask("findReferences", django.use),
                lambda: subprocess.check_output([sys.executable, "-c", "pass"]),
            )
        finally:
            subprocess.check_output([*common, "daemon", "stop"])
    header("`--daemon`", "Without it", "Ratio", "Over MCP", "`python -c pass`", "More than those two")
    row(
        milliseconds(warm),
        milliseconds(alone),
        f"{warm / alone:.3f}x",
        *map(milliseconds, (mcp, bare, warm - mcp - bare)),
    )
