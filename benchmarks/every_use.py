"""Is every true use in the answer? The uses in uses/*.json come from compilers and traced runs, not from a server."""

import json
import re
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from benchmarks.cases import Place, described_copy
from benchmarks.clients import Ours
from benchmarks.table import header, row

USES = Path(__file__).with_name("uses")
_COLUMNS = ("True uses", "Linked", "Possible", "Missed", "Extra lines", "Extra lines of `grep -w`", "Seconds")


def _lines(places: Iterable[Place]) -> set[str]:
    return {f"{place.path}:{place.line}" for place in places}


def _grep(root: Path, extensions: Collection[str], names: set[str]) -> dict[str, set[str]]:
    lines = defaultdict(set)
    for path in (path for path in root.rglob("*") if path.suffix in extensions and path.is_file()):
        for number, line in enumerate(path.read_text(errors="replace").split("\n"), 1):
            for name in names.intersection(re.findall(r"\w+", line)):
                lines[name].add(f"{path.relative_to(root)}:{number}")
    return lines


def _measure(case: dict[str, Any], operation: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    extensions = [*case["server"]["extensionToLanguage"], *case.get("also", ())]
    with described_copy(case) as workspace, Ours(workspace) as client:
        grep = _grep(workspace.root, extensions, {each["name"] for each in case["symbols"]})
        started = time.monotonic()
        for symbol in case["symbols"]:
            reply = client.ask(operation, Place.parse(symbol["at"]))
            true, linked = set(symbol["uses"]), _lines(reply.places)
            possible, grepped = _lines(reply.possible) - linked, grep[symbol["name"]] - linked
            groups = (true, true & linked, true & possible, true - linked - possible, possible - true, grepped - true)
            counts.update(dict(zip(_COLUMNS, map(len, groups), strict=False)))
        counts["Seconds"] = round(time.monotonic() - started)
    return counts


def run() -> None:
    header("Project", *_COLUMNS)
    total: Counter[str] = Counter()
    for path in sorted(USES.glob("*.json")):
        counts = _measure(json.loads(path.read_text()), "findReferences")
        row(path.stem, *(f"{counts[column]:,}" for column in _COLUMNS))
        total.update(counts)
    row("**all**", *(f"**{total[column]:,}**" for column in _COLUMNS))
    calls = _measure(json.loads((USES / "django.json").read_text()), "incomingCalls")
    row("django, by `callers`", *(f"{calls[column]:,}" for column in _COLUMNS))
