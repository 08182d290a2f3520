"""Each kind of change on disk, asked about at once."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from dsh_lsp.internal.cache import cache_folder
from tests.support import languages, servers


def write_keeping_time(project, name, text):
    before = (project / name).stat()
    project.write({name: text})
    os.utime(project / name, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (project / name).stat().st_size == before.st_size


def changes(code):
    """Change the project step by step, yielding each step's name."""
    project, other = code.project, code.other
    original = project.read(other)
    yield "cold"
    project.write({other: original + code.appended})
    yield "use appended"
    project.write({other: "\n\n\n" + original + code.appended})
    yield "lines shifted"

    write_keeping_time(project, other, "\n" + original + "\n\n" + code.appended)
    yield "size and time kept"
    project.write({"draft.tmp": original})
    os.replace(project / "draft.tmp", project / other)
    yield "saved atomically"

    first, second, nested = code.name("one"), code.name("two"), code.name("old/deep/three")
    project.write({first: code.user(first)})
    yield "file created"
    os.rename(project / first, project / second)
    yield "file renamed"
    os.remove(project / second)
    yield "file deleted"
    project.write({nested: code.user(nested)})
    yield "folder created"
    os.rename(project / f"{code.folder}old", project / f"{code.folder}new")
    yield "folder renamed"
    shutil.rmtree(project / f"{code.folder}new")
    yield "folder deleted"

    generated = code.name("generated/four")
    project.write({".gitignore": "generated/\ntarget/\n.cache/\nCargo.lock\n", generated: code.user(generated)})
    yield "ignored source generated"
    project.commit()
    project.git("checkout", "-b", "topic")
    project.write({first: code.user(first), other: "\n" + original + code.appended})
    yield "branch edited"
    project.git("add", ".")
    project.git("commit", "-m", "topic")
    project.git("checkout", "main")
    yield "branch checked out"

    asked = code.use.partition(":")[0]
    project.write({asked: project.read(asked) + code.appended})
    yield "queried file edited"


@pytest.mark.parametrize(
    ("server", "keep_open"), [(server, 0) for server in servers.ALL] + [(server, 8) for server in servers.FIVE]
)
async def test_every_change_shows_in_the_next_answer(project, server, keep_open):
    code = languages.create(project, server)
    async with project.mounted(code.entry(keepOpen=keep_open)) as ask:
        for step in changes(code):
            code.declare()
            ignored_last = sorted(code.expected(), key=lambda place: "generated/" in place)
            assert (await ask.references(code.use)).sure == ignored_last, step
            await ask.hover(f"{code.other}:1:1")  # with keepOpen, the file that changes next is now open


@pytest.mark.parametrize("server", servers.ALL)
async def test_a_definition_follows_a_file_that_was_never_open(project, server):
    code = languages.create(project, server)
    file, line, column = code.definition.split(":")
    text = project.read(file)
    async with project.mounted(code.entry()) as ask:
        await ask.definition(code.use)
        project.write({file: f"\n\n{text}"})
        assert (await ask.definition(code.use)).sure == [f"{file}:{int(line) + 2}:{column}"]
        write_keeping_time(project, file, f"\n{text}\n")
        assert (await ask.definition(code.use)).sure == [f"{file}:{int(line) + 1}:{column}"]
        assert (await ask.references(code.use)).sure == code.expected()


@pytest.mark.parametrize("server", ["pyright", "typescript"])
async def test_hundreds_of_new_files_are_all_seen(project, server):
    code = languages.create(project, server)
    async with project.mounted(code.entry(), maxLocations=5000, maxResultChars=10**6) as ask:
        await ask.references(code.use)
        for count in (400, 600):  # below and above the point at which the process is replaced
            project.write({name: code.user(name) for name in (code.name(f"n{count}_{n}") for n in range(count))})
            assert (await ask.references(code.use)).sure == code.expected()


def make_environment(folder):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    return next(folder.glob("lib/*/site-packages"))


def install(packages):
    (packages / "gadget").mkdir()
    (packages / "gadget/__init__.py").write_text("def spin(): ...\n")


@pytest.mark.parametrize("server", ["pyright", "basedpyright", "ty"])
@pytest.mark.parametrize("where", [".venv", "../elsewhere"])
async def test_a_newly_installed_python_package_resolves(project, server, where, monkeypatch):
    packages = make_environment((project / where).resolve())
    if where != ".venv":
        monkeypatch.setenv("VIRTUAL_ENV", str((project / where).resolve()))
    project.write({"app.py": "from gadget import spin\n\nspin()\n"})
    async with project.mounted(servers.entry(server)) as ask:
        assert "gadget/" not in (await ask.definition("app.py:3:spin")).text
        install(packages)
        [place] = (await ask.definition("app.py:3:spin")).sure
        assert place.endswith("site-packages/gadget/__init__.py:1:5")


async def test_the_projects_environment_is_preferred_to_an_active_one(project, monkeypatch):
    install(make_environment(project / ".venv"))
    make_environment(active := (project / "../active").resolve())
    monkeypatch.setenv("VIRTUAL_ENV", str(active))
    project.write({"app.py": "from gadget import spin\n\nspin()\n"})
    async with project.mounted(servers.entry("ty")) as ask:
        assert "gadget/__init__.py:1:5" in (await ask.definition("app.py:3:spin")).text


async def test_an_environment_that_is_made_later_is_found(project):
    project.write({"app.py": "from gadget import spin\n\nspin()\n"})
    async with project.mounted(servers.entry("pyright")) as ask:
        await ask.definition("app.py:3:spin")
        install(make_environment(project / "venv"))
        assert "gadget/__init__.py:1:5" in (await ask.definition("app.py:3:spin")).text


@pytest.mark.parametrize("server", ["typescript", "typescript7"])
async def test_a_newly_installed_npm_package_resolves(project, server):
    project.write({"tsconfig.json": "{}", "app.ts": 'import { spin } from "gadget";\n\nspin();\n'})
    async with project.mounted(servers.entry(server)) as ask:
        await ask.definition("app.ts:3:spin")
        project.write({"node_modules/gadget/index.d.ts": "export function spin(): void;\n"})
        assert (await ask.definition("app.ts:3:spin")).sure == ["node_modules/gadget/index.d.ts:1:17"]


@pytest.mark.parametrize(
    ("server", "config", "text"),
    [
        ("pyright", "pyrightconfig.json", '{"exclude": ["report.py"]}'),
        ("pyright", "pyproject.toml", '[tool.pyright]\ninclude = ["app.py", "shapes.py"]\n'),
        ("typescript", "tsconfig.json", '{"include": ["src"], "exclude": ["src/report.ts"]}'),
    ],
)
async def test_a_file_that_the_configuration_now_leaves_out_is_still_accounted_for(project, server, config, text):
    code = languages.create(project, server)
    async with project.mounted(code.entry()) as ask:
        assert (await ask.references(code.use)).notes == []
        project.write({config: text})
        assert (await ask.references(code.use)).sure == code.expected()


async def test_a_changed_go_mod_is_seen(project):
    code = languages.create(project, "gopls")
    project.write({"go.mod": "module example.test/other\n\ngo 1.21\n"})
    async with project.mounted(code.entry()) as ask:
        assert (await ask.definition(code.use)).places == []
        project.write({"go.mod": code.files["go.mod"]})
        assert (await ask.references(code.use)).sure == code.expected()


async def test_a_changed_cargo_toml_is_seen(project):
    code = languages.create(project, "rust-analyzer")
    project.write({"tools/extra.rs": "fn main() { geo::shapes::measure(&geo::shapes::Square); }\n"})
    async with project.mounted(code.entry()) as ask:
        assert (await ask.references(code.use)).possible == ["tools/extra.rs:1:26"]
        project.write({"Cargo.toml": code.files["Cargo.toml"] + '[[bin]]\nname = "extra"\npath = "tools/extra.rs"\n'})
        assert (await ask.references(code.use)).sure == code.expected()


GUARDED = "#ifdef EXTRA\nint extra() { return measure(Square()); }\n#endif\n"


@pytest.mark.parametrize("between_runs", [False, True])
@pytest.mark.parametrize("cause", ["database", "header"])
async def test_c_code_that_a_change_elsewhere_switches_on_is_seen(project, cause, between_runs):
    code = languages.create(project, "clangd")
    project.write({name: code.files[name] + GUARDED for name in ("report.cpp", "shapes.cpp")})

    def switch_on():
        if cause == "database":
            code.describe("-DEXTRA")
        else:
            project.write({"shapes.hpp": code.files["shapes.hpp"] + "#define EXTRA\n"})

    async with project.mounted(code.entry(keepOpen=8)) as ask:
        assert len((await ask.references(code.use)).possible) == 2
        if not between_runs:
            switch_on()
            assert (await ask.references(code.use)).sure == code.expected()
    if between_runs:  # clangd finds its own index on disk, made before the change
        switch_on()
        async with project.mounted() as ask:
            assert (await ask.references(code.use)).sure == code.expected()


async def test_a_compile_database_that_appears_ends_the_warning(project):
    code = languages.create(project, "clangd")
    commands = json.loads(project.read("compile_commands.json"))
    os.remove(project / "compile_commands.json")
    async with project.mounted(code.entry()) as ask:
        assert "no compile_commands.json" in (await ask.references(code.use)).warnings[0]
        project.write({"build/compile_commands.json": json.dumps(commands), "build/CACHEDIR.TAG": ""})
        assert (await ask.references(code.use)).sure == code.expected()


async def test_clangd_gets_its_compile_database_again_once_the_cache_is_deleted(project):
    code = languages.create(project, "clangd")
    async with project.mounted(code.entry()) as ask:
        await ask.references(code.use)
        shutil.rmtree(cache_folder())
        project.write({code.other: project.read(code.other) + code.appended})
        assert (await ask.references(code.use)).sure == code.expected()
        assert list(cache_folder().glob("*/compile_commands.json"))
