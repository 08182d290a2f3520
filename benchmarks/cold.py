"""The time from the first call to the first complete answer. The peer is asked again and again until it has one."""

import time
from collections.abc import Callable
from statistics import geometric_mean, median

from benchmarks.cases import Case, Workspace
from benchmarks.clients import Client, Ours, Peer
from benchmarks.table import header, row, times


def _seconds(case: Case, start: Callable[[Workspace], Client]) -> float:
    with case.copy() as workspace, start(workspace) as client:
        started = time.perf_counter()
        client.ask_until_complete(case)
        return time.perf_counter() - started


def run(cases: list[Case], runs: int) -> None:
    header("Project", "dsh-lsp", "Peer", "Ratio")
    ratios = []
    for case in (case for case in cases if case.caller):
        ours, peer = map(median, zip(*((_seconds(case, Ours), _seconds(case, Peer)) for _ in range(runs)), strict=True))
        ratios.append(ours / peer)
        row(case.name, f"{ours:.2f} s", f"{peer:.2f} s", times(ours / peer))
    row("**geometric mean**", "", "", f"**{times(geometric_mean(ratios))}**")
