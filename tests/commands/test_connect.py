"""`dsh-lsp connect` on the files of settings. `tests/agents` has it with the real programs."""

import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsh_lsp.agents import jsonc
from dsh_lsp.agents.parts import Hooks
from tests.support.project import Project

OPENCODE, PATCHES = ".config/opencode/opencode.json", ".dsh/cordis.patch.yml"
KEYS = st.sampled_from(["a", "b", "//", "é"])
VALUES = st.recursive(
    st.sampled_from([1, None, "/* } ,"]), lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner)
)


@pytest.fixture
def user(tmp_path, monkeypatch):
    """A home of its own, in which no agent program is on PATH."""
    folder = Project(tmp_path.resolve() / "user")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder.root))
    for name in ("XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", str(folder / "bin"))
    return folder


@st.composite
def written(draw, value):
    """As people write it: with comments, any spacing and trailing commas."""

    def blank():
        return draw(st.sampled_from(["", " ", "\n  ", " // note, }\n", "/* note */", "\r\n"]))

    if not isinstance(value, dict | list):
        return json.dumps(value)
    pairs = value.items() if isinstance(value, dict) else ((None, each) for each in value)
    members = [f"{blank()}{json.dumps(key) + ':' if key else ''}{draw(written(each))}{blank()}" for key, each in pairs]
    body = ",".join(members) + ("," if members and draw(st.booleans()) else "") + blank()
    return f"{{{body}}}" if isinstance(value, dict) else f"[{body}]"


@given(st.data(), st.dictionaries(KEYS, VALUES))
def test_adding_and_removing_keep_every_other_value_and_comment(data, document):
    text = data.draw(written(document))
    added = jsonc.added(text, ["new", "list", -1], {"x": 1})
    assert jsonc.loads(added) == document | {"new": {"list": [{"x": 1}]}}
    undone = jsonc.removed(added, ["new", "list", 0])
    assert "".join(undone.split()) == "".join(text.split())
    assert jsonc.loads(undone) == document
    for key in document:
        assert jsonc.loads(jsonc.removed(text, [key])) == {name: document[name] for name in document if name != key}


@pytest.mark.parametrize(
    ("program", "name", "text"),
    [
        ("opencode", OPENCODE, '{\n  "theme": "dark" // mine\n}\n'),
        ("opencode", f"{OPENCODE}c", '\ufeff{\r\n\t"mcp": {\r\n\t\t"other": {},\r\n\t},\r\n}'),
        ("deepseek", PATCHES, "# mine\r\n- id: a\r\n  config: !!js f()\r\n"),
        ("deepseek", PATCHES, "# mine\n[]\n"),
    ],
)
async def test_it_is_shown_done_once_and_undone_to_the_byte(project, user, program, name, text):
    user.write({name: text})
    assert ("would change" in (await project.run("connect", program, "--print")).out, user.read(name)) == (True, text)
    run = await project.run("connect", program)
    connected = user.read(name)
    assert (run.status, "dsh-lsp" in connected, "`dsh-lsp init`" in run.out) == (0, True, True)
    assert ("already connected" in (await project.run("connect", program)).out, user.read(name)) == (True, connected)
    assert "(connected" in (await project.run("doctor")).out
    await project.run("connect", "--remove")
    assert (user.read(name), (user / ".config/opencode/plugins/dsh-lsp.js").exists()) == (text, False)


@pytest.mark.parametrize(
    ("program", "name", "text", "cause"),
    [
        ("opencode", OPENCODE, '{"a": 1 "b": 2}', "line 1 column 9"),
        ("opencode", OPENCODE, '{"mcp": []}', "unexpected type"),
        ("opencode", OPENCODE, '{"mcp": {"lsp": {"command": ["other"]}}}', "another server"),
        ("codex", ".codex/config.toml", "a = ", "cannot be read"),
        ("claude", ".claude.json", "{", "cannot be read"),
        ("deepseek", PATCHES, "a: 1\n", "no list"),
        ("gemini", ".gemini/settings.json", "{}", "gemini is not on PATH"),
    ],
)
async def test_what_cannot_be_done_changes_nothing(project, user, program, name, text, cause):
    user.write({name: text})
    run = await project.run("connect", program)
    assert (run.status, cause in run.err) == (1, True), run.err
    assert {path: path.read_text() for path in user.root.rglob("*") if path.is_file()} == {user / name: text}


async def test_with_no_program_or_an_unknown_one_it_says_which_there_are(project, user):
    assert "looked for claude, codex" in (await project.run("connect")).err
    assert 'not "vim"' in (await project.run("connect", "vim")).err


async def test_the_hooks_are_left_out_where_there_is_no_daemon(project, user):
    run = await project.run("connect", "opencode")
    has_hooks = (user / ".config/opencode/plugins/dsh-lsp.js").exists()
    assert has_hooks == ("hooks are left out" not in run.out) == (os.name != "nt")


def test_the_user_s_hooks_keep_their_places_and_ours_follow_a_moved_program(tmp_path):
    theirs = {"hooks": [{"type": "command", "command": "notify"}]}
    path = tmp_path / "hooks.json"
    path.write_text(before := json.dumps({"hooks": {"Stop": [theirs]}}, indent=2))
    for program in ("/old/dsh-lsp", "/my tools/dsh-lsp"):
        hooks = Hooks(path, [program, "hook", "codex"], {"Stop": "", "PostToolUse": "Bash"}, 15)
        for step in hooks.adding():
            step.take()
    ours = {"type": "command", "command": "'/my tools/dsh-lsp' hook codex", "timeout": 15}
    events = {"Stop": [theirs, {"hooks": [ours]}], "PostToolUse": [{"matcher": "Bash", "hooks": [ours]}]}
    assert (json.loads(path.read_text()), hooks.adding()) == ({"hooks": events}, [])
    hooks.removing()[0].take()
    assert path.read_text() == before
