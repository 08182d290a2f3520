"""How a server is found, started and configured."""

import os
import sys

import pytest

from dsh_lsp import LspError
from dsh_lsp_stdio.entry.options import Options
from dsh_lsp_stdio.servers.catalogue import record_for
from tests.support.programs import running, write_program


def wrapper(project, name):
    return write_program(project / name, running(sys.executable))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("no-such-program", "is not on PATH"),
        ("bin/absent", "does not exist"),
        ("./plain", "is not executable"),
        ("./.dsh", "is a folder"),
        ("${NOT_SET}", '"${NOT_SET}" names a variable that is not set'),
        ("pyright-langserver --stdio", 'write "command": "pyright-langserver", "args": ["--stdio"]'),
    ],
)
async def test_a_command_that_cannot_run_fails_the_start(project, command, cause):
    project.write({"plain": ""})
    with pytest.raises(LspError) as raised:
        async with project.mounted({"command": command, "extensionToLanguage": {".a": "a"}}):
            pass
    assert str(raised.value).startswith(f'LSP_EXECUTABLE_NOT_FOUND: {project / ".dsh/lsp.json"}: server "main"')
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    "keys",
    [{"command": "my tools/serve"}, {"command": "~/my tools/serve"}, {"command": "serve", "env": {"PATH": "my tools"}}],
)
async def test_a_command_is_found_from_the_workspace_the_home_or_the_servers_path(project, fake, monkeypatch, keys):
    monkeypatch.setenv("HOME", str(project.root))
    monkeypatch.setenv("USERPROFILE", str(project.root))
    wrapper(project, "my tools/serve")
    async with project.mounted(fake.entry(**keys)) as ask:
        assert (await ask.definition("b.fake:1:beta")).sure == ["a.fake:1:7"]


async def test_a_server_starts_in_the_workspace_with_no_shell_and_no_secrets(project, fake, monkeypatch):
    secrets = ["API_KEY", "db_password", "MY_Secret_X", "GH_TOKEN", "DSH_HOME_2", "dsh_mode"]
    for name in [*secrets, "PLAIN", "REPLACED"]:
        monkeypatch.setenv(name, "inherited")
    entry = fake.entry(args=["$(touch x); `y`", "*"], env={"REPLACED": "given", "OWN_TOKEN": "${GH_TOKEN}"})
    async with project.mounted(entry) as ask:
        await ask.hover("a.fake:1:1")
    [life] = fake.lives
    assert (life.cwd, life.argv) == (str(project.root), ["$(touch x); `y`", "*"])
    assert life.env.keys().isdisjoint(secrets)
    assert [life.env[name] for name in ("PLAIN", "REPLACED", "OWN_TOKEN")] == ["inherited", "given", "inherited"]


async def test_a_program_that_is_gone_by_the_first_query_is_a_coded_error(project, fake):
    program = wrapper(project, "serve")
    async with project.mounted(fake.entry(command="./serve")) as ask:
        os.remove(program)
        cause = "" if os.name == "nt" else "could not be started"  # there cmd.exe starts, and fails
        assert (await ask.hover("a.fake:1:1")).text.startswith(f'LSP_SERVER_FAILED: server "main" {cause}')


def asks_for(*sections):
    params = {"items": [{"section": section} if section else {} for section in sections]}
    return [["send", {"id": "c", "method": "workspace/configuration", "params": params}], ["await_reply"]]


async def test_configuration_answers_with_the_section_or_else_the_whole(project, fake):
    configuration = {"a": {"b": {"c": 1}}, "x.y": 2}
    fake.scripts = [{"on": {"initialized": asks_for("a", "a.b", "x.y", "x", "other", None)}}]
    async with project.mounted(fake.entry(configuration=configuration, initializationOptions={"k": [1]})) as ask:
        await ask.hover("a.fake:1:1")
    [life] = fake.lives
    assert life.reply_to("c")["result"] == [{"b": {"c": 1}}, {"c": 1}, 2, {"y": 2}, configuration, configuration]
    assert life.params("initialize")[0]["initializationOptions"] == {"k": [1]}


async def test_the_users_options_are_merged_deeply_over_the_profiles(project, fake):
    options = {"tsserver": {"useClientFileWatcher": False, "path": "x"}}
    async with project.mounted(fake.entry(profile="typescript", initializationOptions=options)) as ask:
        await ask.hover("a.fake:1:1")
    assert fake.lives[0].params("initialize")[0]["initializationOptions"] == {
        "disableAutomaticTypingAcquisition": True,
        "tsserver": {"useSyntaxServer": "never", "useClientFileWatcher": False, "path": "x"},
    }


async def test_the_users_configuration_is_merged_deeply_over_the_profiles(project, fake):
    fake.scripts = [{"on": {"initialized": [*asks_for("python"), ["exit", 1]]}}]
    async with project.mounted(fake.entry(profile="pyright", configuration={"python.analysis.x": 1})) as ask:
        await ask.hover("a.fake:1:1")
    assert fake.lives[0].reply_to("c")["result"] == [{"analysis": {"autoSearchPaths": True, "x": 1}}]


@pytest.mark.parametrize(
    ("given", "sent"),
    [([], ["--limit-references=0"]), (["-limit-references=9"], None), (["--limit-references", "9"], None)],
)
async def test_a_profile_adds_an_argument_only_where_the_flag_is_not_set(project, fake, given, sent):
    async with project.mounted(fake.entry(profile="clangd", args=given)) as ask:
        await ask.hover("a.fake:1:1")
    assert fake.lives[0].argv == [*(sent or given), "--use-dirty-headers"]


@pytest.mark.parametrize(
    ("line", "named", "profile"),
    [
        ("/usr/bin/clangd-19", None, "clangd"),
        (r"C:\npm\Pyright-LangServer.CMD --stdio", None, "pyright"),
        ("basedpyright-langserver --stdio", None, "pyright"),
        ("npx typescript-language-server@6 --stdio", None, "typescript"),
        ("node node_modules/typescript-language-server/lib/cli.mjs", None, "typescript"),
        ("rustup run stable rust-analyzer", None, "rust-analyzer"),
        ("gopls.exe", None, "gopls"),
        ("/home/clangd/serve --log=gopls.log", None, "generic"),
        ("ty server", None, "ty"),
        ("./wrapper", "typescript7", "typescript7"),
        ("./wrapper", "pylsp", "pylsp"),
        ("./wrapper", "gopls", "gopls"),
        ("gopls", "generic", "generic"),
    ],
)
def test_the_profile_is_the_named_one_or_that_of_the_program(line, named, profile):
    command, *arguments = line.split()
    assert record_for(Options(command, arguments, profile=named)).name == profile


async def test_rust_analyzers_complaint_at_its_start_is_not_the_end_of_its_loading(project, fake):
    def status(health, *, quiescent):
        params = {"health": health, "quiescent": quiescent, "message": "Failed to discover workspace."}
        return {"method": "experimental/serverStatus", "params": params}

    loading = [["send", status("warning", quiescent=False)], ["result", ""]]
    on = {
        "initialized": [["send", status("warning", quiescent=True)]],
        "rust-analyzer/analyzerStatus": [*loading, ["later", 0.2, "send", status("error", quiescent=True)]],
    }
    fake.scripts = [{"on": on}]
    has_a_library = {"cargo": {"sysrootSrc": "library"}}  # whatever this machine has
    async with project.mounted(fake.entry(profile="rust-analyzer", initializationOptions=has_a_library)) as ask:
        assert "Failed to discover workspace" in " ".join((await ask.hover("a.fake:1:1")).warnings)
