"""`dsh-lsp connect` on the files of settings. `tests/agents` has it with the real programs."""

import json
import os
import shlex
import stat
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsh_lsp.agents import jsonc
from dsh_lsp.agents.codex import Toml
from dsh_lsp.agents.parts import Hooks
from tests.support import lacking
from tests.support.project import PROGRAM, Project

OPENCODE, PATCHES = ".config/opencode/opencode.json", ".dsh/cordis.patch.yml"
CLAUDE, CLAUDE_STATE, GEMINI = ".claude/settings.json", ".claude.json", ".gemini/settings.json"
CODEX, CODEX_HOOKS = ".codex/config.toml", ".codex/hooks.json"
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
    monkeypatch.setenv("MY_TOKEN", "hunter2")
    return folder


def files_of(user):
    return {path: path.read_bytes() for path in user.root.rglob("*") if path.is_file()}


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
    assert jsonc.removed(added, ["new", "list", 0]) == text
    for key in document:
        assert jsonc.loads(jsonc.removed(text, [key])) == {name: document[name] for name in document if name != key}


@given(
    st.data(), st.sampled_from([{}, {"Stop": []}, {"Stop": [{"hooks": []}], "a": 1}, {"PostToolUse": [], "Stop": []}])
)
def test_hooks_leave_no_byte_behind_whatever_was_there(tmp_path_factory, data, events):
    path = tmp_path_factory.mktemp("hooks") / "hooks.json"
    path.write_bytes(before := data.draw(written({"hooks": events})).encode())
    for program in ("old", "new"):
        hooks = Hooks(
            path, [str(path.parent / program / "dsh-lsp"), "hook", "codex"], {"Stop": "", "PostToolUse": "a"}, 1
        )
        hooks.adding()[0].take()
    hooks.removing()[0].take()
    assert path.read_bytes() == before


TOML_LINES = [
    "",
    "# note",
    "a = 1 # note",
    '[mcp_servers.other]\ncommand = "x"',
    "[mcp_servers]",
    "[b]\nc = [\n[1],\n]",
]


@given(st.lists(st.sampled_from(TOML_LINES), unique=True), st.sampled_from(["\n", "\r\n"]), st.booleans())
def test_codex_s_entry_leaves_no_byte_behind(lines, newline, ends_its_line):
    text = ("\n".join(lines) + "\n" * ends_its_line).replace("\n", newline)
    added = Toml().added(text, "mcp_servers", {"command": "é", "args": ["mcp"]})
    assert tomllib.loads(added)["mcp_servers"]["lsp"] == {"command": "é", "args": ["mcp"]}
    assert Toml().removed(added, "mcp_servers") == text


def test_codex_s_entry_goes_with_its_own_tables_and_without_the_user_s_comments():
    ours = '\n[mcp_servers.lsp]\ncommand = "x"\n\n[mcp_servers.lsp.tools.lsp]\napproval_mode = "approve"\n'
    before, after = "a = 1\n", '\n# mine\n[projects."/a"]\ntrust_level = "trusted"\n'
    assert Toml().removed(before + ours + after, "mcp_servers") == before + after


WITH_A_TOKEN = (
    '{\n  "mcpServers": {\n    "mine": {"command": "x", "env": {"A": "${MY_TOKEN}", "B": "$MY_TOKEN"}}\n  }\n}'
)
AS_SAVED = ["", "\n", "{}", "{\n}\n", '{"a":1}', '{ "mcpServers": {}, "hooks": {"Stop": [ ]} }\n', WITH_A_TOKEN]


@pytest.mark.parametrize(
    ("program", "name", "text"),
    [
        *(("gemini", GEMINI, text) for text in AS_SAVED),
        ("claude", CLAUDE_STATE, WITH_A_TOKEN),
        ("claude", CLAUDE, '{\r\n\t"env": {"A": "${MY_TOKEN}"}\r\n}\r\n'),
        ("codex", CODEX_HOOKS, '{"hooks": {}}'),
        ("codex", CODEX, ""),
        ("codex", CODEX, "[mcp_servers.mine] # mine\ncommand  = 'x'\nenv = { A = \"${MY_TOKEN}\" }\n# the end"),
        ("codex", CODEX, 'mcp_servers = {mine = {command = "x"}}\n'),
        ("opencode", OPENCODE, '{\n  "theme": "{env:MY_TOKEN}" // mine\n}\n'),
        ("opencode", f"{OPENCODE}c", '\ufeff{\r\n\t"mcp": {\r\n\t\t"other": {},\r\n\t},\r\n}'),
        ("deepseek", PATCHES, "# mine\r\n- id: a\r\n  config: !!js process.env.MY_TOKEN\r\n"),
        *(("deepseek", PATCHES, text) for text in ("# mine\n[]\n", "[ ] # mine", "# mine\n", "- id: a", "")),
    ],
)
async def test_it_is_shown_done_once_and_undone_to_the_byte(project, user, program, name, text):
    before = files_of(user.write({name: text}))
    assert ("would change" in (await project.run("connect", program, "--print")).out, files_of(user)) == (True, before)
    run = await project.run("connect", program)
    connected = files_of(user)
    assert (run.status, connected != before, "`dsh-lsp init`" in run.out) == (0, True, True), run
    assert [path for path, content in connected.items() if b"hunter2" in content] == []
    assert ("already connected" in (await project.run("connect", program)).out, files_of(user)) == (True, connected)
    assert "(connected" in (await project.run("doctor")).out
    await project.run("connect", "--remove")
    assert files_of(user) == before


OWN_COMMANDS = ["./format.sh; dsh-lsp hook claude", f"/a/format.sh&&{PROGRAM} hook claude", "uvx dsh-lsp hook claude"]


@lacking.HOOKS
@pytest.mark.parametrize("command", OWN_COMMANDS)
async def test_a_command_of_the_user_s_that_runs_our_hook_stays(project, user, command):
    group = {"hooks": [{"type": "command", "command": command}]}
    before = files_of(user.write({CLAUDE: json.dumps({"hooks": {"Stop": [group]}}, indent=2)}))
    await project.run("connect", "claude")
    events = json.loads(user.read(CLAUDE))["hooks"]
    assert (events["Stop"], len(events)) == ([group], 8)
    said = (await project.run("connect", "claude", "--remove")).out
    assert (files_of(user), "still runs dsh-lsp" in said, "no longer connected" in said) == (before, True, False)


@lacking.HOOKS
async def test_a_connection_without_the_starts_of_turns_and_calls_is_brought_up_to_date(project, user):
    await project.run("connect", "claude")
    current, hook = user.read(CLAUDE), {"type": "command", "command": f"{PROGRAM} hook claude", "timeout": 15}
    matchers = {"PostToolUse": {"matcher": "Edit|MultiEdit|Write|NotebookEdit|Bash"}, "SessionStart": {}, "Stop": {}}
    user.write({CLAUDE: json.dumps({"hooks": {name: [each | {"hooks": [hook]}] for name, each in matchers.items()}})})
    assert "Claude Code (its connection is out of date" in (await project.run("doctor")).out
    await project.run("connect", "claude")
    assert json.loads(user.read(CLAUDE)) == json.loads(current)
    assert "Claude Code (connected)" in (await project.run("doctor")).out


async def test_an_entry_that_the_user_wrote_stays(project, user):
    before = files_of(user.write({CODEX: '[mcp_servers.lsp]\ncommand = "sh"\nargs = ["-c", ". ~/env; dsh-lsp mcp"]\n'}))
    await project.run("connect", "codex")
    assert "mcp_servers.lsp" in (await project.run("connect", "codex", "--remove")).out
    assert files_of(user) == before


@pytest.mark.parametrize(("program", "name"), [("gemini", GEMINI), ("codex", CODEX)])
async def test_an_entry_follows_a_moved_program_and_keeps_what_the_user_added(project, user, program, name):
    gone = json.dumps(str(user / "gone" / "dsh-lsp"))
    texts = {
        GEMINI: f'{{"mcpServers": {{"lsp": {{"command": {gone}, "args": ["mcp"], "timeout": 5}}}}}}',
        CODEX: f'[mcp_servers.lsp]\ncommand = {gone}\nargs = ["mcp"]\ntimeout = 5\n',
    }
    user.write({name: texts[name]})
    assert "out of date" in (await project.run("doctor")).out
    await project.run("connect", program)
    entry = Toml().parse(user.read(name))["mcp_servers"] if name == CODEX else json.loads(user.read(name))["mcpServers"]
    assert (os.path.samefile(entry["lsp"]["command"], PROGRAM), entry["lsp"]["timeout"]) == (True, 5)


@pytest.mark.parametrize(
    ("program", "name", "text", "setting"),
    [
        ("claude", CLAUDE, '{"disableAllHooks": true}', "the hooks are off, by disableAllHooks"),
        ("claude", "../project/.claude/settings.local.json", '{"disableAllHooks": true}', "settings.local.json"),
        ("codex", CODEX, "[features]\nhooks = false\n", "the hooks are off, by features.hooks"),
        ("gemini", GEMINI, '{"hooksConfig": {"enabled": false}}', "the hooks are off, by hooksConfig.enabled"),
        ("gemini", GEMINI, '{"mcp": {"allowed": ["other"]}}', "the tool is off, by mcp.allowed"),
        ("opencode", "../project/opencode.json", '{"mcp": {"lsp": {"enabled": false}}}', "the tool is off"),
    ],
)
async def test_what_a_setting_turns_off_is_not_called_connected(project, user, program, name, text, setting):
    user.write({name: text})
    for words in (["connect", program], ["connect", program], ["doctor"]):
        said = (await project.run(*words)).out
        assert (setting in said, " connected" in said or "(connected" in said) == (True, False), said


async def test_a_project_s_setting_can_turn_the_hooks_back_on(project, user):
    user.write({CLAUDE: '{"disableAllHooks": true}'})
    project.write({".claude/settings.json": '{"disableAllHooks": false}'})
    assert "is connected" in (await project.run("connect", "claude")).out


@lacking.HOOKS
async def test_a_read_only_file_is_refused_before_any_is_changed(project, user):
    before = files_of(user.write({CLAUDE: "{}", CLAUDE_STATE: "{}"}))
    (user / CLAUDE).chmod(0o444)
    run = await project.run("connect", "claude")
    assert (run.status, "it is read-only" in run.err, files_of(user)) == (1, True, before)


@lacking.OWNERS
async def test_root_takes_over_no_file_of_another_user(project, user, another_user):
    user.write({CLAUDE_STATE: "{}"})
    (user / CLAUDE_STATE).chmod(0o640)
    for path in (user.root, user / CLAUDE_STATE):
        os.chown(path, *another_user)
    assert (await project.run("connect", "claude")).status == 0
    found = {path.name: path.stat() for path in user.root.rglob("*")}
    assert {(each.st_uid, each.st_gid) for each in found.values()} == {another_user}
    assert [stat.S_IMODE(found[name].st_mode) for name in (".claude.json", "settings.json")] == [0o640, 0o600]


@lacking.SYMLINKS
@pytest.mark.parametrize("link", [os.symlink, os.link])
async def test_a_file_that_is_linked_from_the_user_s_dotfiles_stays_linked(project, user, link):
    user.write({"dotfiles/claude.json": "{}"})
    link(user / "dotfiles/claude.json", user / CLAUDE_STATE)
    await project.run("connect", "claude")
    assert "mcpServers" in user.read("dotfiles/claude.json")
    await project.run("connect", "claude", "--remove")
    assert (user.read(CLAUDE_STATE), (user / CLAUDE_STATE).samefile(user / "dotfiles/claude.json")) == ("{}", True)


@pytest.mark.parametrize(
    ("program", "name", "text", "cause"),
    [
        ("opencode", OPENCODE, '{"a": 1 "b": 2}', "line 1 column 9"),
        ("opencode", OPENCODE, '{"mcp": []}', "unexpected type"),
        ("opencode", OPENCODE, '{"mcp": {"lsp": {"command": ["other"]}}}', "another server"),
        ("codex", ".codex/config.toml", "a = ", "cannot be read"),
        ("claude", ".claude.json", "{", "cannot be read"),
        ("deepseek", PATCHES, "a: 1\n", "no list"),
        ("gemini", GEMINI, '{"mcpServers": 1}', "unexpected type"),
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
    for program in (str(tmp_path / "old/dsh-lsp"), str(tmp_path / "my tools/dsh-lsp")):
        hooks = Hooks(path, [program, "hook", "codex"], {"Stop": "", "PostToolUse": "Bash"}, 15)
        for step in hooks.adding():
            step.take()
    ours = {"type": "command", "command": f"{shlex.quote(program)} hook codex", "timeout": 15}
    events = {"Stop": [theirs, {"hooks": [ours]}], "PostToolUse": [{"matcher": "Bash", "hooks": [ours]}]}
    assert (json.loads(path.read_text()), hooks.adding()) == ({"hooks": events}, [])
    hooks.removing()[0].take()
    assert path.read_text() == before
