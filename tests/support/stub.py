"""A host that answers what the test says, through the same hook as any other."""

import inspect
import os

from dsh_lsp import Location, Locations, Operation, Position, Query, Range, hookimpl
from dsh_lsp.model.ports import OF_EVERY_PROVIDER
from dsh_lsp.model.requests import Definitions
from dsh_lsp.model.results import Resolutions

ENTRY = {"host": "stub", "extensionToLanguage": {".txt": "text"}}


def at(file, line, character):
    """A location, counted from 1. `file` is a path or a URI."""
    position = Position(line - 1, character - 1)
    return Location(file if isinstance(file, str) else file.as_uri(), Range(position, position))


class Stub:
    """A plugin and its provider. `answer` is a result, or a function of the query."""

    def __init__(self, answer=None):
        self.answer = Locations() if answer is None else answer
        self.servers, self.queries, self.closed = [], [], 0

    @hookimpl
    def dsh_lsp_provider(self, server):
        if server.host != "stub":
            return None
        self.servers.append(server)
        return self

    async def query(self, query):
        self.queries.append(query)
        answer = self.answer(query) if callable(self.answer) else self.answer
        return await answer if inspect.isawaitable(answer) else answer

    async def aclose(self):
        self.closed += 1


class CapableStub(Stub):
    """It takes requests as the stdio host does, so a failure costs all the definitions that were asked together."""

    requests = (*OF_EVERY_PROVIDER.values(), Definitions)

    def __init__(self, answer):
        super().__init__(answer)
        self._queried = Stub(answer)
        del self.answer

    async def answer(self, request, context):
        async def ask(operation, source, position):
            return await self._queried.query(Query(operation, source, position, context.deadline, context.report))

        if not isinstance(request, Definitions):
            return await ask(Operation(request.operation), request.source, request.position)
        spots = ((source, position) for source, positions in request.files for position in positions)
        return Resolutions([(await ask(Operation.DEFINITION, *spot)).locations for spot in spots])


def install(folder, code):
    """The environment in which a plugin of this code is installed, as `extra`."""
    (folder / "extra-1.dist-info").mkdir()
    (folder / "extra-1.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: extra\nVersion: 1\n")
    (folder / "extra-1.dist-info/entry_points.txt").write_text("[dsh_lsp]\nextra = extra_plugin\n")
    (folder / "extra_plugin.py").write_text(f"from dsh_lsp import hookimpl\n{code}\n")
    return os.environ | {"PYTHONPATH": str(folder)}


def echo(query):
    """Answer with the position that was asked about."""
    return Locations([Location(query.source.path.as_uri(), Range(query.position, query.position))])
