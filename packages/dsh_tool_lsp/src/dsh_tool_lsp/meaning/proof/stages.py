"""The ways to put a state of the files before a server. Each answers as a trial does, in the working tree's paths."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from attrs import evolve

from dsh_lsp import ErrorCode, Location, LspError, Problems, Resolutions, Server, Source
from dsh_lsp.internal.cache import remove_unless_open
from dsh_lsp.internal.exports import Export
from dsh_lsp.internal.git import GitFailed
from dsh_lsp.kit.tasks import together
from dsh_lsp.kit.threads import in_thread
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp.model.checking import Check, Checked
from dsh_lsp.model.trying import Examined, Trial, Tried
from dsh_tool_lsp.asking.budget import Budget
from dsh_tool_lsp.meaning.inquiry import Inquiry
from dsh_tool_lsp.states.rehearsal import rehearsal_of
from dsh_tool_lsp.states.state import State


class Stages:
    """For one server."""

    def __init__(self, inquiry: Inquiry, server: Server) -> None:
        self._inquiry, self._files, self._server = inquiry, inquiry.files, server

    async def shown(self, texts: Sequence[Source], files: Sequence[Examined], budget: Budget) -> Tried:
        """The running server is shown some texts in place of their files."""
        return await self._try(self._files.workspace, texts, files, budget)

    async def checked(self, files: Sequence[Examined], budget: Budget) -> Tried:
        """The problems of the working tree, found as those of an export are."""
        return Tried(problems=(await self._check(self._files.workspace, files, budget)).files)

    async def exported(self, state: State, files: Sequence[Examined], budget: Budget) -> Tried:
        """Another process of the server works in an export of a state."""
        inquiry = self._inquiry
        with ExitStack() as held:
            try:
                export, area = await rehearsal_of(self._files, inquiry.index, inquiry.terms, budget, state, held)
            except (OSError, GitFailed) as error:
                cause = getattr(error, "strerror", None) or error
                raise LspError(ErrorCode.UNAVAILABLE, f"the patched files could not be exported: {cause}") from None
            workspace = Path(export.in_copy(str(self._files.workspace)))
            copies = [evolve(each, source=_in_copy(each.source, export, workspace)) for each in files]
            asked = [evolve(each, is_checked=False) for each in copies if each.positions]
            # The process ends as soon as nobody waits for it, so both requests are made at once.
            resolved, checked = await together(
                [self._try(workspace, (), asked, budget), self._checked_copies(workspace, copies, budget)]
            )
            tried = await in_thread(lambda _: self._in_origin(resolved, checked, export, state))
        if all(str(each.source.path) in tried.problems for each in files if each.is_checked):
            await in_thread(lambda _: remove_unless_open(area))
        return tried

    async def _try(self, workspace: Path, texts: Sequence[Source], files: Sequence[Examined], budget: Budget) -> Tried:
        if not files:
            return Tried()
        trial = Trial(self._server.name, workspace, texts, files, budget.most().seconds_left)
        return await self._inquiry.servers.ask_aside(trial, budget)

    async def _check(self, workspace: Path, files: Sequence[Examined], budget: Budget) -> Checked:
        paths = [str(each.source.path) for each in files if each.is_checked]
        if not paths:
            return Checked()
        request = Check(self._server.name, workspace, paths, budget.most().seconds_left, frozenset(paths), proves=False)
        return await self._inquiry.servers.ask_aside(request, budget)

    async def _checked_copies(self, workspace: Path, files: Sequence[Examined], budget: Budget) -> Tried:
        checked = await self._check(workspace, files, budget)
        return Tried(problems={path: _problems_of(path, checked) for path in (*checked.files, *checked.outside_build)})

    def _in_origin(self, resolved: Tried, checked: Tried, export: Export, state: State) -> Tried:
        """It blocks."""

        def turned(locations: Sequence[Location]) -> list[Location]:
            """An editable install may lead out of the export, to a file that will not be there as it is."""
            paths = ((each, self._files.path_of(each) or "") for each in locations)
            return [
                evolve(each, uri=Path(export.in_origin(path)).as_uri()) if is_inside(path, export.copy) else each
                for each, path in paths
                if path not in state.versions
            ]

        definitions = {
            export.in_origin(path): Resolutions(
                [None if each is None else turned(each) for each in found.definitions], failures=found.failures
            )
            for path, found in resolved.definitions.items()
        }
        problems = {export.in_origin(path): _reworded(each, export) for path, each in checked.problems.items()}
        return Tried(definitions, problems, resolved.warnings)


def _in_copy(source: Source, export: Export, workspace: Path) -> Source:
    return evolve(source, workspace=workspace, path=Path(export.in_copy(str(source.path))))


def _problems_of(path: str, checked: Checked) -> Problems:
    """Silence is worth nothing from a check that has its own doubts, or has stopped at an error."""
    found = checked.files.get(path)
    if found is None:
        return Problems(None, [f"{Path(path).name} is outside the build"])
    if not found.problems and checked.warnings:
        return Problems(None, checked.warnings)
    if not found.problems and checked.has_stopped:
        return Problems(None, ["the compiler stops at an error, and may not come to others"])
    return found


def _reworded(result: Problems, export: Export) -> Problems:
    if result.problems is None:
        return result
    texts = ((each, each.message.replace(export.copy, export.origin)) for each in result.problems)
    return evolve(result, problems=[evolve(each, message=text) for each, text in texts])
