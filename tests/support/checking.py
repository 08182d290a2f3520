"""A host that checks files, with no server."""

from dsh_lsp import Locations, Problem, Problems
from dsh_lsp.model.checking import Check, Checked
from tests.support.stub import ENTRY, Stub, at

PYTHON = ENTRY | {"extensionToLanguage": {".py": "python"}}
CHANGE = {"operation": "diagnostics"}


class Checking(Stub):
    """A line that holds `bad` is an error. It reaches only `most` files, and calls `meanwhile` before it reads any."""

    requests = (Check,)

    def __init__(self, most=1000, meanwhile=lambda request: None, message="no"):
        super().__init__()
        self.most, self.meanwhile, self.asked, self.message = most, meanwhile, [], message
        del self.answer

    async def query(self, query):
        return Locations()

    async def answer(self, request, context):
        self.asked.append(request)
        self.meanwhile(request)
        return Checked({path: self.problems(request.workspace / path) for path in request.paths[: self.most]})

    def problems(self, path):
        lines = enumerate(path.read_text().split("\n"), 1)
        places = (at(path, number, 1) for number, line in lines if "bad" in line)
        return Problems([Problem(each, "error", self.message) for each in places])
