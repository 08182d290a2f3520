"""The time of a query on a loaded server, beside the peer's. The two take turns, and no position is asked twice."""

import re
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean, median

from benchmarks.cases import Case, Place
from benchmarks.clients import Client, Ours, Peer
from benchmarks.table import header, milliseconds, row, times

_OPERATIONS = ("goToDefinition", "hover", "findReferences")
_CALL = re.compile(r"\b[A-Za-z_]\w{5,}(?=\()")
_CALLS_A_FILE = 10
# Work that a server does after its first complete answer would be billed to whichever client asks next.
_SETTLING_SECONDS = 3


def _calls(root: Path, name: str) -> list[Place]:
    """The first calls of different functions in a file."""
    places: dict[str, Place] = {}
    for number, line in enumerate((root / name).read_text().split("\n"), 1):
        for call in () if re.match(r"\s*[*/#]", line) else _CALL.finditer(line):
            places.setdefault(call[0], Place(name, number, call.start() + 1))
    return list(places.values())[:_CALLS_A_FILE]


def _timings(case: Case, keep_open: int) -> Iterator[tuple[str, float, float]]:
    """For each query, its operation, our seconds and the peer's."""
    with (
        (case.with_server(keepOpen=keep_open) if keep_open else case).copy() as our_copy,
        case.copy() as their_copy,
        Ours(our_copy) as ours,
        Peer(their_copy) as peer,
    ):
        order: list[Client] = [ours, peer]
        for client in order:
            client.ask_until_complete(case)
        time.sleep(_SETTLING_SECONDS)
        places = _calls(ours.root, case.use.path) + _calls(ours.root, case.edit["file"])
        for operation in _OPERATIONS:
            for place in places:
                order.reverse()
                seconds, replies = {}, {}
                for client in order:
                    started = time.perf_counter()
                    replies[client] = client.ask(operation, place)
                    seconds[client] = time.perf_counter() - started
                if replies[ours].error or replies[peer].found_something > replies[ours].found_something:
                    raise RuntimeError(f"{operation} at {place} was quick, but no answer: {replies[ours]}")
                yield operation, seconds[ours], seconds[peer]


def run(cases: list[Case], runs: int) -> None:
    header("Project", "Operation", "dsh-lsp", "Peer", "Ratio", "with `keepOpen` 8", "Peer", "Ratio")
    ratios: defaultdict[int, list[float]] = defaultdict(list)
    for case in (case for case in cases if case.caller):
        cells: defaultdict[str, list[str]] = defaultdict(list)
        for keep_open in (0, 8):
            timings = [timing for _ in range(runs) for timing in _timings(case, keep_open)]
            for operation in _OPERATIONS:
                ours, peer = map(median, zip(*(pair for name, *pair in timings if name == operation), strict=True))
                ratios[keep_open].append(ours / peer)
                cells[operation] += milliseconds(ours), milliseconds(peer), times(ours / peer)
        for operation in _OPERATIONS:
            row(case.name, operation, *cells[operation])
    default, kept = (f"**{times(geometric_mean(values))}**" for values in ratios.values())
    row("**geometric mean**", "", "", "", default, "", "", kept)
