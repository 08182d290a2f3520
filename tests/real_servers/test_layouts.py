"""Projects as people lay them out: complete, or warned."""

import json
import os
import shutil
import signal
import subprocess
import zipfile
from pathlib import Path
from urllib.parse import unquote, urlparse

import psutil
import pytest

from dsh_lsp import Position
from tests.support import languages, servers
from tests.support.project import Project


@pytest.mark.parametrize("server", servers.FIVE)
async def test_a_project_below_the_root_behind_a_symlink_with_odd_names(tmp_path, server):
    real = Project(tmp_path.resolve() / "wörk space #1 100% [id]")
    code = languages.create(real, server, "services/é x/" if server != "pyright" else "")
    os.symlink(real.root, tmp_path / "link")
    async with Project(tmp_path / "link").mounted(code.entry()) as ask:
        assert (await ask.references(code.below + code.use)).sure == code.expected()
        real.write({code.below + code.other: code.files[code.other] + code.appended})
        assert (await ask.references(code.below + code.use)).sure == code.expected()


@pytest.mark.parametrize("server", ["pyright", "ty", "typescript", "typescript7", "clangd"])
async def test_files_with_odd_names_are_found_and_can_be_asked_about(project, server):
    code = languages.create(project, server)
    async with project.mounted(code.entry()) as ask:
        await ask.references(code.use)
        names = [code.name(stem) for stem in ("[id]", "a b", "c#d", "50%20", "größe")]
        project.write({name: code.user(name) for name in names})
        for name in names:
            assert (await ask.references(f"{name}:3:measure")).sure == code.expected()


@pytest.mark.parametrize("server", servers.FIVE)
async def test_a_nested_worktree_is_a_workspace_of_its_own(project, server):
    code = languages.create(project, server)
    outer = code.expected()
    project.commit()
    project.git("worktree", "add", "trees/topic")
    inner = languages.create(Project(project / "trees/topic"), server)
    inner.project.write({code.other: code.files[code.other] + code.appended})
    async with project.mounted(code.entry()) as ask:
        assert (await ask.references(code.use)).sure == outer
        reply = await ask.references(f"trees/topic/{code.use}")
        assert reply.sure == [f"trees/topic/{place}" for place in inner.expected()]
        assert len(psutil.Process().children()) == 2


@pytest.mark.parametrize("server", ["pyright", "basedpyright", "ty"])
async def test_a_src_layout_needs_no_configuration(project, server):
    project.write(
        {
            "src/shop/__init__.py": "",
            "src/shop/cart.py": "def total(): ...\n",
            "tests/test_cart.py": "from shop.cart import total\n\ntotal()\n",
        }
    )
    async with project.mounted(servers.entry(server)) as ask:
        places = (await ask.references("src/shop/cart.py:1:total")).sure
    assert places == ["src/shop/cart.py:1:5", "tests/test_cart.py:1:23", "tests/test_cart.py:3:1"]


def monorepo(project, specifier, options=None, **config):
    files = {
        "packages/core/tsconfig.json": '{"compilerOptions": {"composite": true, "outDir": "dist", "rootDir": "src"}}',
        "packages/core/package.json": '{"name": "@geo/core", "main": "dist/index.js", "types": "dist/index.d.ts"}',
        "packages/core/src/index.ts": "export function measure() {}\n",
    }
    for name in ("api", "web"):
        files[f"packages/{name}/tsconfig.json"] = json.dumps({"compilerOptions": options or {}, **config})
        files[f"packages/{name}/package.json"] = json.dumps({"name": f"@geo/{name}"})
        files[f"packages/{name}/src/main.ts"] = f'import {{ measure }} from "{specifier}";\nmeasure();\n'
    project.write(files)
    (project / "node_modules/@geo").mkdir(parents=True)
    os.symlink("../../packages/core", project / "node_modules/@geo/core")


ACROSS = [
    "packages/api/src/main.ts:1:10",
    "packages/api/src/main.ts:2:1",
    "packages/core/src/index.ts:1:17",
    "packages/web/src/main.ts:1:10",
    "packages/web/src/main.ts:2:1",
]


@pytest.mark.parametrize("server", ["typescript", "typescript7"])
@pytest.mark.parametrize(
    "link",
    [
        {"specifier": "../../core/src/index"},
        {"specifier": "@geo/core", "options": {"paths": {"@geo/core": ["../core/src/index.ts"]}}},
        {"specifier": "@geo/core", "references": [{"path": "../core"}]},
    ],
    ids=["relative", "paths", "references"],
)
async def test_references_cross_sibling_typescript_projects(project, server, link):
    monorepo(project, **link)
    async with project.mounted(servers.entry(server)) as ask:
        assert (await ask.references(ACROSS[2])).sure == ACROSS
        assert (await ask.references(ACROSS[1])).sure == ACROSS
        project.write({"packages/web/src/more.ts": project.read("packages/web/src/main.ts")})
        assert len((await ask.references(ACROSS[2])).sure) == 7


async def test_a_large_monorepo_is_complete_too(project):
    monorepo(project, "../../core/src/index")
    project.write({f"packages/p{n}/{name}": "{}" for n in range(20) for name in ("tsconfig.json", "main.ts")})
    async with project.mounted(servers.entry("typescript")) as ask:
        reply = await ask.references(ACROSS[2])
    assert (reply.sure, reply.notes) == (ACROSS, [])


@pytest.mark.parametrize("server", ["typescript", "typescript7"])
@pytest.mark.parametrize("built", [True, False])
async def test_packages_that_meet_only_in_built_output_are_warned_of(project, server, built):
    monorepo(project, "@geo/core")
    if built:
        project.write({"packages/core/dist/index.d.ts": "export declare function measure(): void;\n"})
    async with project.mounted(servers.entry(server)) as ask:
        for target in (ACROSS[2], ACROSS[1]):
            warning, *_ = (await ask.references(target)).warnings
            assert "built output" in warning


async def test_projects_that_a_solution_file_names_are_searched(project):
    project.write(
        {
            "tsconfig.json": '{"files": [], "references": [{"path": "tsconfig.app.json"}, '
            '{"path": "tsconfig.spec.json"}]}',
            "tsconfig.app.json": '{"include": ["src"]}',
            "tsconfig.spec.json": '{"include": ["spec"]}',
            "src/a.ts": "export function measure() {}\n",
            "spec/a.ts": 'import { measure } from "../src/a";\n',
        }
    )
    async with project.mounted(servers.entry("typescript")) as ask:
        assert (await ask.references("src/a.ts:1:measure")).sure == ["spec/a.ts:1:10", "src/a.ts:1:17"]


async def test_a_second_configuration_does_not_have_the_server_replaced(project):
    project.write(
        {
            "tsconfig.json": '{"include": ["src"]}',
            "tsconfig.spec.json": '{"include": ["src", "spec"]}',
            "src/a.ts": "export function measure() {}\n",
            "spec/a.ts": 'import { measure } from "../src/a";\n',
        }
    )
    processes = set()
    async with project.mounted(servers.entry("typescript")) as ask:
        for _ in range(3):
            assert (await ask.references("src/a.ts:1:measure")).sure == ["spec/a.ts:1:10", "src/a.ts:1:17"]
            processes.update(psutil.Process().children())
    assert len(processes) == 1


@pytest.mark.parametrize(
    ("server", "file"),
    [
        ("typescript", "tsconfig.json"),
        ("typescript7", "tsconfig.json"),
        ("gopls", "go.mod"),
        ("rust-analyzer", "Cargo.toml"),
        ("clangd", "compile_commands.json"),
    ],
)
async def test_a_missing_project_file_is_warned_of(project, server, file):
    code = languages.create(project, server)
    os.remove(project / file)
    async with project.mounted(code.entry()) as ask:
        warning, *_ = (await ask.references(code.use)).warnings
    assert file.removesuffix(".toml") in warning


@pytest.mark.parametrize(
    ("server", "file", "addition", "cure"),
    [
        ("rust-analyzer", "Cargo.toml", "[broken", "cargo check"),
        ("rust-analyzer", "Cargo.toml", '[dependencies]\nno-such-crate-here = "1"\n', "cargo check"),
        ("gopls", "go.mod", "broken (\n", "go mod tidy"),
        ("clangd", "compile_commands.json", "]", "generate it again"),
    ],
)
async def test_a_project_that_fails_to_load_is_warned_of(project, server, file, addition, cure):
    code = languages.create(project, server)
    project.write({file: project.read(file) + addition})
    async with project.mounted(code.entry()) as ask:
        assert cure in (await ask.references(code.use)).warnings[0]


async def test_a_rust_file_that_no_crate_declares_is_warned_of(project):
    code = languages.create(project, "rust-analyzer")
    project.write({"src/loose.rs": code.user("src/loose.rs")})
    async with project.mounted(code.entry()) as ask:
        assert "is in no crate" in (await ask.references("src/loose.rs:1:measure")).warnings[0]


async def test_rust_items_that_macros_and_build_scripts_generate_resolve(project):
    code = languages.create(project, "rust-analyzer")
    project.write(
        {
            "Cargo.toml": code.files["Cargo.toml"] + '[dependencies]\nmaker = { path = "maker" }\n[workspace]\n',
            "maker/Cargo.toml": '[package]\nname = "maker"\nversion = "0.1.0"\nedition = "2021"\n'
            "[lib]\nproc-macro = true\n",
            "maker/src/lib.rs": "use proc_macro::TokenStream;\n#[proc_macro]\n"
            'pub fn make(_: TokenStream) -> TokenStream { "fn made() -> u8 { 1 }".parse().unwrap() }\n',
            "build.rs": 'fn main() { std::fs::write(std::env::var("OUT_DIR").unwrap() + "/b.rs", '
            '"fn built() -> i8 { 1 }").unwrap() }\n',
            "src/app.rs": 'maker::make!();\ninclude!(concat!(env!("OUT_DIR"), "/b.rs"));\n'
            "fn run() { made(); built(); }\n",
        }
    )
    async with project.mounted(code.entry()) as ask:
        made = await ask.hover("src/app.rs:3:made")
        assert ("fn made() -> u8" in made.text, made.warnings) == (True, [])
        assert "fn built() -> i8" in (await ask.hover("src/app.rs:3:built")).text


async def test_rust_references_through_the_standard_library_are_found_offline(project):
    code = languages.create(project, "rust-analyzer")
    uses = "fn f(v: Vec<A>, o: Option<A>) {\nfor a in &v { a.go() }\no.unwrap().go();\nassert_eq!(A.go(), ());\n}\n"
    project.write({"src/app.rs": "struct A; impl A { fn go(&self) {} }\n" + uses})
    async with project.mounted(code.entry()) as ask:
        places = (await ask.references("src/app.rs:1:go")).sure
        assert places == ["src/app.rs:1:23", "src/app.rs:3:17", "src/app.rs:4:12", "src/app.rs:5:14"]
        answer = await ask.lsp.query("goToDefinition", ask.lsp.read("src/app.rs"), Position(1, 8))
    [location] = answer.locations
    assert "pub struct Vec" in Path(unquote(urlparse(location.uri).path)).read_text()


async def test_rust_without_the_source_of_its_standard_library_is_warned_of(project, tmp_path):
    code = languages.create(project, "rust-analyzer")
    rustc = Project(tmp_path / "bin") / "rustc"
    real = shutil.which("rustc")
    rustc.write_text(f'#!/bin/sh\n[ "$*" = "--print sysroot" ] && exec echo {tmp_path}\nexec {real} "$@"\n')
    rustc.chmod(0o755)
    async with project.mounted(code.entry(env={"PATH": f"{rustc.parent}:${{PATH}}", "RUST_SRC_PATH": ""})) as ask:
        [warning] = (await ask.references(code.use)).warnings
    assert "rustup component add rust-src" in warning


async def test_a_go_module_that_is_not_downloaded_is_warned_of_until_it_is(project, tmp_path):
    code = languages.create(project, "gopls")
    manifest, proxy = "module example.test/Gadget\n", Project(tmp_path / "proxy/example.test/!gadget/@v")
    proxy.write({"v1.0.0.mod": manifest, "v1.0.0.info": '{"Version": "v1.0.0"}'})
    with zipfile.ZipFile(proxy / "v1.0.0.zip", "w") as archive:
        archive.writestr("example.test/Gadget@v1.0.0/go.mod", manifest)
        archive.writestr("example.test/Gadget@v1.0.0/g.go", "package gadget\nfunc Spin() {}\n")
    project.write(
        {
            "go.mod": code.files["go.mod"] + "\nrequire example.test/Gadget v1.0.0\n",
            "app/spin.go": 'package app\nimport gadget "example.test/Gadget"\nvar _ = gadget.Spin\n',
        }
    )

    def download(cache):
        go = {"GOPROXY": (tmp_path / "proxy").as_uri(), "GOSUMDB": "off", "GOMODCACHE": str(tmp_path / cache)}
        command = ["go", "mod", "download", "-modcacherw", "example.test/Gadget"]
        subprocess.run(command, cwd=project.root, env=os.environ | go, check=True)

    download("elsewhere")  # as in a fresh clone: go.sum is whole, and the cache is empty
    async with project.mounted(code.entry(env={"GOMODCACHE": str(tmp_path / "cache")})) as ask:
        assert (await ask.references(code.use)).sure == code.expected()
        assert "go mod download" in (await ask.definition("app/spin.go:3:Spin")).warnings[0]
        download("cache")
        [place] = (await ask.definition("app/spin.go:3:Spin")).sure
        assert place.endswith("@v1.0.0/g.go:2:6")


async def test_go_modules_are_searched_together_or_warned_of(project):
    code = languages.create(project, "gopls", "geo/")
    manifest = (
        "module example.test/cli\n\ngo 1.21\n\nrequire example.test/geo v0.0.0\n\nreplace example.test/geo => ../geo\n"
    )
    project.write({"cli/go.mod": manifest, "cli/main.go": code.user("cli/main.go")})
    async with project.mounted(code.entry()) as ask:
        assert "go work init" in (await ask.references(f"geo/{code.use}")).warnings[0]
        project.write({"go.work": "go 1.21\n\nuse (\n\t./cli\n\t./geo\n)\n"})
        assert (await ask.references(f"geo/{code.use}")).sure == code.expected()


async def test_go_files_for_another_system_are_accounted_for(project):
    code = languages.create(project, "gopls")
    project.write({"app/tray_windows.go": code.user("")})
    async with project.mounted(code.entry()) as ask:
        assert "app/tray_windows.go:5" in (await ask.references(code.use)).lines


async def test_clangd_gives_more_than_a_thousand_references(project):
    code = languages.create(project, "clangd")
    project.write({"report.cpp": code.files["report.cpp"] + "void f() {\n" + "measure(Square());\n" * 1500 + "}\n"})
    async with project.mounted(code.entry(), maxLocations=5000, maxResultChars=10**6) as ask:
        assert (await ask.references(code.use)).sure == code.expected()


async def test_a_stub_that_ty_writes_out_does_not_have_it_replaced(project, tmp_path_factory):
    project.write({"a.py": "import sys\nlen\nsys.getrefcount\n"})
    entry = servers.entry("ty") | {"env": {"XDG_CACHE_HOME": str(tmp_path_factory.mktemp("new"))}}
    project.configure(entry)
    await project.run("trust")
    processes = set()
    async with project.mounted() as ask:
        for target, stub in (("a.py:2:len", "builtins.pyi"), ("a.py:3:getrefcount", "__init__.pyi")):
            assert stub in (await ask.definition(target)).sure[0]
            processes.update(psutil.Process().children())
    assert len(processes) == 1


async def test_a_dead_tsserver_is_never_shown_as_no_results(project):
    code = languages.create(project, "typescript")
    async with project.mounted(code.entry()) as ask:
        for question in (ask.references, ask.definition):
            expected = (await question(code.use)).sure
            [wrapper] = psutil.Process().children()
            for child in wrapper.children():
                os.kill(child.pid, signal.SIGKILL)
            assert (await question(code.use)).sure == expected != []
