"""The conformance suite for hosts. It needs pytest, and no pytest plugin.

class TestMyHost(Conformance):
    entry = {"host": "mine", "extensionToLanguage": {".py": "python"}}
"""

import asyncio
import json
import os
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import wraps
from pathlib import Path
from typing import Any, ClassVar, ParamSpec

import pytest
from attrs import frozen

from dsh_lsp.kit.errors import ErrorCode, LspError
from dsh_lsp.kit.routing import extension_of
from dsh_lsp.kit.text import find_word, split_lines, utf16_length
from dsh_lsp.kit.uris import path_of
from dsh_lsp.model import requests
from dsh_lsp.model.ports import Operation
from dsh_lsp.model.requests import Definitions
from dsh_lsp.model.results import Hover, Locations
from dsh_lsp.model.values import Location, Position, Source
from dsh_lsp.runtime.lsp import Lsp
from dsh_lsp.runtime.mount import mount

__all__ = ["Conformance", "Sample"]

_P = ParamSpec("_P")
_NAME = "under-test"
_PATIENCE_SECONDS = 30
_Place = tuple[str, int, int]


@frozen
class Sample:
    """A small project in the host's language, in which every occurrence of `symbol` is a reference.

    `declaration` names the file that defines it, at its first occurrence. `user` names a file that uses it,
    that may be copied under a new name, and that has a blank line. `filler` is code that does nothing, may
    start the line of the last use, and has `{}` where any text may stand.
    """

    symbol: str
    files: Mapping[str, str]
    declaration: str
    user: str
    filler: str


_PYTHON = Sample(
    symbol="measure",
    files={
        "shapes.py": "def measure(side: int) -> int:\n    return side * side\n",
        "app.py": "from shapes import measure\n\nprint(measure(2))\n",
        "report.py": "import shapes\n\nsize = shapes.measure(3)\n",
    },
    declaration="shapes.py",
    user="app.py",
    filler='"{}"; ',
)


class _Workspace:
    """A copy of the sample on disk, which knows the right answers from its text."""

    def __init__(self, root: Path, sample: Sample, extensions: Sequence[str]) -> None:
        self.root = root.resolve()
        self._sample = sample
        self._extensions = extensions
        for name, text in sample.files.items():
            self.write(name, text)

    def write(self, name: str, text: str) -> None:
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(text.encode())

    def uses_in(self, name: str | Path) -> list[_Place]:
        path = self.root / name
        return [
            (str(path), number, utf16_length(line[:index]))
            for number, line in enumerate(split_lines(path.read_bytes().decode("utf-8-sig")))
            for index in find_word(line, self._sample.symbol)
        ]

    def uses(self) -> list[_Place]:
        paths = (path for path in self.root.rglob("*") if extension_of(path.name, self._extensions))
        return sorted(place for path in paths for place in self.uses_in(path))

    async def ask(self, lsp: Lsp, operation: Operation, at: _Place | None = None, **options: Any) -> Locations | Hover:
        path, line, character = at or self.uses_in(self._sample.user)[-1]
        return await lsp.query(operation, lsp.read(path, workspace=self.root), Position(line, character), **options)

    async def check_references(self, lsp: Lsp, at: _Place | None = None) -> None:
        found, expected = _places(await self.ask(lsp, Operation.REFERENCES, at)), self.uses()
        assert found == expected, f"findReferences gave {found}, and the files hold {expected}"


def _places(answer: Locations | Hover) -> list[_Place]:
    assert isinstance(answer, Locations)
    assert not answer.warnings, f"a healthy project must get no warning: {answer.warnings}"
    return sorted(set(map(_start, answer.locations)))


def _start(location: Location) -> _Place:
    return path_of(location.uri) or location.uri, location.range.start.line, location.range.start.character


async def _check_definitions(lsp: Lsp, workspace: _Workspace, sample: Sample) -> None:
    uses = workspace.uses_in(sample.user)[-1:] * 2
    files = [(lsp.read(path), [Position(line, character)]) for path, line, character in uses]
    answer = await lsp.ask(requests.Definitions(_NAME, workspace.root, files, _PATIENCE_SECONDS))
    found = [[_start(location) for location in each or ()] for each in answer.definitions]
    assert found == [workspace.uses_in(sample.declaration)[:1]] * 2, f"Definitions gave {found}"


async def _check_document_symbols(lsp: Lsp, workspace: _Workspace, sample: Sample) -> None:
    answer = await lsp.ask(requests.DocumentSymbols(lsp.read(sample.declaration)))
    found = [_start(symbol.location) for symbol in answer.symbols if symbol.name == sample.symbol]
    assert found == workspace.uses_in(sample.declaration)[:1], f"DocumentSymbols gave {answer}"


async def _check_workspace_symbols(lsp: Lsp, workspace: _Workspace, sample: Sample) -> None:
    answer = await lsp.ask(requests.WorkspaceSymbols(_NAME, workspace.root, sample.symbol))
    found = [_start(symbol.location)[:2] for symbol in answer.symbols]
    assert workspace.uses_in(sample.declaration)[0][:2] in found, f"WorkspaceSymbols gave {answer}"


def _at_use(lsp: Lsp, workspace: _Workspace, sample: Sample) -> tuple[Source, Position]:
    path, line, character = workspace.uses_in(sample.user)[-1]
    return lsp.read(path), Position(line, character)


async def _check_incoming_calls(lsp: Lsp, workspace: _Workspace, sample: Sample) -> None:
    """A host may leave out the calls that are in no function. The tool finds those among the references."""
    answer = await lsp.ask(requests.IncomingCalls(*_at_use(lsp, workspace, sample)))
    lines = {_start(site)[:2] for call in answer.calls for site in call.sites}
    assert lines <= {place[:2] for place in workspace.uses()}, f"IncomingCalls gave {answer}"


async def _check_outgoing_calls(lsp: Lsp, workspace: _Workspace, sample: Sample) -> None:
    answer = await lsp.ask(requests.OutgoingCalls(*_at_use(lsp, workspace, sample)))
    files = {_start(site)[0] for call in answer.calls for site in call.sites}
    assert files <= {str(workspace.root / sample.declaration)}, f"OutgoingCalls gave {answer}"


async def _check_type_definition(lsp: Lsp, workspace: _Workspace, sample: Sample) -> None:
    answer = await lsp.ask(requests.TypeDefinition(*_at_use(lsp, workspace, sample)))
    uses = set(workspace.uses()) - {workspace.uses_in(sample.declaration)[0]}
    assert uses.isdisjoint(map(_start, answer.locations)), f"TypeDefinition gave uses: {answer}"


async def _check_diagnostics(lsp: Lsp, workspace: _Workspace, sample: Sample) -> None:
    for ending, broken in (("", False), (")(]}\n", True), ("", False)):
        workspace.write(sample.user, sample.files[sample.user] + ending)
        answer = await lsp.ask(requests.Diagnostics(lsp.read(sample.user)))
        assert answer.problems is not None, f"Diagnostics gave {answer}"
        assert any(each.severity == "error" for each in answer.problems) == broken, f"Diagnostics gave {answer}"


_DECLARED: dict[type[requests.Request[Any]], Callable[[Lsp, _Workspace, Sample], Coroutine[Any, Any, None]]] = {
    requests.Definitions: _check_definitions,
    requests.Diagnostics: _check_diagnostics,
    requests.IncomingCalls: _check_incoming_calls,
    requests.OutgoingCalls: _check_outgoing_calls,
    requests.TypeDefinition: _check_type_definition,
    requests.DocumentSymbols: _check_document_symbols,
    requests.WorkspaceSymbols: _check_workspace_symbols,
}


def _in_a_loop(test: Callable[_P, Coroutine[Any, Any, None]]) -> Callable[_P, None]:
    @wraps(test)
    def run(*arguments: _P.args, **keywords: _P.kwargs) -> None:
        asyncio.run(test(*arguments, **keywords))

    return run


class Conformance:
    """Subclass it under a name that starts with `Test`.

    `entry` is the server's entry in `lsp.json`. `plugins` are passed to `mount`, for a host that is not
    installed. `sample` is in Python unless you replace it.
    """

    entry: ClassVar[Mapping[str, Any]]
    plugins: ClassVar[Sequence[object]] = ()
    sample: ClassVar[Sample] = _PYTHON

    def _workspace(self, root: Path) -> _Workspace:
        return _Workspace(root, self.sample, list(self.entry["extensionToLanguage"]))

    @asynccontextmanager
    async def _mounted(self, folder: Path) -> AsyncIterator[tuple[Lsp, _Workspace]]:
        workspace, config = self._workspace(folder / "a wörkspace #1"), folder / "lsp.json"
        config.write_text(json.dumps({"servers": {_NAME: dict(self.entry)}}))
        async with mount(workspace.root, config=config, plugins=self.plugins) as lsp:
            yield lsp, workspace

    @_in_a_loop
    async def test_the_first_references_are_complete_with_the_declaration(self, tmp_path: Path) -> None:
        async with self._mounted(tmp_path) as (lsp, workspace):
            await workspace.check_references(lsp)

    @_in_a_loop
    async def test_the_first_definition_starts_at_the_name(self, tmp_path: Path) -> None:
        async with self._mounted(tmp_path) as (lsp, workspace):
            found = _places(await workspace.ask(lsp, Operation.DEFINITION))
            assert found == workspace.uses_in(self.sample.declaration)[:1], f"goToDefinition gave {found}"

    @_in_a_loop
    async def test_hover_names_the_symbol(self, tmp_path: Path) -> None:
        async with self._mounted(tmp_path) as (lsp, workspace):
            hover = await workspace.ask(lsp, Operation.HOVER)
            assert isinstance(hover, Hover)
            assert any(self.sample.symbol in part.text for part in hover.parts), f"hover gave {hover}"

    @pytest.mark.parametrize("operation", Operation)
    @_in_a_loop
    async def test_a_blank_line_gives_an_empty_answer(self, tmp_path: Path, operation: Operation) -> None:
        blank = split_lines(self.sample.files[self.sample.user]).index("")
        async with self._mounted(tmp_path) as (lsp, workspace):
            try:
                answer = await workspace.ask(lsp, operation, (self.sample.user, blank, 0))
            except LspError as error:
                if (operation, error.code) != (Operation.IMPLEMENTATION, ErrorCode.UNSUPPORTED_OPERATION):
                    raise
            else:
                assert not (answer.parts if isinstance(answer, Hover) else answer.locations), f"it gave {answer}"

    @_in_a_loop
    async def test_each_change_on_disk_shows_in_the_next_answer(self, tmp_path: Path) -> None:
        name, text = self.sample.declaration, self.sample.files[self.sample.declaration]
        async with self._mounted(tmp_path) as (lsp, workspace):
            await workspace.check_references(lsp)
            workspace.write(name, f"\n\n{text}")
            await workspace.check_references(lsp)

            before = (workspace.root / name).stat()
            workspace.write(name, f"\n{text}\n")
            os.utime(workspace.root / name, ns=(before.st_atime_ns, before.st_mtime_ns))
            await workspace.check_references(lsp)

            copy = (workspace.root / self.sample.user).with_stem("copied")
            workspace.write(str(copy), self.sample.files[self.sample.user])
            await workspace.check_references(lsp)
            copy = copy.rename(copy.with_stem("renamed"))
            await workspace.check_references(lsp)
            copy.unlink()
            await workspace.check_references(lsp)

    @pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("", "\r\n"), ("\ufeff", "\n")])
    @_in_a_loop
    async def test_positions_count_utf16_units_and_no_byte_order_mark(
        self, tmp_path: Path, mark: str, newline: str
    ) -> None:
        async with self._mounted(tmp_path) as (lsp, workspace):
            for name in (self.sample.declaration, self.sample.user):
                lines = split_lines(self.sample.files[name])
                if name == self.sample.user:
                    last = workspace.uses_in(name)[-1][1]
                    lines[last] = self.sample.filler.format("\U0001f600" * 20 + "漢") + lines[last]
                workspace.write(name, mark + newline.join(lines))
            for place in workspace.uses():
                await workspace.check_references(lsp, place)

    @_in_a_loop
    async def test_overlapping_queries_keep_their_workspaces_apart(self, tmp_path: Path) -> None:
        other = self._workspace(tmp_path / "other")
        other.write(self.sample.user, "\n" + self.sample.files[self.sample.user])
        async with self._mounted(tmp_path) as (lsp, workspace):
            await asyncio.gather(*(each.check_references(lsp) for each in (workspace, other) * 3))

    @_in_a_loop
    async def test_a_cancelled_query_harms_no_other(self, tmp_path: Path) -> None:
        async def keep_asking() -> None:
            while True:  # a host that never yields cannot be interrupted, but must bear it between queries
                await workspace.check_references(lsp)
                await asyncio.sleep(0)

        async with self._mounted(tmp_path) as (lsp, workspace):
            for turns in (1, 1, 2, 5):  # cold first, then warm and ever further into the query
                first, second = asyncio.create_task(keep_asking()), asyncio.create_task(workspace.check_references(lsp))
                for _ in range(turns):
                    await asyncio.sleep(0)
                first.cancel()
                await second
                await asyncio.wait([first], timeout=_PATIENCE_SECONDS)
                assert first.cancelled(), f"a query that was cancelled must raise CancelledError: {first}"
            await workspace.check_references(lsp)

    @_in_a_loop
    async def test_each_declared_request_is_right_from_a_cold_start_and_the_rest_are_refused(
        self, tmp_path: Path
    ) -> None:
        for kind, check in _DECLARED.items():
            async with self._mounted(tmp_path) as (lsp, workspace):
                try:
                    await check(lsp, workspace, self.sample)
                except LspError as error:
                    if error.code is not ErrorCode.UNSUPPORTED_OPERATION:
                        raise
                else:
                    assert kind is Definitions or lsp.offers(lsp.servers[_NAME], kind)  # the seam asks those one by one

    @_in_a_loop
    async def test_a_query_that_runs_out_of_time_harms_no_later_one(self, tmp_path: Path) -> None:
        async with self._mounted(tmp_path) as (lsp, workspace):
            try:
                await workspace.ask(lsp, Operation.REFERENCES, timeout=0.001)
            except LspError as error:
                if error.code is not ErrorCode.TIMEOUT:
                    raise
            await workspace.check_references(lsp)

    @_in_a_loop
    async def test_closing_leaves_no_task_and_no_changed_source(self, tmp_path: Path) -> None:
        async with self._mounted(tmp_path) as (lsp, workspace):
            await workspace.check_references(lsp)
        left = asyncio.all_tasks() - {asyncio.current_task()}
        assert not left, f"tasks outlived aclose: {left}"
        for name, text in self.sample.files.items():
            assert (workspace.root / name).read_bytes() == text.encode(), f"{name} was edited"
