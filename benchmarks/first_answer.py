"""Is the first answer right? Each trial asks once: from a cold start, or straight after a change on disk."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.cases import Case, Place, Workspace
from benchmarks.clients import Client, Ours, Peer, Reply
from benchmarks.table import header, row

_OTHER_SERVERS = {
    "rxjs": [["vtsls", "--stdio"]],
    "django": [["ty", "server"], ["basedpyright-langserver", "--stdio"], ["pyrefly", "lsp"]],
}


def _uses(case: Case, path: str, text: str, below: str = "") -> frozenset[Place]:
    """Where `text` names the symbol, outside import paths, when it follows `below` in a file."""
    lines = enumerate(text.split("\n"), below.count("\n") + 1)
    name = re.compile(rf"(?<![\w/]){case.symbol}\b")
    return frozenset(Place(path, number, use.start() + 1) for number, line in lines for use in name.finditer(line))


def _changes(case: Case, root: Path) -> Iterator[frozenset[Place]]:
    """Make seven changes, yielding after each the references that it leaves."""
    name, addition = case.edit["file"], case.edit["text"]
    original = (root / name).read_text()
    (root / name).write_text(original + addition)
    appended = case.references | _uses(case, name, addition, original)
    yield appended

    (root / name).write_text("\n" * 3 + original + addition)
    shifted = frozenset(place._replace(line=place.line + 3) if place.path == name else place for place in appended)
    yield shifted

    parent = root / case.new["parent"] if "parent" in case.new else None
    declarations = parent.read_text() if parent else ""
    created, renamed = (root / path for path in case.new["files"])
    steps: list[tuple[Callable[[], object], Path | None]] = [
        (lambda: created.write_text(case.new["text"]), created),
        (lambda: created.rename(renamed), renamed),
        (renamed.unlink, None),
    ]
    for step, path in steps:
        step()
        if parent:  # Rust reads a file only if another declares it
            parent.write_text(declarations + (f"mod {path.stem};\n" if path else ""))
        yield shifted | (_uses(case, path.relative_to(root).as_posix(), case.new["text"]) if path else frozenset())

    (root / name).write_text(original)
    yield case.references

    queried = (root / case.use.path).read_text()
    (root / case.use.path).write_text(queried + addition)
    yield case.references | _uses(case, case.use.path, addition, queried)


def _verdict(reply: Reply, expected: frozenset[Place]) -> str:
    if reply.error or reply.warned:
        return "flagged"
    return "right" if reply.is_exactly(expected) else "flagged" if reply.possible else "silently wrong"


def _trials(case: Case, start: Callable[[Workspace], Client]) -> Iterator[str]:
    with case.copy() as workspace, start(workspace) as client:
        yield _verdict(client.ask("goToDefinition", case.use), frozenset([case.definition]))
    with case.copy() as workspace, start(workspace) as client:
        yield _verdict(client.ask("findReferences", case.use), case.references)
        if isinstance(client, Peer):
            client.ask_until_complete(case)  # so that the other trials test freshness alone
        for expected in _changes(case, workspace.root):
            yield _verdict(client.ask("findReferences", case.use), expected)


def _score(verdicts: Counter[str]) -> str:
    others = ", ".join(f"{count} {verdict}" for verdict, count in sorted(verdicts.items()) if verdict != "right")
    return f"{verdicts['right']} of {verdicts.total()}" + (f" ({others})" if others else "")


def _scores(runs: int, *contestants: tuple[Case, Callable[[Workspace], Client]]) -> list[Counter[str]]:
    return [Counter(verdict for _ in range(runs) for verdict in _trials(*each)) for each in contestants]


def run(cases: list[Case], runs: int) -> None:
    header("Project", "Server", "dsh-lsp", "with `keepOpen` 8", "Peer")
    totals = [Counter[str]() for _ in range(3)]
    for case in (case for case in cases if case.caller):
        scores = _scores(runs, (case, Ours), (case.with_server(keepOpen=8), Ours), (case, Peer))
        row(case.name, case.server["command"], *map(_score, scores))
        totals = [total + score for total, score in zip(totals, scores, strict=True)]
    row("**all**", "", *(f"**{_score(total)}**" for total in totals))


def run_more(cases: list[Case], runs: int) -> None:
    """The other servers. The generic profile is run once and with no possible uses, to show the server as it comes."""
    header("Project", "Server", "dsh-lsp", "The generic profile alone")
    others = [
        case.with_server(command=name, args=words)
        for case in cases
        for name, *words in _OTHER_SERVERS.get(case.name, ())
    ]
    for case in (*(case for case in cases if not case.caller), *others):
        bare = case.with_server(profile="generic")._replace(tool={"possibleUses": False})
        row(case.name, case.server["command"], *map(_score, _scores(runs, (case, Ours)) + _scores(1, (bare, Ours))))
