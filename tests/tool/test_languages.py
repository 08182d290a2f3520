"""Each language's rules, with no server: one that links a place would hide a wrong rule."""

import ast
import logging
import re

import pytest

from dsh_lsp import Locations, Operation
from dsh_tool_lsp.code.languages.catalogue import SHARED_FOLDER, all_languages, language_for
from dsh_tool_lsp.code.source import tree
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.code.source.trees import Trees
from dsh_tool_lsp.meaning.account.rules import RULES
from tests.support.marked import CASES, FOLDER
from tests.support.project import CHECKOUT
from tests.support.stub import Stub, at

TOOL = CHECKOUT / "packages/dsh_tool_lsp/src/dsh_tool_lsp"


async def verdicts(project, caplog, case):
    """The host links only the subject, and resolves nothing."""
    path, line, column = case.subject
    own = Locations([at(project / path, line, column)])
    stub = Stub(lambda query: own if query.operation is Operation.REFERENCES else Locations())
    caplog.set_level(logging.DEBUG, "dsh_tool_lsp")
    async with project.write(case.files).mounted(case.entry, [stub]) as ask:
        arguments = {"operation": "findReferences", "file_path": path, "line": line, "character": column}
        data = (await ask.tool.call(arguments | {"mentions": True})).data
    found = {f"{row['path']}:{row['line']}": "text" if row["text_match"] else "subject" for row in data["locations"]}
    found |= dict(re.findall(r"ruled out (.+:\d+):\d+: (\w+)", caplog.text))
    return found | {f"{row['path']}:{row['line']}": row["reason"] for row in data["possible"]}


@pytest.mark.parametrize("case", CASES, ids=[case.title for case in CASES])
async def test_each_marked_line_gets_its_verdict(project, caplog, case):
    assert await verdicts(project, caplog, case) == case.marks


async def test_without_its_grammar_a_language_rules_nothing_out(project, caplog, monkeypatch):
    case = next(case for case in CASES if case.title == "python: a local variable")
    monkeypatch.setattr(language_for("a.py", None).syntax, "grammar", "not_installed:language")
    assert set((await verdicts(project, caplog, case)).values()) == {"subject", "unresolved"}


def test_every_language_and_every_rule_has_marked_lines():
    assert {path.parent.name for path in TOOL.glob("code/languages/*/uses.scm")} == {
        path.stem for path in FOLDER.iterdir()
    }
    marks = {mark for case in CASES for mark in case.marks.values()}
    assert {rule.__name__ for rule in RULES} - marks == {"a_key_names_data"}  # what it rules out counts as text


def test_no_file_outside_its_folder_names_a_language_or_a_node():
    words = {word for each in all_languages() for word in (each.name, *each.ids, *each.extensions)}
    for grammar in {tree.grammar_of(each.syntax.grammar) for each in all_languages() if each.syntax.grammar}:
        words |= {
            kind for number in range(grammar.node_kind_count) if "_" in (kind := grammar.node_kind_for_id(number))
        }
    words -= {"_", "__all__", "file_path", ".html", ".htm"}  # the last two are prose, where they hold no code
    of_one_language = {each for each in TOOL.glob("code/languages/*/*.py") if each.parent.name != SHARED_FOLDER}
    for path in set(TOOL.rglob("*.py")) - of_one_language:
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        assert not words & {node.value for node in nodes if isinstance(node, ast.Constant)}, path
        modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
        own = {name.split(".")[3] for name in modules if name.startswith("dsh_tool_lsp.code.languages.")}
        assert own <= {SHARED_FOLDER, *(each.stem for each in TOOL.glob("code/languages/*.py"))}, path


def test_the_test_by_text_passes_over_no_declaration():
    """On our own source, and on all the marked files."""
    texts = {str(path): path.read_text("utf-8") for path in sorted(TOOL.rglob("*.py"))}
    texts |= {f"{number}/{path}": text for number, case in enumerate(CASES) for path, text in case.files.items()}
    for path, text in texts.items():
        document = Document(path, text, language_for(path, None), Trees())
        for each in filter(lambda each: each.name and each.sound, document.facts.declarations):
            assert document.language.syntax.may_declare(text, each.offset, each.offset + len(each.name)), each
        for offset in document.facts.exported:
            assert document.language.modules.may_export_as_default(text, *document.name_at(offset).span)


def test_a_file_that_only_imports_a_name_need_not_be_parsed():
    def may_declare(text):
        return Document("a.py", text, language_for("a.py", None), Trees()).may_declare("Cart")

    assert not may_declare("from shop import Cart\nimport os\n\nLIMIT = 1\n")
    assert may_declare("from shop import Cart; Cart = wrap(Cart)\n")
    assert may_declare("from shop import Basket as Cart\n")


async def test_namesakes_in_two_packages_are_told_apart_with_no_server(project):
    project.write({f"{name}/session.go": f"package {name}\n\ntype Session struct{{}}\n" for name in ("mail", "shop")})
    stub = Stub()
    async with project.mounted({"host": "stub", "extensionToLanguage": {".go": "go"}}, [stub]) as ask:
        reply = await ask.call({"operation": "goToDefinition", "symbol": "Session"})
    assert "names 2 symbols" in reply.text
    assert stub.queries == []
