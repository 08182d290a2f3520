"""Set-ups as users have them: names with no extension, environments, build folders, trust and the schema."""

import json
import os
import re
import subprocess
import sys

import jsonschema
import pytest

from dsh_lsp import LspError
from tests.support import lacking, languages, servers
from tests.support.programs import only_programs
from tests.support.project import CHECKOUT
from tests.support.stub import ENTRY, Stub


async def test_a_name_beats_an_extension_and_a_glob_starts_at_the_workspace(project):
    names = {"Dockerfile": "docker", "*.inc.txt": "part", "bin/*": "shell", "bin/run": "exact", "ci/**": "ci"}
    expected = {
        "a.txt": "text",
        "x/Dockerfile": "docker",
        "a.inc.txt": "part",
        "bin/a.txt": "shell",
        "bin/run": "exact",
        "ci/a/b": "ci",
    }
    project.write(dict.fromkeys([*expected, "x/bin/a", "bin/x/a"], ""))
    project.configure(servers={"named": {"host": "stub", "filenameToLanguage": names}, "plain": ENTRY})
    async with project.mounted(plugins=[Stub()]) as ask:
        assert {name: ask.lsp.read(name).language_id for name in expected} == expected
        assert ask.lsp.server_for("bin/a.txt").name == "named"
        for name in ("x/bin/a", "bin/x/a"):
            with pytest.raises(LspError, match="LSP_UNAVAILABLE"):
                ask.lsp.read(name)


@lacking.SERVERS
async def test_scripts_with_no_extension_are_searched_and_kept_fresh(project):
    project.write({"lib.sh": "greet() { :; }\n", "bin/one": "greet\n"})
    async with project.mounted(servers.entry("bash", filenameToLanguage={"bin/*": "shellscript"})) as ask:
        assert (await ask.references("bin/one:1:greet")).sure == ["bin/one:1:1", "lib.sh:1:1"]
        project.write({"bin/two": "\ngreet\n"})
        assert "bin/two:2:1" in (await ask.references("lib.sh:1:greet")).sure


def environment_with(folder, package):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    (next(folder.rglob("site-packages")) / f"{package}.py").write_text("def spin(): ...\n")


@pytest.mark.parametrize(
    ("server", "where"),
    [("pyright", "../conda"), *((server, where) for server in ("pyright", "ty") for where in ("env311", "api/.venv"))],
)
async def test_an_environment_is_found_and_doctor_names_it(project, server, where, monkeypatch):
    environment_with(home := (project / where).resolve(), "gadget")
    monkeypatch.setenv("CONDA_PREFIX", str(home)) if "conda" in where else monkeypatch.delenv("CONDA_PREFIX", False)
    monkeypatch.delenv("CONDA_DEFAULT_ENV", raising=False)
    async with project.write({"api/app.py": "from gadget import spin\nspin()\n"}).mounted(servers.entry(server)) as ask:
        assert (await ask.definition("api/app.py:2:spin")).sure[0].endswith("gadget.py:1:5")
    interpreter = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    assert f"python: {interpreter} (" in (await project.run("doctor")).out


async def test_each_sub_projects_packages_resolve(project):
    for name in ("api", "web"):
        environment_with(project / f"{name}/.venv", f"{name}_gadget")
    async with project.write({"web/a.py": "import web_gadget\nweb_gadget.spin()\n"}).mounted(
        servers.entry("pyright")
    ) as ask:
        assert (await ask.definition("web/a.py:2:spin")).sure[0].endswith("web_gadget.py:1:5")


@pytest.mark.parametrize("text", ["alpha beta\n", "", '"only a string"'])
async def test_doctor_asks_in_any_language(project, fake, text):
    fake.scripts = [{"on": {"textDocument/references": [["exit", 3]]}}]
    run = await project.write({"a.fake": text, "b.fake": ""}).configure(fake.entry()).run("doctor")
    assert (run.status, "exited with status 3" in run.out) == (1, True)


async def test_doctor_is_not_misled_by_a_declaration_in_a_string(project):
    project.write({"a.py": 'TEXT = """\ndef quoted(): ...\n"""\n'}).configure(servers.entry("ty"))
    assert (await project.run("doctor")).out.endswith("0 problems, 0 warnings\n")


@lacking.SERVERS
async def test_the_newest_database_in_a_build_folder_is_used(project):
    code = languages.create(project, "clangd")
    commands = project.read("compile_commands.json")
    os.remove(project / "compile_commands.json")
    project.write({"build/debug/compile_commands.json": commands, "build/CACHEDIR.TAG": ""})
    async with project.mounted(code.entry(), possibleUses=False) as ask:
        reply = await ask.references(code.use)
        assert (reply.sure, reply.notes) == (code.expected(), [])
        os.utime(project / "build/debug/compile_commands.json", (1, 1))
        project.write({"cmake-build-release/compile_commands.json": commands})
        reply = await ask.references(code.use)
    assert (reply.sure, "the newest, cmake-build-release/" in reply.notes[0]) == (code.expected(), True)


async def test_errors_at_the_start_go_all_the_way(project, fake, tmp_path):
    assert f"The workspace is {project.root}" in (await project.run("hover", "a.fake:1:1")).err
    project.configure({"command": "gopls", "extensionToLanguage": {".go": "go"}})
    assert "run `go install " in (await project.run("tools", env=only_programs(tmp_path, {}))).err


@pytest.mark.not_on_windows("Windows takes any character in a variable")
async def test_a_character_that_the_locale_lacks_fails_the_start(project, fake):
    project.configure(fake.entry(env={"NAME": "größe"}))
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert '"env" holds a character that this locale' in (await project.run("hover", "a.fake:1:1", env=plain)).err


async def test_with_no_repository_the_projects_file_above_is_found_but_not_the_users(project, fake, monkeypatch):
    project.configure(fake.entry()).write({"sub/c.fake": "omega"})
    assert (await project.run("references", "c.fake:1:1", cwd="sub")).out == "c.fake:1:1: omega\n"
    monkeypatch.setenv("OMDSH_HOME", str(project / ".dsh"))
    assert json.loads((await project.run("--dump-config", cwd="sub")).out)["workspace"] == str(project / "sub")


async def test_the_schema_takes_what_the_manual_shows_and_refuses_what_the_start_does(project):
    schema = json.loads((await project.run("--schema")).out)
    jsonschema.Draft202012Validator.check_schema(schema)
    is_valid = jsonschema.Draft202012Validator(schema).is_valid
    entries = re.findall(r"```json\n(.*?)```", (CHECKOUT / "docs/servers.md").read_text(), re.DOTALL)
    assert all(is_valid({"servers": json.loads(entry)}) for entry in entries)
    assert is_valid({"servers": {"a": {"enabled": False}, "b": ENTRY}})
    good = {"command": sys.executable, "filenameToLanguage": {"a": "a"}}
    for fault in ({"args": "-c"}, {"keepOpen": -1}, {"profile": "x"}, {"command": None}):
        assert not is_valid({"servers": {"a": good | fault}})
    assert not is_valid({"tool": {"operations": ["rename"]}})
    assert (await project.configure(good, **{"$schema": "schema.json"}).run("tools")).err == ""
