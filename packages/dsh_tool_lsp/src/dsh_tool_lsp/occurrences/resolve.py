"""The definitions at many positions, within a budget of time."""

import time
from collections.abc import Sequence
from pathlib import Path

from dsh_lsp import ErrorCode, Location, LspError, Position, Server, Source
from dsh_lsp.kit.threads import Check, in_thread
from dsh_lsp.model.requests import Definition, Definitions
from dsh_tool_lsp.job import Job
from dsh_tool_lsp.occurrences.scan import File, Occurrence, Scan, parse

Resolved = Sequence[Location] | None
"""None stands for a position that was not reached."""

_RESERVE_SHARE = 0.7


class Resolver:
    """Its budget is a share of what is left of the call's time, at most `seconds`, and starts when it is made."""

    def __init__(self, job: Job, server: Server, workspace: Path, seconds: float) -> None:
        self.job, self.server, self.workspace = job, server, workspace
        self._end = time.monotonic() + min(seconds, job.seconds_left * _RESERVE_SHARE)

    @property
    def seconds_left(self) -> float:
        return self._end - time.monotonic()

    async def definitions(self, files: Sequence[tuple[Source, Sequence[Position]]]) -> list[Resolved]:
        """A failure leaves positions unreached. It is no reason to lose the answer that they were to check."""
        lsp, found = self.job.lsp, list[Resolved]()
        try:
            if files and self.seconds_left > 0 and lsp.offers(self.server, Definitions):
                request = Definitions(self.server.name, self.workspace, files, self.seconds_left)
                result = await lsp.ask(request, timeout=self.job.seconds_left, report=self.job.report)
                found += result.definitions
            else:
                for source, positions in files:
                    for position in positions:
                        if self.seconds_left > 0:
                            found.append(await self._one(source, position))
        except LspError as error:
            if error.code is ErrorCode.DISPOSED:
                raise
        return found + [None] * (sum(len(positions) for _, positions in files) - len(found))

    async def definitions_of(self, occurrences: Sequence[Occurrence]) -> dict[Occurrence, Sequence[Location]]:
        """Those that were reached. A file that is not UTF-8 is shown to no server."""
        by_file: dict[File, list[Occurrence]] = {}
        for occurrence in occurrences:
            if occurrence.file.utf8:
                by_file.setdefault(occurrence.file, []).append(occurrence)
        files = [(file.source(self.workspace), [each.position for each in some]) for file, some in by_file.items()]
        found = zip((each for some in by_file.values() for each in some), await self.definitions(files), strict=True)
        return {occurrence: places for occurrence, places in found if places is not None}

    async def landings(self, scan: Scan, occurrences: Sequence[Occurrence]) -> "Landings":
        """Where each occurrence's definitions lie, with their roles."""
        found = await self.definitions_of(occurrences)

        def land(check: Check) -> Landings:
            landings = {each: list(map(scan.at, places)) for each, places in found.items()}
            for _ in parse({landing for some in landings.values() for landing in some if landing}):
                check()
            return landings

        return await in_thread(land) if found else {}

    async def _one(self, source: Source, position: Position) -> Resolved:
        try:
            return (await self.job.lsp.ask(Definition(source, position), timeout=self.seconds_left)).locations
        except LspError as error:
            if error.code in (ErrorCode.SERVER_FAILED, ErrorCode.MALFORMED_RESPONSE):
                return ()
            raise


Landings = dict[Occurrence, list[Occurrence | None]]
"""It lacks those that were not reached. None is a definition that has another name."""
