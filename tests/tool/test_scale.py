"""A slow server, bundles, a search that does not finish, and files that move during a call."""

import asyncio
import itertools

from dsh_lsp import Locations, Operation
from tests.support.stub import ENTRY, Stub, at

PYTHON = ENTRY | {"extensionToLanguage": {".py": "python"}}
SCRIPTS = ENTRY | {"extensionToLanguage": {".js": "javascript"}}


async def test_references_that_outlast_the_deadline_give_the_matches_as_possible(project):
    project.write({"a.py": "def total(): ...\ntotal()\n# total\n"})
    async with project.mounted(PYTHON, [Stub(lambda _: asyncio.Event().wait())], timeoutMs=4000) as ask:
        reply = await ask.references("a.py:1:total")
    assert (reply.places, reply.possible) == (["a.py:1:5"], ["a.py:2:1"])
    assert "only the matches in the text" in reply.warnings[0]


async def test_a_bundle_is_named_once_and_never_shown_to_the_server(project):
    project.write({"a.js": "function total() {}\n", "dist/all.js": "total();" * 5000})
    stub = Stub(Locations([at(project / "a.js", 1, 10)]))
    async with project.mounted(SCRIPTS, [stub]) as ask:
        reply = await ask.references("a.js:1:total")
        inside = await ask.references("a.js:1:total", within="dist")
    assert (reply.possible, reply.warnings, "dist/all.js (5000)" in reply.notes[0]) == ([], [], True)
    assert inside.possible[:2] == ["dist/all.js:1:1", "dist/all.js:1:9"]
    assert {query.source.path.name for query in stub.queries} == {"a.js"}


async def test_the_likely_come_first_and_the_rest_are_summed_up_by_receiver(project):
    machine = "class Machine:\n    def get(self): ...\nhass.states.get()\n"
    project.write({"a.py": "config.get()\n" * 30, "m.py": machine, "z.py": "hass.states.get()\n"})
    linked = Locations([at(project / "m.py", 2, 9), at(project / "m.py", 3, 13)])
    stub = Stub(lambda query: linked if query.operation is Operation.REFERENCES else Locations())
    async with project.mounted(PYTHON, [stub], maxLocations=5) as ask:
        reply = await ask.references("m.py:2:get")
    assert (reply.possible[0], "config.get (28)" in reply.text) == ("z.py:1:13", True)


async def test_a_search_that_did_not_finish_neither_picks_nor_denies(project, monkeypatch):
    project.write({"a.py": "def total(): ...\n", "b.py": "def total(): ...\n"})
    looks = itertools.count()
    monkeypatch.setattr("dsh_tool_lsp.asking.budget.Budget.is_spent", property(lambda _: next(looks) > 0))
    async with project.mounted(PYTHON, [Stub()]) as ask:
        reply = await ask.call({"operation": "goToDefinition", "symbol": "total"})
    assert reply.text.startswith('LSP_TIMEOUT: not every file that writes "total" was read in time')


def moving(project, times):
    """A host that answers for the disk as it is, after which a line is put on top of the other file."""
    left = iter(range(times))

    def answer(query):
        lines = project.read("b.txt").split("\n")
        if query.operation is Operation.REFERENCES and next(left, None) is not None:
            project.write({"b.txt": "\n".join(["", *lines])})
        return Locations([at(project / "a.txt", 1, 1), at(project / "b.txt", len(lines), 1)])

    return Stub(answer)


async def test_an_answer_is_made_again_when_a_file_moved_under_it(project):
    async with project.write({"a.txt": "word", "b.txt": "word"}).mounted(ENTRY, [moving(project, 1)]) as ask:
        assert (await ask.references("a.txt:1:1")).text == "a.txt:1:1: word\nb.txt:2:1: word"


async def test_files_that_keep_moving_are_warned_of(project):
    async with project.write({"a.txt": "word", "b.txt": "word"}).mounted(ENTRY, [moving(project, 99)]) as ask:
        assert "b.txt changed during this call" in (await ask.references("a.txt:1:1")).warnings[-1]
