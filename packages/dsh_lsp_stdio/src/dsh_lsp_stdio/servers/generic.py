"""The profile that follows the specification, and that the others refine."""

import asyncio
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from attrs import evolve

from dsh_lsp import Location, Position, Problems, Result, Source
from dsh_lsp.disk import DiskChange, Feed, Kind
from dsh_lsp.internal.cache import Area
from dsh_lsp.model.checking import Rule
from dsh_lsp_stdio.entry.guard import Guard
from dsh_lsp_stdio.entry.options import Options
from dsh_lsp_stdio.protocol.client import Client
from dsh_lsp_stdio.protocol.diagnostics import diagnostics_of, with_later_pushes
from dsh_lsp_stdio.protocol.exchange import Exchange, Opening
from dsh_lsp_stdio.protocol.rounds import Round
from dsh_lsp_stdio.protocol.settings import merged, nested
from dsh_lsp_stdio.servers.chains import above, extended
from dsh_lsp_stdio.servers.traits import Traits
from dsh_lsp_stdio.wire.connection import ResponseError
from dsh_lsp_stdio.wire.scratch import Scratch

# Beyond this many changed source files, a new process is quicker than catching up, and surer.
MAX_CHANGES = 500
# These name the folder of a tool that goes by relative paths and by times. A server that we do not know may run one.
BUILD_VARIABLES = ("CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR", "MYPY_CACHE_DIR", "RUFF_CACHE_DIR")


class Proof(NamedTuple):
    """It has found fault with a text that was put in a file's place."""

    text_hash: int
    rules_off: Sequence[Rule]


class Profile:
    """One for each process.

    A session calls `prepare` and `survey`, initializes, and calls `load` and `find_inputs`. Then, for each request:
    `is_outdated`, `update` if anything changed on disk, and `answer`. Last comes `close`.
    """

    opening = Opening.ALWAYS

    def __init__(self, traits: Traits, client: Client, feed: Feed) -> None:
        self.traits = traits
        self.client = client
        self.feed = feed
        self.root = client.root
        self.guard = Guard(client.launch, client.root)
        self.inherited = client.launch.environment
        """The user's variables, as far as the guard lets them through."""
        self._owned = ExitStack()
        self._area: Area | None = None
        self.spoiled = False
        """Whether the process holds something wrong that it cannot be made to forget."""
        self.lessons: dict[str, Any] = {}
        """What earlier processes in this workspace have left for their successors."""
        self.known: set[str] = set()
        """The files that the server has answered about unopened, since the last change."""
        self.resolved: dict[tuple[Path, Position], Sequence[Location]] = {}
        """What batches of definitions have found since the last change, so that asking again goes on."""
        self.checked: dict[str, Problems] = {}
        """What it has found in the files that were opened one by one, for as long as that holds."""
        self.inactive: dict[str, Sequence[range]] = {}
        """The lines of those files that the build leaves out, where it says so."""
        self.faults_of_settings: set[str] = set()
        """The warnings that it has given of those. A second look needs none, as no setting makes a break."""
        self.proofs: dict[str, Proof] = {}
        """For the files that it has been seen to check."""
        self.input_files: set[str] = set()
        self.input_folders: set[str] = set()
        """What else the server reads and is not told of. A change there replaces the process."""

    @classmethod
    def without_build_folders(cls, options: Options, *, is_export: bool) -> Options:
        """The entry for a process that is not in the entry's own workspace. No two states may build into one folder."""
        return evolve(options, env={name: value for name, value in options.env.items() if name not in BUILD_VARIABLES})

    @property
    def variables(self) -> dict[str, str]:
        """The server's whole environment."""
        ours = {**self._temporary_folder, **self.traits.environment}
        if self.guard.export:
            ours |= {name: os.path.join(self.scratch, name.lower()) for name in BUILD_VARIABLES}
        return {**self.inherited, **ours, **self.client.launch.options.env}

    @cached_property
    def cache(self) -> str:
        """A folder outside the workspace for what this kind of server builds there.

        It outlasts the process, unless that is an export's.
        """
        if self.guard.export:
            return self.scratch
        try:
            self._area = self._owned.enter_context(closing(Area(type(self).__name__.lower(), self.root)))
        except OSError:  # as in a sandbox
            return self.scratch
        return str(self._area.path)

    @cached_property
    def scratch(self) -> str:
        """A folder outside the workspace that is this process's alone, and ends with it."""
        return self._owned.enter_context(closing(Scratch())).path

    @cached_property
    def _temporary_folder(self) -> dict[str, str]:
        """A server that is killed leaves its temporary files, so it is told to keep them in its scratch folder."""
        with suppress(OSError):  # nothing can be written here, and most servers do without
            folder = os.path.join(self.scratch, "tmp")
            os.mkdir(folder)
            return dict.fromkeys(("TEMP", "TMP") if os.name == "nt" else ("TMPDIR",), folder)
        return {}

    def facts(self) -> dict[str, str]:
        """What `doctor` shows of the survey."""
        return {}

    def fault(self) -> str | None:
        """What the survey found lacking for this entry, with its cure."""
        return None

    def arguments(self) -> Sequence[str]:
        """What to add to the command line, unless the entry has the flag."""
        return self.traits.arguments

    async def prepare(self) -> None:
        """Learn what the command line depends on. Unlike the survey, this delays the start of the process."""

    async def survey(self) -> None:
        """Look at the project, before the server does."""

    async def find_inputs(self) -> None:
        """Add to `input_files` and `input_folders`, once the server has loaded."""
        if names := self.traits.project_files:
            own = await self.feed.files(lambda path: re.fullmatch(names, os.path.basename(path)))
            parents = above(self.root, names)
            self.input_files |= {*parents, *await asyncio.to_thread(extended, own + parents)} - set(own)

    def initialization_options(self) -> dict[str, Any]:
        return {}

    def capabilities(self) -> dict[str, Any]:
        return {} if self.traits.pushes else {"textDocument": {"diagnostic": {}}}

    def settings(self) -> dict[str, Any]:
        """Default answers to `workspace/configuration`, by section."""
        return {}

    def pushed_settings(self) -> Mapping[str, Any]:
        """What to send in `workspace/didChangeConfiguration`, for a server that may not ask."""
        return (
            {}
            if self.traits.pulls_settings
            else nested(merged(self.settings(), self.client.launch.options.configuration))
        )

    def folders(self) -> list[Path]:
        return [self.root]

    async def load(self) -> None:
        """Wait until a new server's answers are complete."""

    async def probe(self, extension: str, language: str) -> None:
        """Wait for the diagnostics of an empty document. Many servers check nothing until they have loaded."""
        client, path = self.client, str(self.root / f"dsh_lsp_probe{extension}")
        with client.published.of(path) as pushes, client.documents.opened(path, "", language) as version:
            await client.checked(pushes, version)

    def text_for(self, text: str) -> str:
        """The text to send for a file."""
        return text

    def opened(self, source: Source, *, keep: bool = False) -> AbstractContextManager[int]:
        return self.client.documents.opened(str(source.path), self.text_for(source.text), source.language_id, keep=keep)

    def is_read_by_others(self, path: str) -> bool:
        """Whether the server reads this file's text when it checks another."""
        return True

    async def take_in(self, path: str) -> None:
        """Wait until an open file's text counts when other files are checked. For most servers it does at once."""

    async def cut_off(self, paths: Sequence[str], changed: Sequence[str]) -> Mapping[str, str]:
        """Those of some files in which the server would not see a change of others, each with the cause."""
        return {}

    def is_source(self, path: str) -> bool:
        return path.endswith(self.traits.sources) or self.client.language_of(path) is not None

    def edits(self, changes: Sequence[DiskChange]) -> list[DiskChange]:
        """The changes to source files."""
        return [change for change in changes if not change.folder and self.is_source(change.path)]

    def is_outdated(self, changes: Sequence[DiskChange]) -> bool:
        """Whether to replace the process. Also asked with no changes, for what lies outside the workspace."""
        if self._area and self._area.is_deleted:
            return True
        return self.spoiled or len(self.edits(changes)) > MAX_CHANGES or any(map(self.alters_project, changes))

    def alters_project(self, change: DiskChange) -> bool:
        if change.path == str(self.root):  # the process still stands in the folder that was there
            return True
        if change.package:
            return any(f"{os.sep}{folder}{os.sep}" in change.path for folder in self.traits.package_folders)
        pattern = self.traits.project_files
        return bool(pattern and re.fullmatch(pattern, os.path.basename(change.path)))

    async def update(self, changes: Sequence[DiskChange]) -> None:
        """Tell the server of changes, and wait until it has taken them in."""
        watches = self.client.registrations.matcher()
        heard = dict.fromkeys(filter(watches, changes))
        self.client.send_events(heard)
        for change in changes:
            language = self.client.language_of(change.path)
            missed = change not in heard or change.same_time  # ty goes by the modification time, even when told
            if language and missed and not change.folder and not change.package:
                self.client.touch(change.path, language)

    async def answer(self, exchange: Exchange) -> Result:
        """Ask, with the queried file open, and add to the exchange's warnings and notes."""
        # A server may announce its work only once a file is open, so an answer that overlaps work is void.
        if self.client.progress:
            await exchange.wait(self.client.until_idle(), "loading")
        announced = self.client.progress.announcements
        answer = await exchange.ask()
        if not exchange.late and self.client.progress.announcements != announced:
            await exchange.wait(self.client.until_idle(), "loading")
            answer = await exchange.ask()
        return answer

    async def answer_for_workspace(self, exchange: Exchange) -> Result:
        """The same for a request that names no one file."""
        return await (self.answer(exchange) if type(self).answer is Profile.answer else exchange.ask())

    async def is_guess(self, exchange: Exchange, source: Source, line: str, position: Position) -> bool:
        """Whether the definitions of the name at a position, on this line, may be wrong, or not all."""
        return False

    async def diagnostics(self, exchange: Exchange) -> list[Any] | None:
        """In LSP's shape, for the open file; None if the server has said nothing."""
        if self.traits.unchecked:
            exchange.notes.append(self.traits.unchecked)
        found = await diagnostics_of(exchange, sure_to_push=self.traits.pushes, unversioned=self.traits.pushes_in_order)
        if found is None or not self.traits.may_push_later or (found and exchange.on_trial):
            return found
        return await with_later_pushes(exchange, found)

    def with_an_error(self, source: Source) -> str | None:
        """A text in which it must find fault, if it checks this file. None if that needs no proof."""
        return f"{source.text}\n{self.traits.planted_error}\n" if self.traits.planted_error else None

    async def check_project(self, round_: Round) -> None:
        """Have the engine check many files in its own way, if it has one."""
        changed = round_.request.changed
        if self.traits.looks_across_files or changed is None:
            return
        if not any(self.alters_project(DiskChange(path, Kind.CHANGED)) or path in self.input_files for path in changed):
            round_.pass_over_all_but(changed)

    def forget_problems(self, changes: Sequence[DiskChange]) -> None:
        """Of what it has `checked`, all that the changes may bear on."""
        if not self.traits.looks_across_files:
            for change in changes:
                self.checked.pop(change.path, None)
        elif any(not change.path.endswith(".log") for change in changes):
            self.checked.clear()

    async def request(self, method: str, params: Any, *, cancellable: bool) -> Any:
        """Every message of an exchange passes here."""
        return await self.client.connection.request(method, params, cancellable=cancellable)

    def is_own_copy(self, path: str) -> bool:
        """Whether this file only shows what the server holds. Its being new is then no change."""
        return False

    def path_for(self, path: Path) -> Path:
        """The name by which the server knows a file."""
        return path

    def means_nothing(self, error: ResponseError) -> bool:
        """Whether an error is this server's way to say that nothing was found."""
        return False

    def close(self) -> None:
        """Remove what was made for the process."""
        self._owned.close()
