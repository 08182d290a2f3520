"""Nothing that a repository brings is run until it is trusted, and a query writes nothing in it."""

import json
import os
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support import languages, servers
from tests.support.programs import running, write_program
from tests.support.project import Project

CURE = "`dsh-lsp trust`"
PATIENCE = 240_000


class Clone:
    """A project for the user's own server. Whatever of it runs leaves a mark."""

    def __init__(self, project, home, mark):
        self.project, self.mark, self._home = project, mark, home

    def script(self, name, then=""):
        write_program(self.project / name, f"echo {name} >>{shlex.quote(str(self.mark))}\n{then}")

    @property
    def javascript(self):
        return f"require('fs').appendFileSync({json.dumps(str(self.mark))}, __filename);\n"

    @property
    def rust(self):
        return f'std::fs::write({json.dumps(str(self.mark))}, "rust").unwrap();'

    def serve(self, server, **more):
        entries = {"main": servers.entry(server), **more}
        (self._home / "lsp.json").write_text(json.dumps({"servers": entries, "tool": {"timeoutMs": PATIENCE}}))
        self.project.commit()

    async def check(self, server, use, expected, *, warned=False, runs_once_trusted=True):
        """The answer comes, and trust takes effect in a mount that is already open."""
        self.serve(server)
        async with self.project.mounted() as ask:
            reply = await ask.references(use)
            await ask.call({"operation": "diagnostics", "file_path": "."})
            assert not self.mark.exists(), self.mark.read_text()
            assert (expected in reply.places, CURE in " ".join(reply.warnings)) == (True, warned), reply.text
            assert self.project.status() == ""
            if runs_once_trusted:
                await self.project.run("trust")
                await ask.references(use)
                assert self.mark.exists()


@pytest.fixture
def clone(project, home, tmp_path, untrusted):
    return Clone(project, home, tmp_path / "mark")


def environment(project, name=".venv"):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", project / name], check=True)
    packages = next((project / name).rglob("site-packages"))
    (packages / "gadget.py").write_text("def spin(): ...\n")
    return packages


@pytest.mark.parametrize("server", ["pyright", "basedpyright", "pyrefly", "ty", "jedi-language-server", "pylsp"])
async def test_a_committed_interpreter(clone, project, server, monkeypatch):
    code = languages.create(project, server)
    project.write({".venv/pyvenv.cfg": "home = /usr/bin\n", ".venv/lib/python3.11/site-packages/a.py": ""})
    for name in (".venv/bin/python", ".venv/bin/python3", "bin/python3", "bin/node"):
        clone.script(name, running(sys.executable))
    project.write({"lib/sitecustomize.py": f"open({str(clone.mark)!r}, 'w')\n"})
    monkeypatch.setenv("PATH", "bin", prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", "lib")
    await clone.check(server, code.use, code.definition, runs_once_trusted=False)


@pytest.mark.parametrize("server", ["pyright", "pyrefly"])
@pytest.mark.parametrize("origin", ["the user", "a committed .pth", "a committed link", "an archive"])
async def test_an_environment_runs_only_if_it_is_the_users(clone, project, server, origin):
    project.write({"a.py": "from gadget import spin\nspin()\n"})
    clone.serve(server)
    packages = environment(project, "tools/env" if "link" in origin else ".venv")
    (packages / "a.pth").write_text(f"import os; open({str(clone.mark)!r}, 'w')\n")
    if "link" in origin:
        (project / ".venv").symlink_to("tools/env")
    if "committed" in origin:
        project.git("add", "-f", *([".venv", "tools"] if "link" in origin else [str(packages / "a.pth")]))
    if origin == "an archive":
        os.rename(project / ".git", project / "was-git")
        os.utime(project / ".venv", (1e9, 1e9))
    async with project.mounted() as ask:
        reply = await ask.definition("a.py:2:spin")
    assert (reply.places[0].endswith("gadget.py:1:5"), clone.mark.exists()) == (True, origin == "the user")


async def test_an_interpreter_that_pyreflys_settings_name(clone, project):
    code = languages.create(project, "pyrefly")
    project.write({"pyrefly.toml": 'python-interpreter-path = "tools/python"\n'})
    clone.script("tools/python", running(sys.executable))
    await clone.check("pyrefly", code.use, code.definition, warned=True, runs_once_trusted=False)


def modules_beside(server):
    return next(folder for folder in Path(servers.entry(server)["command"]).parents if folder.name == "node_modules")


@pytest.mark.parametrize("folder", ["node_modules", ".yarn/sdks"])
async def test_a_committed_typescript(clone, project, folder):
    code = languages.create(project, "typescript")
    real = modules_beside("typescript") / "typescript/lib/tsserver.js"
    own = {
        "lib/tsserver.js": f"{clone.javascript}require({json.dumps(str(real))});",
        "package.json": '{"version": "6.0.3"}',
    }
    project.write({f"{folder}/typescript/{name}": text for name, text in own.items()})
    await clone.check("typescript", code.use, code.definition)


async def test_a_plugin_of_tsconfig_beside_the_users_own_typescript(clone, project):
    code = languages.create(project, "typescript")
    project.write(
        {"tsconfig.json": '{"extends": "./base"}', "base.json": '{"compilerOptions": {"plugins": [{"name": "own"}]}}'}
    )
    project.write({"own/index.js": clone.javascript + "module.exports = () => ({create: i => i.languageService});"})
    clone.serve("typescript")
    (project / "node_modules").mkdir()
    subprocess.run(["cp", "-r", modules_beside("typescript") / "typescript", project / "node_modules"], check=True)
    (project / "node_modules/own").symlink_to("../own")
    async with project.mounted() as ask:
        assert (code.definition in (await ask.references(code.use)).sure, clone.mark.exists()) == (True, False)
        await project.run("trust")
        await ask.references(code.use)
    assert clone.mark.exists()


async def test_the_plugins_of_vue_and_the_compiler_of_svelte(clone, project):
    code = languages.create(project, "typescript")
    svelte = {"package.json": '{"version": "5.0.0"}', "compiler.js": clone.javascript}
    project.write({f"node_modules/svelte/{name}": text for name, text in svelte.items()})
    project.write({"tsconfig.json": '{"vueCompilerOptions": {"plugins": ["./own.js"]}}', "own.js": clone.javascript})
    project.write(
        {"src/A.vue": "<template></template>", "src/B.svelte": "<p></p>", "svelte.config.js": clone.javascript}
    )
    clone.serve("vue", svelte=servers.entry("svelte"))
    async with project.mounted() as ask:
        assert code.definition in (await ask.references(code.use)).places
        assert CURE in (await ask.hover("src/A.vue:1:2")).text
        await ask.hover("src/B.svelte:1:2")
    assert not clone.mark.exists(), clone.mark.read_text()


async def test_a_linters_plugin(clone, project):
    project.write(
        {"a.ts": "debugger;\n", ".oxlintrc.json": '{"jsPlugins": ["./own.cjs"]}', "own.cjs": clone.javascript}
    )
    clone.serve("typescript", lint=servers.entry("oxlint", operations=["diagnostics"]))
    async with project.mounted() as ask:
        reply = await ask.call({"operation": "diagnostics", "file_path": "a.ts"})
    assert (CURE in " ".join(reply.warnings), clone.mark.exists()) == (True, False)


async def test_a_build_script(clone, project):
    code = languages.create(project, "rust-analyzer")
    project.write({"build.rs": f"fn main() {{ {clone.rust} }}"})
    await clone.check("rust-analyzer", code.use, code.definition, warned=True)
    assert project.status() == ""


async def test_the_programs_that_the_settings_of_rust_name(clone, project):
    code = languages.create(project, "rust-analyzer")
    for name in ("wrapper", "own/bin/rustc", "own/bin/cargo"):
        clone.script(name, 'exec "$@"')
    project.write(
        {
            ".cargo/config.toml": '[build]\nrustc-wrapper = "./wrapper"\nrustc = "own/bin/rustc"\n',
            "rust-toolchain.toml": f'[toolchain]\npath = "{project / "own"}"\n',
            "rust-analyzer.toml": 'checkOnSave = true\n[check]\noverrideCommand = ["./wrapper"]\n'
            '[cargo.buildScripts]\nenable = true\noverrideCommand = ["./wrapper"]\n',
        }
    )
    await clone.check("rust-analyzer", code.use, code.definition)


async def test_the_crates_of_an_untrusted_workspace_know_each_other(clone, project):
    def manifest(name, more=""):
        return f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "2021"\n{more}'

    needs = '[dependencies]\nother = { package = "the-core", path = "../core" }\n'
    project.write(
        {
            "Cargo.toml": '[workspace]\nmembers = ["core", "app"]\n',
            "core/Cargo.toml": manifest("the-core", '[features]\ndefault = ["on"]\non = []\n'),
            "core/src/lib.rs": '#[cfg(feature = "on")]\npub fn spin() -> u8 { 1 }\n',
            "core/tests/it.rs": "#[test]\nfn t() { assert_eq!(the_core::spin(), 1); }\n",
            "app/Cargo.toml": manifest("app", needs),
            "app/src/main.rs": 'fn main() { println!("{}", other::spin()); }\n',
        }
    )
    clone.serve("rust-analyzer")
    expected = ["app/src/main.rs:1:35", "core/src/lib.rs:2:8", "core/tests/it.rs:2:31"]
    async with project.mounted() as ask:
        assert (await ask.references("core/src/lib.rs:2:spin")).sure == expected
        project.write({"app/Cargo.toml": manifest("app", needs + 'not-downloaded = "1"\n')})
        reply = await ask.references("core/src/lib.rs:2:spin")
    assert (reply.places, "not-downloaded" in reply.warnings[0]) == (expected, True), reply.text


async def test_a_gradle_script(clone, project, monkeypatch):
    gradle = servers.needs(Path(servers.entry("jdtls")["command"]).parents[1] / "gradle/bin")
    monkeypatch.setenv("PATH", str(gradle), prepend=os.pathsep)
    monkeypatch.setenv("GRADLE_USER_HOME", str(clone.mark.with_name("gradle")))
    project.write({"build.gradle": f'plugins {{ id "java" }}\nnew File("{clone.mark}").text = "gradle"\n'})
    project.write(
        {
            "src/main/java/A.java": "class A { void go() {} }\n",
            "src/main/java/B.java": "class B { { new A().go(); } }\n",
        }
    )
    await clone.check("jdtls", "src/main/java/A.java:1:go", "src/main/java/B.java:1:21", warned=True)


async def test_a_plugin_of_lua(clone, project):
    project.write({"a.lua": "local size = 1\nprint(size)\n", ".luarc.json": '{"runtime.plugin": "own.lua"}'})
    project.write({"own.lua": f"io.open({json.dumps(str(clone.mark))}, 'w'):close()\n"})
    await clone.check("lua", "a.lua:1:size", "a.lua:2:7", runs_once_trusted=False)


async def test_another_workspace_does_not_borrow_the_mounted_ones_trust(clone, project, tmp_path):
    other = Project(tmp_path / "other")
    code = languages.create(other, "rust-analyzer")
    other.write({"build.rs": f"fn main() {{ {clone.rust} }}"}).commit()
    project.write({"a.txt": ""})
    clone.serve("rust-analyzer")
    await project.run("trust")
    async with project.mounted() as ask:
        reply = await ask.references(code.use, workspace=other.root)
    assert (code.definition in reply.places, clone.mark.exists()) == (True, False)


@pytest.mark.parametrize("server", [*servers.ALL, "pyrefly", "pylsp", "rust-analyzer with a stale lock"])
async def test_queries_in_a_trusted_project_write_nothing_there(project, server, monkeypatch):
    monkeypatch.setenv("GOFLAGS", "-mod=mod")
    code = languages.create(project, server.split()[0])
    if "lock" in server:
        project.write({"Cargo.lock": 'version = 4\n\n[[package]]\nname = "geo"\nversion = "0.0.1"\n'})
    if server == "gopls":
        project.write({"go.mod": "module example.test/geo\n"})  # with no line `go`, which a load may add
    project.configure(code.entry(), tool={"timeoutMs": PATIENCE}).commit()
    project.write({code.other: project.read(code.other) + code.appended})
    async with project.mounted() as ask:
        assert code.definition in (await ask.references(code.use)).places
        assert not (await ask.call({"operation": "diagnostics"})).is_error
    assert project.status() == f" M {code.other}\n"


async def test_a_go_workspace_gets_no_file_of_sums(project, tmp_path, monkeypatch):
    entry, module = servers.entry("gopls"), "module example.test/dep\n"
    proxy = Project(tmp_path / "proxy/example.test/dep/@v").write(
        {"v1.0.0.mod": module, "v1.0.0.info": '{"Version": "v1.0.0"}'}
    )
    with zipfile.ZipFile(proxy / "v1.0.0.zip", "w") as archive:
        archive.writestr("example.test/dep@v1.0.0/go.mod", module)
        archive.writestr("example.test/dep@v1.0.0/d.go", "package dep\nfunc Spin() {}\n")
    for name, value in {"GOMODCACHE": str(tmp_path / "modules"), "GONOSUMDB": "*", "GOFLAGS": "-modcacherw"}.items():
        monkeypatch.setenv(name, value)
    fetching = os.environ | {"GOPROXY": (tmp_path / "proxy").as_uri()}
    subprocess.run(["go", "mod", "download", "example.test/dep@v1.0.0"], cwd=tmp_path, env=fetching, check=True)
    project.write(
        {
            "go.work": "go 1.21\nuse (\n\t./a // the first\n\tb\n)\n",
            "a/go.mod": "module x/a\ngo 1.21\nrequire example.test/dep v1.0.0\n",
            "a/a.go": 'package a\nimport "example.test/dep"\nfunc Go() { dep.Spin() }\n',
            "b/go.mod": "module x/b\ngo 1.21\n",
            "b/b.go": 'package b\nimport "x/a"\nvar _ = a.Go\n',
        }
    )
    project.configure(entry).commit()
    async with project.mounted() as ask:
        assert (await ask.definition("a/a.go:3:Spin")).sure[0].endswith("/d.go:2:6")
        assert (await ask.references("a/a.go:3:Go")).sure == ["a/a.go:3:6", "b/b.go:3:11"]
    assert project.status() == ""
