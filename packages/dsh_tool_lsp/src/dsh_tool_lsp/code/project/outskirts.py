"""The outskirts of a project: its documents, examples and tests, which use its own code and are not used by it."""

from dsh_lsp.internal.paths import relative
from dsh_tool_lsp.code.project.files import Files

_OF_DOCUMENTS = {"doc", "docs", "documentation", "tutorial", "tutorials"}
_OF_EXAMPLES = {"example", "examples", "sample", "samples", "demo", "demos", "playground"}
_OF_TESTS = {"test", "tests", "testing", "testdata", "testutil", "testutils", "spec", "e2e", "fixtures", "mocks"}
_OF_BENCHMARKS = {"bench", "benches", "benchmark", "benchmarks"}
_FOLDERS = _OF_DOCUMENTS | _OF_EXAMPLES | _OF_TESTS | _OF_BENCHMARKS


def outskirts_of(files: Files, path: str) -> frozenset[str]:
    """Those that a file lies in, each by its folder. The tests among a folder's other files count as one.

    It goes by names, and a package may be called `com.example`. So it may put a file behind one that lies in fewer,
    and must never rule one out.
    """
    name = relative(path, files.workspace)
    folders = name.split("/")[:-1]
    found = {"/".join(folders[: at + 1]) for at, each in enumerate(folders) if each.strip("_.").lower() in _FOLDERS}
    if files.language(path).testing.is_test_file(name):
        found.add("/".join([*folders, "*"]))
    return frozenset(found)
