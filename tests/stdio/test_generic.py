"""What LSP allows any server to do, and the generic profile must therefore take."""

import pytest

from tests.support.fake_server import CAPABILITIES

OPEN = "textDocument/didOpen"


def span(line):
    return {"start": {"line": line, "character": 0}, "end": {"line": line, "character": 4}}


def problem(line):
    return {"range": span(line), "message": f"wrong {line}"}


@pytest.mark.parametrize(("first", "second", "lines"), [([], [1], {2}), ([0], [1], {2}), ([0], [0, 1], {1, 2})])
async def test_a_later_push_replaces_an_earlier_one(project, fake, first, second, lines):
    steps = [["usual"], ["push", list(map(problem, first))], ["later", 0.2, "push", list(map(problem, second))]]
    fake.scripts = [{"on": {OPEN: steps}}]
    async with project.mounted(fake.entry(pushQuietMs=2000)) as ask:
        reply = await ask.call({"operation": "diagnostics", "file_path": "a.fake"})
    assert (reply.lines, reply.warnings) == ({f"a.fake:{line}" for line in lines}, [])


@pytest.mark.parametrize("pulled", [[], [0], [0, 1]])
async def test_what_is_pushed_joins_what_is_pulled(project, fake, pulled):
    on = {
        OPEN: [["usual"], ["later", 0.2, "push", [problem(1)]]],
        "textDocument/diagnostic": [["result", {"kind": "full", "items": list(map(problem, pulled))}]],
    }
    fake.scripts = [{"capabilities": CAPABILITIES | {"diagnosticProvider": {}}, "on": on}]
    async with project.mounted(fake.entry(pushQuietMs=2000)) as ask:
        reply = await ask.call({"operation": "diagnostics", "file_path": "a.fake"})
    assert reply.sure == [f"a.fake:{line + 1}:1" for line in sorted({*pulled, 1})]


@pytest.mark.parametrize("uses", [1, 0])
async def test_a_declaration_that_the_server_omits_is_a_location(project, fake, uses):
    project.write({"a.rb": "def total; end\n" + "total\n" * uses})
    found = [{"uri": (project / "a.rb").as_uri(), "range": span(1)}] * uses
    fake.scripts = [
        {"on": {"textDocument/references": [["result", found]], "textDocument/definition": [["result", []]]}}
    ]
    async with project.mounted(fake.entry() | {"extensionToLanguage": {".rb": "ruby"}}) as ask:
        assert (await ask.references("a.rb:1:total")).sure == ["a.rb:1:5", "a.rb:2:1"][: uses + 1]


async def test_the_servers_type_hierarchy_stands_in_for_the_syntax(project, fake):
    def item(name, file, line):
        return {
            "name": name,
            "kind": 5,
            "uri": (project / file).as_uri(),
            "range": span(line),
            "selectionRange": span(line),
        }

    on = {
        "textDocument/prepareTypeHierarchy": [["result", [item("alpha", "a.fake", 0)]]],
        "typeHierarchy/supertypes": [["result", [item("beta", "b.fake", 0)]]],
        "typeHierarchy/subtypes": [["result", [item("gamma", "a.fake", 1)]]],
    }
    fake.scripts = [{"capabilities": CAPABILITIES | {"typeHierarchyProvider": True}, "on": on}]
    async with project.mounted(fake.entry()) as ask:
        assert (await ask("typeHierarchy", "a.fake:1:alpha")).text.split("\n") == [
            "b.fake:1:1: (base of alpha) beta",
            "a.fake:1:1: alpha beta",
            "a.fake:2:1: (subtype of alpha) gamma alpha",
        ]


async def test_a_line_of_hover_text_is_set_off_if_it_reads_as_a_location(project, fake):
    fake.scripts = [{"on": {"textDocument/hover": [["result", {"contents": "At 10:30:00 it is\nb.fake:1:1: used"}]]}}]
    async with project.mounted(fake.entry()) as ask:
        assert (await ask.hover("a.fake:1:alpha")).text == "At 10:30:00 it is\n | b.fake:1:1: used"


async def test_init_names_an_untested_server_for_a_language_that_has_none(project):
    run = await project.write({"a.rb": "", "b.kt": "", "c.cs": ""}).run("init")
    assert all(f'"command": "{each}"' in run.out for each in ("ruby-lsp", "kotlin-lsp", "csharp-ls"))
    assert run.out.count("untested here") == 3
