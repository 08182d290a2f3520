"""No two states of a project build into one folder, whatever the user has set."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from dsh_lsp.internal.cache import areas_of, cache_folder, remove_unless_open
from tests.support import servers
from tests.support.project import Project

PATIENCE = 240_000
CHANGE = {"operation": "diagnostics"}
MANIFEST = '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n'
SCRIPT = 'fn main() { println!("cargo:rustc-env=WORD=old"); }\n'
GOOD = 'fn main() {\n    let a = String::from(env!("WORD"));\n    println!("{a}");\n}\nfn unused() {}\n'
BROKEN = GOOD.replace("    println", "    drop(a);\n    println")
ON = "buildScripts.enable = true\n"
CRATE = {"Cargo.toml": MANIFEST, "build.rs": SCRIPT, "src/main.rs": GOOD, ".gitignore": "target\nCargo.lock\n"}


def cargo(project, *words):
    return subprocess.run(["cargo", *words, "--quiet"], cwd=project.root, capture_output=True, text=True)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path: path.read_bytes() for path in files}


def settings_that_name(folder):
    """For each way: variables, keys of the entry, and files."""
    variables = {"CARGO_TARGET_DIR": folder, "CARGO_BUILD_BUILD_DIR": folder}
    in_toml = f'[build]\ntarget-dir = "{folder}"\nbuild-dir = "{folder}"\n'
    return {
        "inherited": (variables, {}, {}),
        "env": ({}, {"env": variables}, {}),
        "config.toml": ({}, {}, {".cargo/config.toml": in_toml}),
        "targetDir": ({}, {"configuration": {"rust-analyzer.cargo.targetDir": folder}}, {}),
        "extraEnv": ({}, {"initializationOptions": {"cargo": {"extraEnv": variables}}}, {}),
        "extraArgs": ({}, {"initializationOptions": {"cargo": {"extraArgs": [f"--target-dir={folder}"]}}}, {}),
        "rust-analyzer.toml": ({}, {}, {"rust-analyzer.toml": f'[cargo]\ntargetDir = "{folder}"\n{ON}'}),
    }


@pytest.mark.parametrize("way", settings_that_name(""))
async def test_an_export_leaves_the_user_s_build_true(project, tmp_path, monkeypatch, way):
    variables, keys, files = settings_that_name(folder := str(tmp_path / "builds"))[way]
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    project.write(CRATE | files).commit()
    project.write({"src/main.rs": BROKEN, "build.rs": SCRIPT.replace("old", "new")})
    for _ in range(2):
        async with project.mounted(servers.entry("rust-analyzer", **keys), timeoutMs=PATIENCE) as ask:
            reply = await ask.call(CHANGE)
        assert (reply.sure, len(areas_of("export"))) == (["src/main.rs:4:16"], 1), reply.text
    assert [path for path, content in contents(tmp_path / "builds").items() if b"WORD=old" in content] == []
    monkeypatch.setenv("CARGO_TARGET_DIR", folder)
    assert "E0382" in cargo(project, "check").stderr
    assert cargo(project.write({"src/main.rs": GOOD}), "run").stdout == "new\n"


async def test_another_checkout_s_build_does_not_pass_for_this_one(project, tmp_path, monkeypatch):
    monkeypatch.setenv("CARGO_TARGET_DIR", str(tmp_path / "builds"))
    entry = servers.entry("rust-analyzer")
    project.write({"Cargo.toml": MANIFEST, "src/main.rs": BROKEN.replace("env!", "")})
    other = Project(tmp_path / "other").write({"Cargo.toml": MANIFEST, "src/main.rs": "fn main() {}"})
    assert cargo(other, "check", "--all-targets").returncode == 0
    async with project.mounted(entry, timeoutMs=PATIENCE) as ask:
        assert "src/main.rs:4" in (await ask.call(CHANGE | {"file_path": "."})).lines


async def test_each_export_is_built_as_it_is_and_keeps_the_dependencies_of_the_last(project, tmp_path):
    library = Project(tmp_path / "library")
    counting = f'fn main() {{ std::fs::write(format!("{tmp_path}/built-{{}}", std::process::id()), "").unwrap(); }}'
    library.write({"Cargo.toml": MANIFEST.replace('"m"', '"l"'), "build.rs": counting, "src/lib.rs": ""})
    manifest = f'{MANIFEST}[dependencies]\nl = {{ path = "{library.root}" }}\n'
    for text in (GOOD, BROKEN):
        project.write(CRATE | {"Cargo.toml": manifest, "src/main.rs": text}).commit()
    project.write({"src/main.rs": f"{BROKEN}\n"})
    async with project.mounted(servers.entry("rust-analyzer"), timeoutMs=PATIENCE) as ask:
        for since, new in [("HEAD", set()), ("HEAD~", {"src/main.rs:4"})] * 2:
            reply = await ask.call(CHANGE | {"since": since})
            assert reply.lines == new, reply.text
            remove_unless_open(areas_of("problems")[0])
    assert len(list(tmp_path.glob("built-*"))) == 2  # for the working tree, and for the first export


async def test_an_export_s_build_script_neither_writes_into_the_project_nor_has_a_secret_kept(project):
    script = """fn main() {
        std::fs::read("key.txt").unwrap();
        assert_eq!(std::fs::read(".env").unwrap().len(), 7);
        std::fs::write("cert.pem", "// old").unwrap();
        std::fs::create_dir_all("src/made").unwrap();
        for path in ["src/made/mod.rs", "ignored.txt", "../tracked.json"] { std::fs::write(path, "// old").unwrap(); }
    }"""
    code = 'mod made;\nfn main() { let _ = include_bytes!("../cert.pem"); }\nfn unused() {}\n'
    crate = {"Cargo.toml": MANIFEST, "build.rs": script, "src/main.rs": code, ".env": "hunter2", "key.txt": "hunter2"}
    project.write({f"core/{name}": text for name, text in crate.items()} | {"tracked.json": "// old"})
    project.write({"core/cert.pem": "// old"})
    project.write({".gitignore": "made\n*.txt\n.env\nCargo.lock\n"}).commit()
    project.write({"core/build.rs": script.replace("old", "new")})
    async with project.mounted(servers.entry("rust-analyzer"), timeoutMs=PATIENCE) as ask:
        reply = await ask.call(CHANGE)
    written = "core/src/made/mod.rs", "core/ignored.txt", "core/cert.pem", "tracked.json"
    assert set(map(project.read, written)) == {"// new"}
    assert "the earlier content of core/cert.pem is not kept" in reply.text, reply.text  # so the export was built
    kept = (Path(folder, name) for folder, _, names in os.walk(cache_folder()) for name in names)
    assert [path for path in kept if not path.is_symlink() and b"hunter2" in path.read_bytes()] == []


async def test_what_a_crate_includes_is_found_in_the_export(project):
    code = 'pub static A: &str = include_str!("../data/1.txt");\npub static B: &[u8] = include_bytes!("b.bin");\n'
    files = {f"data/{number}.txt": "x" for number in range(100)} | {"src/b.bin": bytes(2 << 20)}
    project.write(files | {"Cargo.toml": MANIFEST, "src/lib.rs": f"{code}fn unused() {{}}\n"}).commit()
    project.write({"src/lib.rs": f"{code}fn unused() {{}}\nfn new() {{}}\n"})
    async with project.mounted(servers.entry("rust-analyzer"), timeoutMs=PATIENCE) as ask:
        assert (await ask.call(CHANGE)).sure == ["src/lib.rs:4:4"]


async def test_go_s_export_has_its_own_modules_and_its_linked_files_hide_no_older_error(project, monkeypatch):
    embeds = 'package a\n\nimport "embed"\n\n//go:embed pages b.txt\nvar F embed.FS\nvar _ int = "OLD"\n'
    files = {f"a/pages/{number}.txt": "x" for number in range(100)} | {"a/b.txt": "x", "a/a.go": embeds}
    files |= {"b/go.mod": "module b\n\ngo 1.21\n", "b/b.go": 'package b\n\nimport "a"\n\nvar OLD int = a.F\n'}
    project.write(files | {"go.work": "go 1.21\n\nuse ./a\nuse ./b\n", "a/go.mod": "module a\n\ngo 1.21\n"}).commit()
    monkeypatch.setenv("GOWORK", str(project / "go.work"))
    project.write({"a/a.go": f"{embeds}var _ string = 1 // NEW\n"})
    async with project.mounted(servers.entry("gopls"), timeoutMs=PATIENCE) as ask:
        assert (await ask.call(CHANGE)).sure == ["a/a.go:8:16"]


@pytest.mark.parametrize("way", ["option", "argument"])
async def test_clangd_s_export_has_its_own_headers_and_no_index(project, way):
    files = {"include/pay.h": "void pay(int);\n", "a.c": "#include <pay.h>\nint a = OLD;\nvoid f(void) { pay(1); }\n"}
    command = ["cc", f"-I{project / 'include'}", "-c", str(project / "a.c")]
    database = [{"directory": str(project.root), "file": str(project / "a.c"), "arguments": command}]
    project.write(files | {".gitignore": "out\n", "out/compile_commands.json": json.dumps(database)}).commit()
    keys = {"args": ["--background-index", f"--compile-commands-dir={project / 'out'}"]}
    if way == "option":
        keys = {
            "args": ["--background-index"],
            "initializationOptions": {"compilationDatabasePath": str(project / "out")},
        }
    project.write({"include/pay.h": "void pay(int, int);\n"})
    async with project.mounted(servers.entry("clangd", **keys), timeoutMs=PATIENCE) as ask:
        assert (await ask.call(CHANGE)).lines == {"a.c:3"}
    assert [path for path, content in contents(project.root).items() if b"export-" in content] == []


POM = """<project><modelVersion>4.0.0</modelVersion><groupId>g</groupId><artifactId>a</artifactId><version>1</version>
</project>"""


async def test_jdtls_s_export_has_its_own_data_and_leaves_maven_s_folder_alone(project, tmp_path):
    user = 'class User {\n  int old = "OLD";\n  void f() { Pay.pay(1); }\n}\n'
    files = {"src/main/java/User.java": user, "src/main/java/Pay.java": "class Pay { static void pay(int a) {} }\n"}
    files |= {"pom.xml": POM, "src/main/resources/a.txt": "old", ".gitignore": "target\n"}
    project.write(files | {"target/classes/a.txt": "built", "target/classes/Pay.class": "built"}).commit()
    project.write({"src/main/java/Pay.java": "class Pay {}\n", "src/main/resources/a.txt": "new"})
    built = contents(project / "target")
    entry = servers.entry("jdtls", args=["-data", str(tmp_path / "data")])
    async with project.mounted(entry, timeoutMs=PATIENCE) as ask:
        assert (await ask.call(CHANGE)).lines == {"src/main/java/User.java:3"}
    assert contents(project / "target") == built
    assert [path for path, content in contents(tmp_path / "data").items() if b"export-" in content] == []


async def test_intelephense_s_export_has_its_own_storage(project, tmp_path):
    project.write({"a.php": "<?php\nOLD();\n"}).commit()
    project.write({"a.php": "<?php\nOLD();\nNEW_ONE();\n"})
    entry = servers.entry("intelephense", initializationOptions={"storagePath": str(tmp_path / "storage")})
    async with project.mounted(entry, timeoutMs=PATIENCE) as ask:
        assert (await ask.call(CHANGE)).lines == {"a.php:3"}
    assert len(os.listdir(tmp_path / "storage")) == 1


async def test_a_server_that_we_do_not_know_gets_other_build_folders_in_an_export(project, tmp_path, monkeypatch):
    monkeypatch.setenv("CARGO_TARGET_DIR", "/builds")
    real, log = servers.entry("ty")["command"], tmp_path / "log"
    script = f'echo "$CARGO_TARGET_DIR $MYPY_CACHE_DIR" >>{log}; exec {real} server'
    entry = servers.entry("ty", command=shutil.which("sh"), args=["-c", script], env={"MYPY_CACHE_DIR": "/builds"})
    project.write({"a.py": "a: int = ''\n"}).commit()
    async with project.write({"b.py": ""}).mounted(entry | {"profile": "generic", "pushQuietMs": 0}) as ask:
        await ask.call(CHANGE)
    assert [line.count("/builds") for line in log.read_text().splitlines()] == [2, 0]
