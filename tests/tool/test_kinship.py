"""A member is ruled out only if its class is known to be a stranger, and sure only if it is known to override."""

import re

import pytest

from dsh_lsp import ErrorCode, Locations, LspError, Operation
from tests.support.stub import ENTRY, Stub, at

LANGUAGES = ENTRY | {"extensionToLanguage": {".py": "python", ".cc": "cpp", ".go": "go", ".rs": "rust"}}
CLASSES = {"top.py": "class Top:\n    def go(self): ...\n", "apart.py": "class Apart:\n    def go(self): ...\n"}
MIXED = {"mix.py": "from top import Top\nfrom apart import Apart\nclass Both(Apart, Top): ...\n"}


@pytest.fixture
def references(project):
    """Of a host that resolves the names of classes, and gives a place as its own only reference."""

    async def ask_for(files, target, implementations=Locations):
        types = {
            match[1]: at(project / name, number, match.start(1) + 1)
            for name, text in files.items()
            for number, line in enumerate(text.split("\n"), 1)
            if (match := re.match(r"(?:class|struct) (\w+)", line))
        }

        def answer(query):
            line, column = query.position.line, query.position.character
            if query.operation is Operation.IMPLEMENTATION:
                return implementations()
            if query.operation is Operation.REFERENCES:
                return Locations([at(query.source.path, line + 1, column + 1)])
            word = re.match(r"\w*", query.source.text.split("\n")[line][column:])[0]
            return Locations([types[word]] if word in types else [])

        async with project.write(files).mounted(LANGUAGES, [Stub(answer)]) as ask:
            return await ask.references(target)

    return ask_for


@pytest.mark.parametrize(
    ("more", "possible"),
    [
        ({}, []),
        (MIXED, ["apart.py:2:9"]),
        ({"apart.py": "class Apart(Lost):\n    def go(self): ...\n"}, ["apart.py:2:9"]),
    ],
    ids=["a stranger", "mixed in", "a base that does not resolve"],
)
async def test_another_class_s_member(references, more, possible):
    reply = await references(CLASSES | more, "top.py:2:go")
    assert (reply.places, reply.possible) == (["top.py:2:9"], possible)


async def test_a_file_that_cannot_be_read_may_mix_two_classes(references, make_unreadable):
    make_unreadable("mix.py")
    assert (await references(CLASSES | MIXED, "top.py:2:go")).possible == ["apart.py:2:9"]


@pytest.mark.parametrize(("mark", "sure", "possible"), [("virtual", ["a.cc:5:8"], []), ("inline", [], ["a.cc:5:8"])])
async def test_a_member_that_only_hides_another_is_no_sure_override(references, mark, sure, possible):
    text = f"struct Top {{\n  {mark} void go();\n}};\nstruct Leaf : Top {{\n  void go();\n}};\n"
    reply = await references({"a.cc": text}, "a.cc:2:go")
    assert (reply.places[1:], reply.possible) == (sure, possible)


def fail():
    raise LspError(ErrorCode.SERVER_FAILED, "no")


@pytest.mark.parametrize(
    ("implementations", "possible"),
    [(Locations, []), (fail, ["a.go:4:10"]), (lambda: Locations(warnings=["still loading"]), ["a.go:4:10"])],
    ids=["none", "a failure", "a warning"],
)
async def test_only_a_whole_answer_says_that_a_type_does_not_fit_an_interface(references, implementations, possible):
    text = "package a\ntype Shape interface{ Area() }\ntype S struct{}\nfunc (S) Area() {}\n"
    assert (await references({"a.go": text}, "a.go:2:Area", implementations)).possible == possible


async def test_a_file_that_cannot_be_read_may_give_a_type_another_name(references, make_unreadable):
    files = {
        "a.rs": "struct Cart;\nimpl Cart { fn new() {} }\nfn f() { Basket::new(); }\n",
        "b.rs": "use crate::Cart;\n",
    }
    assert (await references(files, "a.rs:2:new")).possible == []
    make_unreadable("b.rs")
    assert (await references(files, "a.rs:2:new")).possible == ["a.rs:3:18"]


async def test_the_steps_of_a_call_share_what_they_learn_of_a_class(project):
    """Here the search by name, the account and the search for unwritten uses all need the base of `Big`."""
    text = "class Top:\n    def go(self): ...\nclass Big(Top):\n    def go(self): ...\nclass Huge(Big): ...\n"
    bases = {2: at(project / "a.py", 1, 7), 4: at(project / "a.py", 3, 7)}

    def answer(query):
        if query.operation is Operation.REFERENCES:
            return Locations([at(project / "a.py", 4, 9)])
        return Locations([bases[query.position.line]] if query.position.line in bases else [])

    async with project.write({"a.py": text}).mounted(LANGUAGES, [stub := Stub(answer)]) as ask:
        reply = await ask.call({"operation": "findReferences", "symbol": "Huge.go"})
    assert reply.sure == ["a.py:2:9", "a.py:4:9"]
    assert sorted(each.position.line for each in stub.queries if each.operation is Operation.DEFINITION) == [2, 4]


async def test_an_override_is_labelled_without_parsing_those_of_a_library(project, tmp_path_factory, parsed):
    library = tmp_path_factory.mktemp("library").resolve() / "far.py"
    library.write_text("class Far(Top):\n    def go(self): ...\n")
    text = "class Top:\n    def go(self): ...\nclass Near(Top):\n    def go(self): ...\n"

    def answer(query):
        if query.operation is Operation.REFERENCES:
            return Locations([at(project / "a.py", 2, 9), at(project / "a.py", 4, 9), at(library, 2, 9)])
        return Locations([at(project / "a.py", 1, 7)])

    entry = ENTRY | {"extensionToLanguage": {".py": "python"}}
    async with project.write({"a.py": text}).mounted(entry, [Stub(answer)]) as ask:
        reply = await ask.references("a.py:2:go")
    assert ("a.py:4:9: (override)" in reply.text, "far.py:2:9" in reply.text) == (True, True), reply.text
    assert parsed == {str(project / "a.py")}
