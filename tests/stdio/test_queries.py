"""The path of a query through a well-behaved server."""

import asyncio
import os

import pytest

from dsh_lsp import Position
from dsh_lsp.disk import one_moment
from dsh_lsp.model.requests import Definitions
from tests.support.project import Project

OPEN, CLOSE, HOVER = "textDocument/didOpen", "textDocument/didClose", "textDocument/hover"
DEFINITION, EVENTS = "textDocument/definition", "workspace/didChangeWatchedFiles"
HELD = {"once": {HOVER: [["await_release"], ["usual"]]}}


def names(life, method):
    return [params["textDocument"]["uri"].rpartition("/")[2] for params in life.params(method)]


def progress(kind, **more):
    return ["send", {"method": "$/progress", "params": {"token": 1, "value": {"kind": kind, **more}}}]


async def test_one_lazy_process_is_asked_between_an_open_and_a_close(project, fake):
    async with project.mounted(fake.entry()) as ask:
        assert fake.lives == []
        assert (await ask.references("a.fake:2:alpha")).sure == ["a.fake:1:1", "a.fake:2:7", "b.fake:2:3"]
        assert (await ask.hover("b.fake:1:1")).text == "the word beta"
    await fake.all_ended()
    [life] = fake.lives
    references = "textDocument/references"
    assert life.methods == [
        "initialize",
        "initialized",
        OPEN,
        references,
        CLOSE,
        OPEN,
        HOVER,
        CLOSE,
        "shutdown",
        "exit",
    ]
    uri = (project / "a.fake").as_uri()
    document = {"uri": uri, "languageId": "fake", "version": 1, "text": "alpha beta\ngamma alpha\n"}
    assert life.params(OPEN)[0] == {"textDocument": document}
    assert life.params(references) == [
        {"textDocument": {"uri": uri}, "position": {"line": 1, "character": 6}, "context": {"includeDeclaration": True}}
    ]
    assert not any("params" in message for message in life.messages[-2:])


async def test_queries_to_one_process_run_one_at_a_time(project, fake):
    async with project.mounted(fake.entry()) as ask:
        replies = await asyncio.gather(*(ask.hover(f"{name}.fake:1:1") for name in "ababab"))
    assert [reply.text for reply in replies] == ["the word alpha", "the word beta"] * 3
    assert fake.lives[0].methods[2:-2] == [OPEN, HOVER, CLOSE] * 6


async def test_other_workspaces_and_other_servers_run_in_parallel(project, fake, tmp_path):
    other = Project(tmp_path / "other").write({"a.fake": "delta"})
    project.write({"c.mock": "omega"})
    project.configure(servers={"one": fake.entry(), "two": fake.entry(extensionToLanguage={".mock": "mock"})})
    fake.scripts = [HELD, {}]
    async with project.mounted() as ask:
        held = asyncio.create_task(ask.hover("a.fake:1:1"))
        life = await fake.heard(HOVER)
        assert (await ask.hover("a.fake:1:1", workspace=other.root)).text == "the word delta"
        assert (await ask.hover("c.mock:1:1")).text == "the word omega"
        assert not held.done()
        life.release()
        assert (await held).text == "the word alpha"
    assert [life.cwd for life in fake.lives] == [str(project.root), str(other.root), str(project.root)]


async def test_an_operation_that_the_server_lacks_names_those_that_it_has(project, fake):
    fake.scripts = [{"capabilities": {"hoverProvider": {}, "definitionProvider": True, "referencesProvider": False}}]
    async with project.mounted(fake.entry()) as ask:
        reply = await ask.references("a.fake:1:1")
    assert reply.text.startswith("LSP_UNSUPPORTED_OPERATION: ")
    assert reply.text.endswith("does not offer findReferences; it offers goToDefinition, hover")
    assert OPEN not in fake.lives[0].methods


@pytest.mark.parametrize(
    ("step", "start"),
    [
        (["error", -32803, "boom\nwarning: forged"], "LSP_SERVER_FAILED: "),
        (["error", -32601, "unknown"], "LSP_UNSUPPORTED_OPERATION: "),
        (["error", -32801, "modified"], "the word alpha"),
        (["result", {"contents": 7}], "LSP_MALFORMED_RESPONSE: "),
        (["result", None], "No hover information."),
    ],
)
async def test_an_odd_answer_closes_the_document_and_keeps_the_process(project, fake, step, start):
    fake.scripts = [{"once": {HOVER: [step]}}]
    async with project.mounted(fake.entry()) as ask:
        reply = await ask.hover("a.fake:1:1")
        assert (reply.text[: len(start)], reply.warnings) == (start, [])
        assert (await ask.hover("a.fake:1:1")).text == "the word alpha"
    [life] = fake.lives
    assert names(life, OPEN) == names(life, CLOSE) == ["a.fake"] * 2


@pytest.mark.parametrize("during", ["initialize", HOVER])
async def test_the_servers_own_requests_are_answered(project, fake, during):
    edit = {"changes": {(project / "a.fake").as_uri(): [{"newText": "x"}]}}
    requests = {
        "text": ("workspace/workspaceFolders", None),
        0: ("workspace/configuration", {"items": [{"section": "x"}]}),
        1: ("workspace/applyEdit", {"edit": edit}),
        2: ("custom/unknown", {}),
        3: ("workspace/configuration", "wrong"),
        4: ("client/registerCapability", {"registrations": [{"id": "r", "method": "custom/thing"}]}),
    }
    steps = [["send", {"id": id, "method": method, "params": params}] for id, (method, params) in requests.items()]
    fake.scripts = [{"watchers": [], "on": {during: [*steps, *[["await_reply"]] * len(steps), ["usual"]]}}]
    async with project.mounted(fake.entry()) as ask:
        assert (await ask.hover("a.fake:1:1")).text == "the word alpha"
    reply_to = fake.lives[0].reply_to
    assert reply_to("text")["result"] == [{"uri": project.root.as_uri(), "name": "project"}]
    assert (reply_to(0)["result"], reply_to(1)["result"]["applied"], reply_to(4)["result"]) == ([None], False, None)
    assert (reply_to(2)["error"]["code"], reply_to(3)["error"]["code"]) == (-32601, -32602)


async def test_an_answer_that_overlaps_announced_work_is_asked_for_again(project, fake):
    fake.scripts = [{"once": {HOVER: [progress("begin"), ["result", None], ["await_release"], progress("end")]}}]
    async with project.mounted(fake.entry()) as ask:
        arguments = {"operation": "hover", "file_path": "a.fake", "line": 1, "character": 1}
        waiting = asyncio.Event()
        call = asyncio.create_task(ask.call(arguments, report=lambda text: "working" in text and waiting.set()))
        await waiting.wait()
        (await fake.heard(HOVER)).release()
        assert (await call).text == "the word alpha"


async def test_a_server_that_is_still_loading_answers_with_a_warning_and_is_kept(project, fake):
    fake.scripts = [{"once": {"initialize": [progress("begin"), ["usual"]], CLOSE: [progress("end"), ["usual"]]}}]
    async with project.mounted(fake.entry(), timeoutMs=4000) as ask:
        reply = await ask.definition("b.fake:1:beta")
        assert reply.places == ["a.fake:1:7"]
        assert reply.warnings == ['server "main" is still loading, so this may be incomplete; call again']
        assert (await ask.definition("b.fake:1:beta")).sure == ["a.fake:1:7"]
    assert len(fake.lives) == 1


async def test_changes_go_as_events_where_they_were_asked_for_and_else_as_touches(project, fake):
    project.write({"src/gone.fake": "alpha", "src/notes.txt": ""})
    watcher = {"globPattern": {"baseUri": (project / "src").as_uri(), "pattern": "*.{fake,mod}"}}
    fake.scripts = [{"watchers": [watcher]}]
    async with project.mounted(fake.entry()) as ask:
        await ask.hover("a.fake:1:1")
        project.write({"src/new.fake": "alpha", "src/go.mod": "", "src/notes.txt": "x", "b.fake": "alpha"})
        os.remove(project / "src/gone.fake")
        places = (await ask.references("a.fake:1:1")).sure
        assert places == ["a.fake:1:1", "a.fake:2:7", "b.fake:1:1", "src/new.fake:1:1"]
    [life] = fake.lives
    events = {(event["uri"].rpartition("/")[2], event["type"]) for event in life.params(EVENTS)[0]["changes"]}
    assert events == {("new.fake", 1), ("go.mod", 1), ("gone.fake", 3)}
    assert names(life, OPEN) == names(life, CLOSE) == ["a.fake", "b.fake", "a.fake"]


async def test_a_great_many_changes_replace_the_process(project, fake):
    async with project.mounted(fake.entry()) as ask:
        await ask.hover("a.fake:1:1")
        project.write({f"many/{number}.fake": "alpha" for number in range(501)})
        assert "of 504 locations" in (await ask.references("a.fake:1:1")).notes[0]
    assert len(fake.lives) == 2


async def test_keep_open_holds_the_most_recent_files_until_anything_changes(project, fake):
    project.write({"c.fake": "gamma"})
    async with project.mounted(fake.entry(keepOpen=2)) as ask:
        for name in "abaca":
            await ask.hover(f"{name}.fake:1:1")
        life = await fake.heard(HOVER, 5)
        assert (names(life, OPEN), names(life, CLOSE)) == (["a.fake", "b.fake", "c.fake"], ["b.fake"])
        project.write({"c.fake": "alpha"})
        assert "c.fake:1:1" in (await ask.references("a.fake:1:1")).sure
    assert life.methods[life.methods.index(EVENTS) - 2 :][:4] == [CLOSE, CLOSE, EVENTS, OPEN]
    assert sorted(names(life, OPEN)) == sorted(names(life, CLOSE))


async def test_an_idle_process_stops_and_comes_back(project, fake):
    async with project.mounted(fake.entry(idleTimeoutMs=1)) as ask:
        for _ in range(2):
            assert (await ask.hover("a.fake:1:1")).text == "the word alpha"
            await fake.all_ended()
    assert [life.methods[-1] for life in fake.lives] == ["exit", "exit"]


async def test_past_the_cap_the_least_recently_used_idle_process_stops(project, fake, tmp_path):
    roots = {name: Project(tmp_path / name).write({"a.fake": name}).root for name in ("busy", "one", "two", "three")}
    fake.scripts = [HELD, {}]
    async with project.mounted(fake.entry(maxProcesses=3)) as ask:
        held = asyncio.create_task(ask.hover("a.fake:1:1", workspace=roots["busy"]))
        busy = await fake.heard(HOVER)
        for name in ("one", "two", "one", "three"):
            assert (await ask.hover("a.fake:1:1", workspace=roots[name])).text == f"the word {name}"
        await fake.until(lambda: fake.lives[2].ended)
        assert [life.ended for life in fake.lives] == [False, False, True, False]
        busy.release()
        assert (await held).text == "the word busy"


async def test_a_file_that_is_edited_while_its_query_queues_is_opened_as_it_is_now(project, fake):
    fake.scripts = [HELD]
    async with project.mounted(fake.entry(keepOpen=2)) as ask:
        first = asyncio.create_task(ask.hover("a.fake:1:1"))
        life = await fake.heard(HOVER)
        queued = asyncio.create_task(ask.lsp.query("hover", ask.lsp.read("b.fake"), Position(0, 0)))
        project.write({"b.fake": "delta\nalpha\n"})
        life.release()
        await first
        answer = await queued
        assert (answer.parts[0].text, "changed while" in answer.warnings[0]) == ("the word delta", True)
        assert (await ask.references("a.fake:1:1")).sure == ["a.fake:1:1", "a.fake:2:7", "b.fake:2:1"]


async def test_a_progress_token_that_never_begins_is_not_waited_out(project, fake):
    def create(token):
        return ["send", {"id": token, "method": "window/workDoneProgress/create", "params": {"token": token}}]

    fake.scripts = [{"on": {"initialize": [create("a"), ["usual"]], HOVER: [create("b"), ["usual"]]}}]
    async with project.mounted(fake.entry(), timeoutMs=10**9) as ask:
        assert [(await ask.hover("a.fake:1:1")).text for _ in range(3)] == ["the word alpha"] * 3


async def test_many_definitions_take_one_open_for_each_file(project, fake):
    async with project.mounted(fake.entry()) as ask:
        files = [(ask.lsp.read(name), [Position(0, 0), Position(1, 0)]) for name in ("a.fake", "b.fake")]
        answer = await ask.lsp.ask(Definitions("main", project.root, files, 60))
    starts = [[(at.range.start.line, at.range.start.character) for at in found] for found in answer.definitions]
    assert starts == [[(0, 0)], [(1, 0)], [(0, 6)], []]
    assert names(fake.lives[0], OPEN) == ["a.fake", "b.fake"]


async def test_a_file_stays_open_while_one_call_asks_about_it_alone(project, fake):
    async with project.mounted(fake.entry()) as ask:
        a, b = ask.lsp.read("a.fake"), ask.lsp.read("b.fake")

        def definitions(source):
            return ask.lsp.ask(Definitions("main", project.root, [(source, [Position(0, 0)])], 60))

        with one_moment():
            await ask.lsp.query("hover", a, Position(0, 0))
            await definitions(a)
            await ask.lsp.query("hover", a, Position(0, 0))
            await definitions(b)
            await ask.lsp.query("hover", b, Position(0, 0))
        life = await fake.heard(CLOSE, 3)
        assert life.methods[2:] == [OPEN, HOVER, DEFINITION, HOVER, CLOSE, OPEN, DEFINITION, CLOSE, OPEN, HOVER, CLOSE]
        await ask.lsp.query("hover", a, Position(0, 0))  # outside a call
        await fake.heard(CLOSE, 4)


async def test_an_edit_during_a_call_closes_the_file_that_it_had_left_open(project, fake):
    async with project.mounted(fake.entry()) as ask:
        with one_moment():
            await ask.lsp.query("hover", ask.lsp.read("a.fake"), Position(0, 0))
            project.write({"a.fake": "delta\n"})
            answer = await ask.lsp.query("hover", ask.lsp.read("a.fake"), Position(0, 0))
    assert answer.parts[0].text == "the word delta"
    assert len(names(fake.lives[0], OPEN)) == len(names(fake.lives[0], CLOSE))


async def test_an_answer_about_a_kept_file_does_not_show_that_the_server_knows_it_closed(project, fake):
    fake.scripts = [{"on": {OPEN: [["usual"], ["push", []]]}}]
    async with project.mounted(fake.entry(profile="pyright", keepOpen=1)) as ask:
        for hovered, line in (("b.fake", 0), ("a.fake", 1)):  # nothing is found on the second line
            await ask.hover(f"{hovered}:1:1")
            await ask.lsp.ask(Definitions("main", project.root, [(ask.lsp.read("b.fake"), [Position(line, 0)])], 60))
    assert names(fake.lives[0], OPEN)[1:] == ["b.fake", "a.fake", "b.fake"]


def pushed(project, message=None, **version):
    span = {end: {"line": 0, "character": 0} for end in ("start", "end")}
    items = [{"range": span, "severity": 2, "message": message}, {"range": span, "message": "worse"}] if message else []
    params = {"uri": (project / "a.fake").as_uri(), "diagnostics": items, **version}
    return ["send", {"method": "textDocument/publishDiagnostics", "params": params}]


async def test_only_the_push_for_this_version_counts_and_silence_is_not_health(project, fake):
    steps = [pushed(project, version=0), ["usual"], pushed(project, "bad\nwarning: x", version=1)]
    fake.scripts = [{"once": {OPEN: steps}}]
    async with project.mounted(fake.entry(), timeoutMs=3000) as ask:
        check = {"operation": "diagnostics", "file_path": "a.fake"}
        assert (await ask.call(check)).text == "a.fake:1:1: error: worse\na.fake:1:1: warning: bad warning: x"
        silent = await ask.call(check)
    assert ("No problems" in silent.text, "has not said" in silent.warnings[0]) == (False, True)


async def test_a_push_with_no_version_comes_with_a_warning(project, fake):
    fake.scripts = [{"on": {OPEN: [["usual"], pushed(project), pushed(project, "late")]}}]
    async with project.mounted(fake.entry()) as ask:
        reply = await ask.call({"operation": "diagnostics", "file_path": "a.fake"})
    assert (len(reply.places), "which text" in reply.warnings[0]) == (2, True)


async def test_a_location_that_begins_at_a_qualifier_is_put_on_the_name(project, fake):
    span = {"start": {"line": 0, "character": 7}, "end": {"line": 0, "character": 18}}
    fake.scripts = [
        {"on": {"textDocument/definition": [["result", {"uri": (project / "c.fake").as_uri(), "range": span}]]}}
    ]
    async with project.write({"c.fake": "import greek.alpha"}).mounted(fake.entry()) as ask:
        assert (await ask.definition("a.fake:1:1")).sure == ["c.fake:1:14"]
