"""Is the first answer of each further operation right, from a cold start and straight after a change?

The right answer is that of a process that has settled on the same files, and must hold what is known of the case.
"""

import asyncio
import shutil
from collections import Counter
from typing import Any

from benchmarks.cases import Case, Workspace
from benchmarks.table import header, row
from dsh_lsp import Lsp, mount

_BREAKAGE = "\n)("


def _calls(case: Case) -> dict[str, dict[str, Any]]:
    at = {"file_path": case.use.path, "line": case.use.line}
    return {
        "by name": {"operation": "findReferences", "file_path": case.definition.path, "symbol": case.symbol},
        "documentSymbol": {"file_path": case.definition.path},
        "workspaceSymbol": {"symbol": case.symbol},
        "incomingCalls": {"file_path": case.use.path, "symbol": case.caller},
        "outgoingCalls": {"file_path": case.use.path, "symbol": case.caller},
        "goToTypeDefinition": at | {"symbol": case.value},
        "diagnostics": {"file_path": case.edit["file"]},
    }


async def _ask(lsp: Lsp, name: str, arguments: dict[str, Any]) -> str:
    return (await lsp.tools[0].call({"operation": name} | arguments)).text


async def _settled(case: Case, workspace: Workspace) -> dict[str, str]:
    async with mount(workspace.root, config=workspace.config) as lsp:
        for _ in range(2):
            answers = {name: await _ask(lsp, name, arguments) for name, arguments in _calls(case).items()}
    for name, text in answers.items():
        if text.startswith("LSP_") or "call again" in text:
            raise RuntimeError(f"{case.name} has no settled answer for {name}: {text[:500]}")
    return answers


async def _trials(case: Case) -> Counter[str]:
    right: Counter[str] = Counter()
    calls = _calls(case)
    with case.copy() as workspace:
        cold = {}
        for name, arguments in calls.items():
            async with mount(workspace.root, config=workspace.config) as lsp:
                cold[name] = await _ask(lsp, name, arguments)
            shutil.rmtree(workspace.root / ".cache", ignore_errors=True)  # clangd's index
        before = await _settled(case, workspace)
        right.update(name for name in calls if cold[name] == before[name])
        paths = {workspace.root / place.path for place in case.references if place.path != case.use.path}
        texts = {path: path.read_text() for path in paths | {workspace.root / case.edit["file"]}}
        fresh = {}
        async with mount(workspace.root, config=workspace.config) as lsp:
            for name, arguments in calls.items():
                for changed in (False, True):  # each is asked on the old text, and then first of all on the new
                    for path, text in texts.items():
                        broken = changed and path == workspace.root / case.edit["file"]
                        path.write_text("\n\n" * changed + text + _BREAKAGE * broken)
                    fresh[name] = await _ask(lsp, name, arguments)
        after = await _settled(case, workspace)
        if ": error: " not in after["diagnostics"] or any(
            ":".join(map(str, case.definition)) not in before[name] for name in list(calls)[:3]
        ):
            raise RuntimeError(f"the settled answers for {case.name} lack what is known of it")
        right.update(name for name in calls if fresh[name] == after[name])
    return right


def run(cases: list[Case], runs: int) -> None:
    cases = [case for case in cases if case.caller]
    header("Project", *_calls(cases[0]))
    for case in cases:
        right = sum((asyncio.run(_trials(case)) for _ in range(runs)), Counter[str]())
        row(case.name, *(f"{right[name]} of {2 * runs}" for name in _calls(case)))
