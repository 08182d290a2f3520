"""Random changes to a small project, after each of which a warm session must answer as a new process does.

Starting a process for every step would take hours. So a model predicts the answers from the files, and a new process
is asked whenever the warm session departs from the model, and at every tenth step to check the model.
"""

import asyncio
import itertools
import os
import random
import re
import shutil
import subprocess
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.cases import TOOLS, Workspace, scratch_workspace
from benchmarks.churn_projects import SAMPLES, Sample, entry_of
from benchmarks.table import header, row
from dsh_lsp import Lsp, mount

_CHECKED_EVERY, _MOVING_EVERY = 10, 4
_NAME, _MARK = re.compile(r"\b[Mm]easure\b"), re.compile(r"\bmark\d+\b")


class Answers(NamedTuple):
    references: frozenset[str]
    definition: frozenset[str]
    marks: tuple[str, ...]


class Model:
    """Makes the changes, and reads from the files what the answers should be."""

    def __init__(self, root: Path, sample: Sample, dice: random.Random) -> None:
        self.root, self.sample, self.dice = root, sample, dice
        self._serials = itertools.count()
        self._extension = Path(sample.main).suffix
        self._folders = [root / sample.folder / name for name in ("a", "b")]
        name, text = sample.library
        self._templates = {**sample.files, f"one/{name}": text, **({f"../two/{name}": text} if sample.switch else {})}
        for name in self._templates:
            self._rewrite(name)
        self._write({".gitignore": "target/\n.cache/\nCargo.lock\nnode_modules/\n"})
        for name in sample.packages:
            (root / "node_modules").mkdir(exist_ok=True)
            (root / "node_modules" / name).symlink_to(TOOLS / "servers/npm/node_modules" / name)
        self._switch_to("one")
        self.create()
        self._declare()
        self._git("init", "-b", "first")
        self._commit()
        self._git("branch", "second")

    def step(self) -> str:
        common = [self.create, self.create, self.edit, self.edit, self.move, self.delete, self.swap_folders]
        change = self.dice.choice([*common * 2, *[self.edit_input] * 3, self.configure, self.switch_branch])
        change()
        self._declare()
        return change.__name__

    def create(self) -> None:
        self._write({self._free_name(): self._user()})

    def edit(self) -> None:
        """Some edits keep the size and the time."""
        for path in self._some_user():
            before, text = path.stat(), path.read_text()
            if text.endswith("\n\n") and self.dice.random() < 0.5:
                path.write_text("\n" + text[:-1])
                os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
            else:
                path.write_text(self._shifted(self._user()) + "\n")

    def move(self) -> None:
        for path in self._some_user():
            target = self.root / self._free_name()
            target.parent.mkdir(exist_ok=True)
            path.replace(target)

    def delete(self) -> None:
        for path in self._some_user():
            path.unlink()

    def swap_folders(self) -> None:
        first, second = self._folders
        for folder in self._folders:
            folder.mkdir(exist_ok=True)
        for source, target in ((first, first.with_name("c")), (second, first), (first.with_name("c"), second)):
            shutil.move(source, target)

    def edit_input(self) -> None:
        """A library inside or outside, a header, or a build script's input."""
        self._rewrite(self.dice.choice([name for name, text in self._templates.items() if "MARK" in text]))

    def configure(self) -> None:
        self._switch_to("../two" if self._library() == "one" and self.sample.switch else "one")

    def switch_branch(self) -> None:
        self._commit()
        self._git("checkout", "second" if "first" in (self.root / ".git/HEAD").read_text() else "first")

    def expected(self) -> Answers:
        library = self.root / self._library() / self.sample.library[0]
        parts = [self.root / name for name in self.sample.probes.values()]
        uses = {
            place for path in (self.root / self.sample.main, *parts, *self._users()) for place in self._places(path)
        }
        marks = tuple(_MARK.findall(path.read_text())[0] for path in (library, *parts))
        return Answers(frozenset(uses), frozenset(self._places(library)), marks)

    def _places(self, path: Path) -> list[str]:
        lines = enumerate(path.read_text().split("\n"), 1)
        return [
            f"{path.resolve()}:{number}:{use.start() + 1}" for number, line in lines for use in _NAME.finditer(line)
        ]

    def _library(self) -> str:
        return (self.root / "chosen").read_text()

    def _switch_to(self, folder: str) -> None:
        self._write({"chosen": folder, **(self.sample.switch(self.root, folder) if self.sample.switch else {})})

    def _user(self) -> str:
        return self.sample.user.replace("SERIAL", f"User{next(self._serials)}")

    def _users(self) -> list[Path]:
        return sorted(path for folder in self._folders for path in folder.glob(f"*{self._extension}"))

    def _some_user(self) -> list[Path]:
        return self.dice.sample(self._users(), min(len(self._users()), 1))

    def _free_name(self) -> str:
        return str(
            (self.dice.choice(self._folders) / f"u{self.dice.randrange(5)}{self._extension}").relative_to(self.root)
        )

    def _shifted(self, text: str) -> str:
        *head, last, _ = text.split("\n")
        return "\n".join([*head, "\n" * self.dice.randrange(4) + last, ""])

    def _rewrite(self, name: str) -> None:
        text = self._templates[name]
        self._write(
            {name: self._shifted(text).replace("MARK", f"mark{self.dice.randrange(1000)}") if "MARK" in text else text}
        )

    def _declare(self) -> None:
        self._write(self.sample.declare([str(path.relative_to(self.root)) for path in self._users()]))

    def _write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists() or path.read_text() != text:
                path.write_text(text)

    def _commit(self) -> None:
        self._git("add", ".")
        self._git("commit", "--allow-empty", "-m", "state")

    def _git(self, *words: str) -> None:
        identity = ["-c", "user.name=churn", "-c", "user.email=churn@example.invalid", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *identity, *words], cwd=self.root, check=True, capture_output=True)


def _arguments(model: Model, operation: str, name: str | None = None) -> dict[str, Any]:
    text = model.sample.files[model.sample.main]
    symbol = name or _NAME.findall(text)[-1]
    line = text[: text.rindex(f"{symbol}")].count("\n") + 1
    return {"operation": operation, "file_path": model.sample.main, "line": line, "symbol": symbol}


async def _ask(lsp: Lsp, model: Model) -> tuple[Answers, bool]:
    """The answers, and whether any had a warning."""
    questions = [
        ("findReferences", None),
        ("goToDefinition", None),
        *(("hover", n) for n in (None, *model.sample.probes)),
    ]
    order = model.dice.sample(questions, len(questions))  # the first one bears the change
    results = {each: (await lsp.tools[0].call(_arguments(model, *each))).data or {} for each in order}
    references, definition, *hovers = (results[each] for each in questions)

    marks = tuple("".join(_MARK.findall(data.get("hover") or "")[:1]) or str(data.get("error")) for data in hovers)
    warned = any(data.get("warnings") for data in results.values())
    return Answers(_uses(model, references), _places(model, definition), marks), warned


def _places(model: Model, data: Mapping[str, Any]) -> frozenset[str]:
    return frozenset(f"{model.root / at['path']}:{at['line']}:{at['character']}" for at in data.get("locations", ()))


def _uses(model: Model, data: Mapping[str, Any]) -> frozenset[str]:
    """Servers differ on the declarations that they list: one outside the workspace, and in C the one not chosen."""
    return frozenset(place for place in _places(model, data) if not re.search(r"/(one|two)/", place))


async def _interrupt(lsp: Lsp, model: Model) -> None:
    calls = [asyncio.create_task(lsp.tools[0].call(_arguments(model, "findReferences"))) for _ in range(3)]
    await asyncio.wait(calls, timeout=model.dice.random() ** 3 * 0.12)
    for call in calls:
        call.cancel()
    await asyncio.wait(calls)


async def _change_in_mid_call(lsp: Lsp, model: Model) -> tuple[str, bool]:
    """The change, and whether the answer describes the disk before it or after it, or says that it cannot."""
    before = model.expected().references
    call = asyncio.create_task(lsp.tools[0].call(_arguments(model, "findReferences")))
    await asyncio.wait([call], timeout=model.dice.random() ** 2 * 0.03)
    change = model.step()
    data = (await call).data or {}
    is_flagged = bool(data.get("warnings") or data.get("error"))
    return change, is_flagged or _uses(model, data) in (before, model.expected().references)


async def _cold(workspace: Workspace, model: Model) -> Answers:
    async with mount(workspace.root, config=workspace.config) as lsp:
        return (await _ask(lsp, model))[0]


async def churn(command: str, steps: int, seed: int) -> tuple[Counter[str], list[str]]:
    """The counts, and each difference: of the warm session with no warning, or of a new process from the model.

    Possible uses are off, as they would hide a stale server.
    """
    counts, differences = Counter[str](), []
    with scratch_workspace(entry_of(command), possibleUses=False) as workspace:
        model = Model(workspace.root, SAMPLES[command], random.Random(seed))
        async with mount(workspace.root, config=workspace.config) as lsp:
            await _ask(lsp, model)
            for number in range(1, steps + 1):
                if number % _MOVING_EVERY == 0:
                    counts["moving"] += 1
                    change, is_of_one_state = await _change_in_mid_call(lsp, model)
                    if not is_of_one_state:
                        differences.append(f"step {number}, {change} in mid-call: the answer is of neither state")
                else:
                    change = model.step()
                if model.dice.random() < 0.2:
                    counts["interrupted"] += 1
                    await _interrupt(lsp, model)
                (warm, warned), expected = await _ask(lsp, model), model.expected()
                counts["warned"] += warned
                if warm != expected or number % _CHECKED_EVERY == 0:
                    cold = await _cold(workspace, model)
                    counts["compared"] += 1
                    if (warm != cold and not warned) or cold != expected:
                        differences.append(f"step {number}, {change}: warm {warm}, new {cold}, model {expected}")
    return counts, differences


def run(steps: int) -> None:
    header(
        "Server",
        "Steps",
        "In mid-call",
        "Interrupted",
        "Compared",
        "Warned",
        "Differences with no warning",
    )
    for command in SAMPLES:
        counts, differences = asyncio.run(churn(command, steps, seed=0))
        cells = (counts[name] for name in ("moving", "interrupted", "compared", "warned"))
        row(command.split()[-1] if "#" in command else command.split()[0], steps, *cells, len(differences))
