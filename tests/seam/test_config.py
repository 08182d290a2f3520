"""Which files are read, and what their entries mean."""

import json
import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsh_lsp import LspError, mount
from dsh_lsp.config.expand import expand
from tests.support.stub import ENTRY, Stub


async def servers_of(project, **options):
    stub = Stub()
    async with mount(project.root, plugins=[stub], **options):
        return {server.name: server for server in stub.servers}


def write(folder, **servers):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "lsp.json").write_text(json.dumps({"servers": servers}))
    return folder / "lsp.json"


def serving(*extensions, **more):
    return {"host": "stub", "extensionToLanguage": dict.fromkeys(extensions, "text"), **more}


async def test_a_project_server_replaces_the_users_of_that_name_whole(project, home):
    user = write(home, one=serving(".a", mine=1), two=serving(".b"))
    own = write(project / ".dsh", one=serving(".c", theirs=2))
    servers = await servers_of(project)
    assert (servers["one"].options, servers["one"].extension_to_language) == ({"theirs": 2}, {".c": "text"})
    assert (servers["one"].origin, servers["two"].origin, servers["two"].workspace) == (own, user, project.root)


@pytest.mark.parametrize(
    ("variables", "winner"),
    [({"OMDSH_HOME": "a", "DSH_HOME": "b"}, "a"), ({"OMDSH_HOME": "", "DSH_HOME": "b"}, "b"), ({}, ".dsh")],
)
async def test_the_users_file_is_found_by_the_first_variable_that_is_set(project, home, monkeypatch, variables, winner):
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    monkeypatch.delenv("OMDSH_HOME")
    for name, folder in variables.items():
        monkeypatch.setenv(name, folder and str(home / folder))
    for name in ("a", "b", ".dsh"):
        write(home / name, **{name: ENTRY})
    assert list(await servers_of(project)) == [winner]


async def test_a_named_file_is_read_alone_and_the_projects_can_be_skipped(project, home):
    write(home, user=serving(".a"))
    write(project / ".dsh", own=serving(".b"))
    assert list(await servers_of(project, config=write(home / "other", named=ENTRY))) == ["named"]
    assert list(await servers_of(project, project_config=False)) == ["user"]
    with pytest.raises(LspError, match=r"LSP_CONFIG_INVALID: .*absent\.json: the file does not exist"):
        await servers_of(project, config=home / "absent.json")


async def test_a_disabled_entry_needs_no_other_key_and_hides_the_users(project, home):
    write(home, one=ENTRY)
    write(project / ".dsh", one={"enabled": False, "args": 7})
    assert await servers_of(project) == {}


async def test_the_workspace_is_the_nearest_folder_with_git_else_the_current_one(project, monkeypatch):
    project.write({"deep/er/file": ""})
    monkeypatch.chdir(project / "deep/er")
    async with mount() as lsp:
        assert lsp.workspace == project / "deep/er"
    project.write({".git/HEAD": ""})
    async with mount() as lsp:
        assert lsp.workspace == project.root


async def test_two_servers_of_one_file_cannot_claim_one_extension(project):
    write(project / ".dsh", one=serving(".py"), two=serving("PY"))
    with pytest.raises(LspError, match=r'LSP_CONFLICT: .*"one" and "two" both claim \.py'):
        await servers_of(project)


async def test_the_projects_server_wins_an_extension_from_the_users(project, home):
    write(home, user={"host": "stub", "extensionToLanguage": {".a": "user", ".b": "user"}})
    write(project / ".dsh", own={"host": "stub", "extensionToLanguage": {"A": "own"}})
    project.write({"x.A": "", "x.b": ""})
    async with mount(project.root, plugins=[Stub()]) as lsp:
        assert [lsp.read(name).language_id for name in ("x.A", "x.b")] == ["own", "user"]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"enabled": "false"}, '"enabled" must be true or false, not "false"'),
        ({"enabled": 0}, '"enabled" must be true or false'),
        ({"args": "--stdio"}, '"args" must be a list of strings, not "--stdio"'),
        ({"args": [1]}, '"args" must be a list of strings'),
        ({"env": {"A": 1}}, '"env" must be an object of strings, not an object whose "A" is not a string'),
        ({"env": {"A=B": ""}}, '"env" has a name'),
        ({"command": ["sh"]}, '"command" must be a string'),
        ({"command": " "}, '"command" is empty'),
        ({"command": "s\0h"}, '"command" holds a NUL'),
        ({"keepOpen": True}, '"keepOpen" must be a whole number'),
        ({"keepOpen": -1}, '"keepOpen" must be at least 0'),
        ({"maxProcesses": 0}, '"maxProcesses" must be at least 1'),
        ({"profile": "pyrite"}, '"profile" must be one of ty, pyright'),
        ({"profile": 3}, '"profile" must be a string'),
        ({"configuration": []}, '"configuration" must be an object'),
        ({"extensionToLanguage": {}}, '"extensionToLanguage" is empty'),
        ({"extensionToLanguage": [".py"]}, '"extensionToLanguage" must be an object of strings'),
        ({"extensionToLanguage": {"*.py": "python"}}, '"extensionToLanguage" has "*.py"'),
        ({"extensionToLanguage": {".c": "c", ".C": "cpp"}}, '"extensionToLanguage" gives .c two languages'),
    ],
)
async def test_a_faulty_key_fails_the_start_with_the_file_the_server_and_the_key(project, keys, cause):
    path = write(project / ".dsh", one={"command": "sh", "extensionToLanguage": {".a": "a"}} | keys)
    with pytest.raises(LspError, match=re.escape(f'LSP_CONFIG_INVALID: {path}: server "one": {cause}')):
        await servers_of(project)


@pytest.mark.parametrize("key", ["command", "extensionToLanguage"])
async def test_a_required_key_is_named(project, key):
    entry = {"command": "sh", "extensionToLanguage": {".a": "a"}}
    del entry[key]
    write(project / ".dsh", one=entry)
    with pytest.raises(LspError, match=f'"{key}" is missing'):
        await servers_of(project)


async def test_unknown_keys_are_warned_of_with_the_nearest_known_one(project):
    entry = {"command": sys.executable, "arg": [], "extensionToLanguage": {".a": "a"}}
    project.configure(entry, tool={"maxLocation": 1}, tools={})
    status, out, err = await project.run("tools")
    assert (status, out.split()[0]) == (0, "lsp")
    assert re.findall(r'warning: .*unknown key "(\w+)".*did you mean "(\w+)"', err) == [
        ("tools", "tool"),
        ("arg", "args"),
        ("maxLocation", "maxLocations"),
    ]


async def test_variables_expand_in_every_string_value(project, monkeypatch):
    monkeypatch.setenv("SET", "${OTHER}")
    monkeypatch.setenv("OTHER", "twice")
    monkeypatch.setenv("EMPTY", "")
    written = ["${SET}", "${EMPTY:-x}", "${EMPTY}", "${NOT_SET:-y z}", "${NOT_SET}", "$SET", {"${SET}": "a${OTHER}"}]
    write(project / ".dsh", one=ENTRY | {"values": written})
    expanded = ["${OTHER}", "x", "", "y z", "${NOT_SET}", "$SET", {"${SET}": "atwice"}]
    assert (await servers_of(project))["one"].options == {"values": expanded}


NAMES = st.sampled_from(["A", "b_2", "_C"])
PLAIN = st.text(st.characters(exclude_characters="$}"), max_size=5)


@given(st.lists(st.tuples(PLAIN, NAMES, st.none() | PLAIN)), st.dictionaries(NAMES, st.text() | st.just("${A}")))
def test_each_variable_expands_once_and_the_rest_stays(parts, environment):
    written = expected = ""
    for text, name, fallback in parts:
        variable = f"${{{name}}}" if fallback is None else f"${{{name}:-{fallback}}}"
        written += text + variable
        expected += text + (environment.get(name, variable) if fallback is None else environment.get(name) or fallback)
    assert expand(written, environment) == expected
