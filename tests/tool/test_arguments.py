"""Arguments as models really send them."""

import json

import pytest

from dsh_lsp import Position
from tests.support.project import Project
from tests.support.stub import ENTRY, Stub, echo

GOOD = {"operation": "findReferences", "file_path": "a b.txt", "line": 2, "character": 5}


@pytest.fixture
async def ask(project):
    project.write({"a b.txt": "one\ntwo three\n"})
    async with project.mounted(ENTRY, [Stub(echo)]) as asker:
        yield asker


async def test_the_description_and_schema_are_short_and_say_when_to_use_it(ask):
    tool = ask.tool
    assert len(tool.description) + len(json.dumps(tool.parameters)) < 4000
    assert all(words in tool.description for words in ("common name", "overloaded", "call sites", "grep and read"))
    assert tool.parameters["properties"].keys() == {
        *GOOD,
        "symbol",
        "offset",
        "mentions",
        "within",
        "exclude",
        "depth",
        "since",
        "new_name",
        "possible",
        "kind",
        "to",
        "via",
        "parameters",
        "values",
        "also",
        "writes",
        "patch",
    }


@pytest.mark.parametrize(
    "change",
    [
        {"line": "2", "character": " 5"},
        {"line": 2.0},
        {"symbol": None, "offset": None, "mentions": None},
        {"symbol": "", "offset": "0", "mentions": "False"},
        {"character": None, "symbol": " three "},
        {"file_path": "./a b.txt"},
        {"file_path": "ROOT/a b.txt"},
        {"file_path": "file://ROOT/a%20b.txt"},
    ],
)
async def test_loose_forms_give_the_same_answer(ask, project, change):
    change = json.loads(
        json.dumps(change).replace("file://ROOT", project.root.as_uri()).replace("ROOT", project.root.as_posix())
    )
    assert (await ask.call(GOOD | change)).text == "a b.txt:2:5: two three"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"operation": "rename"}, "operation takes one of goToDefinition, findReferences, goToImplementation, hover"),
        ({"operation": ["hover"]}, "operation takes one of"),
        ({"operation": "planMove"}, "to is missing; it takes the path to move it to"),
        ({"operation": "outgoingCalls", "via": "two"}, "via names a function on the way to another; give that other"),
        ({"operation": "outgoingCalls", "to": "one", "via": ["a", "b"]}, "via takes a declared name"),
        ({"operation": "planSignature"}, "parameters is missing"),
        ({"operation": "planSignature", "parameters": [], "values": {"a": 1}}, "values takes a list of texts"),
        ({"line": None}, "line is missing; it takes a whole number from 1"),
        ({"line": 0}, "line takes a whole number from 1, not 0"),
        ({"line": True}, "line takes a whole number from 1, not true"),
        ({"line": 1.5}, "line takes"),
        ({"line": float("inf")}, "line takes"),
        ({"line": "two"}, "line takes"),
        ({"character": 10**5000}, "character takes"),
        ({"character": None}, "give symbol"),
        ({"symbol": 7}, "symbol takes"),
        ({"offset": -1}, "offset takes a whole number from 0"),
        ({"mentions": "yes"}, "mentions takes true or false"),
        ({"mentions": True, "operation": "hover"}, "mentions goes with findReferences"),
        ({"file_path": ""}, "file_path takes a path"),
        ({"file_path": "a\0.txt"}, "file_path takes a path"),
        ({"file_path": "https://example.invalid/a.txt"}, "file_path takes a path"),
        ({"column": 5}, 'there is no argument "column"; the arguments are operation, file_path'),
        ({"line": 3}, "line 3 is past the end of a b.txt, which has 2 lines"),
    ],
    ids=lambda value: "-".join(value) if isinstance(value, dict) else "",
)
async def test_anything_else_names_the_argument_and_what_it_takes(ask, change, cause):
    reply = await ask.call(GOOD | change)
    assert reply.is_error
    assert reply.text.startswith(f"LSP_INVALID_ARGUMENT: {cause}")


async def test_arguments_that_are_no_object_are_a_result_too(ask):
    assert (await ask.call("hover")).text.startswith("LSP_INVALID_ARGUMENT: the arguments must be an object")


async def test_a_call_may_name_another_workspace(ask, tmp_path):
    other = Project(tmp_path / "other").write({"a b.txt": "\nfour five"})
    assert (await ask.call(GOOD, workspace=other.root)).text == "a b.txt:2:5: four five"
    assert (await ask.call(GOOD, workspace=tmp_path / "absent")).text.startswith("LSP_INVALID_ARGUMENT: the workspace")


async def test_a_host_gets_positions_from_zero_and_within_the_line(project):
    project.write({"a.txt": "one\n😀 two"})
    async with project.mounted(ENTRY, [stub := Stub()]) as ask:
        for target in ("a.txt:2:4", "a.txt:2:two", "a.txt:2:99"):
            await ask.definition(target)
    assert [query.position for query in stub.queries] == [Position(1, 3), Position(1, 3), Position(1, 6)]


async def test_the_tool_can_be_narrowed(project):
    async with project.write({"a b.txt": "\ntwo three"}).mounted(ENTRY, [Stub(echo)], operations=["hover"]) as ask:
        told = ask.tool.description + json.dumps(ask.tool.parameters)
        assert (await ask.call(GOOD)).text == 'LSP_INVALID_ARGUMENT: operation takes one of hover, not "findReferences"'
    assert [word for word in ("hover", "findReferences", "diagnostics", "offset") if word in told] == ["hover"]


@pytest.mark.parametrize("operation", ["workspaceSymbol", "incomingCalls", "outgoingCalls"])
async def test_with_only_the_four_and_no_syntax_what_is_derived_has_a_warning(ask, operation):
    reply = await ask.call(GOOD | {"operation": operation, "symbol": "three"})
    assert (len(reply.warnings), "No results." in reply.text) == (1, False)


@pytest.mark.parametrize("operation", ["documentSymbol", "goToTypeDefinition", "diagnostics"])
async def test_a_host_that_has_only_the_four_refuses_the_rest(ask, operation):
    reply = await ask.call(GOOD | {"operation": operation, "symbol": "three"})
    assert reply.text.startswith("LSP_UNSUPPORTED_OPERATION: ")
