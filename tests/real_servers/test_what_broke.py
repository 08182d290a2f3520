"""`diagnostics` with no file, with many files and with a linter; and the proof behind `No problems.`"""

import json
import os

import pytest

from tests.support import servers

PATIENCE = 240_000
PYTHON = {
    "pay.py": "def pay(cents: int): ...\nold: int = 'OLD'\n",
    "app/user.py": "import pay as p\nold: int = 'OLD'\np.pay(1)  # NEW\n",
    "fine.py": "import pay\nprint(pay)\n",
}
TYPESCRIPT = {
    "tsconfig.json": "{}",
    "pay.ts": "export function pay(cents: number) {}\nconst old: number = 'OLD';\n",
    "app/user.ts": "import * as p from '../pay';\nconst old: number = 'OLD';\np.pay(1); // NEW\n",
}
# The first file whose name holds "pay" declares the function that is renamed.
PROJECTS = {
    **dict.fromkeys(("pyright", "ty", "pyrefly"), PYTHON),
    **dict.fromkeys(("typescript", "typescript7", "vtsls"), TYPESCRIPT),
    "gopls": {
        "go.mod": "module example.test/m\n\ngo 1.21\n",
        "pay/pay.go": 'package pay\n\nfunc Pay(cents int) {}\n\nvar _ int = "OLD"\n',
        "app/user.go": 'package app\n\nimport "example.test/m/pay"\n\nvar _ int = "OLD"\nvar _ = pay.Pay // NEW\n',
    },
    "rust-analyzer": {
        "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n',
        "src/pay.rs": 'pub fn pay(_: u8) {}\npub fn old() -> u8 { "OLD" }\n',
        "src/lib.rs": 'pub mod pay;\npub fn old() -> u8 { "OLD" }\npub fn f() { pay::pay(1); } // NEW\n',
    },
    "clangd": {
        "pay.h": "void pay(int cents);\n",
        "all.h": '#include "pay.h"\n',
        "user.c": '#include "all.h"\nint old = OLD;\nvoid f(void) { pay(1); } // NEW\n',
    },
    "jdtls": {
        "src/pay.java": 'class pay {\n  static void pay(int cents) {}\n  int old = "OLD";\n}\n',
        "src/User.java": 'class User {\n  int old = "OLD";\n  void f() { pay.pay(1); } // NEW\n}\n',
    },
    "intelephense": {
        "pay.php": "<?php\nfunction pay(int $cents): int { return $cents; }\nOLD();\n",
        "user.php": "<?php\nOLD();\npay(1); // NEW\n",
    },
    "lua": {"pay.lua": "function Pay(cents) return cents end\nOLD()\n", "user.lua": "OLD()\nPay(1) -- NEW\n"},
    "dart": {
        "pubspec.yaml": "name: m\nenvironment:\n  sdk: ^3.0.0\n",
        "lib/pay.dart": "void pay(int cents) {}\nvoid stay() {}\nint old = 'OLD';\n",
        "lib/user.dart": "import 'pay.dart';\nint other = 'OLD';\nvoid f() { stay(); pay(1); } // NEW\n",
    },
}


def lines(project, files, mark):
    numbered = ((name, *each) for name in files for each in enumerate(project.read(name).split("\n"), 1))
    return {f"{name}:{number}" for name, number, line in numbered if mark in line}


def database(project, *names):
    entries = [{"directory": str(project.root), "file": name, "arguments": ["cc", "-c", name]} for name in names]
    project.write({"compile_commands.json": json.dumps(entries)})


async def problems(ask, **arguments):
    return await ask.call({"operation": "diagnostics", **arguments})


@pytest.mark.parametrize("server", PROJECTS)
async def test_only_what_the_change_broke_from_a_cold_start_and_after_it_is_undone(project, server):
    files = PROJECTS[server]
    home = next(name for name in files if "pay" in name)
    database(project, "user.c")
    project.write(files | {".gitignore": "compile_commands.json\n"}).commit()
    first, rest = files[home].split("\n", 1)
    renamed = f"{first}\n\n\n{rest}".replace("pay(", "settle(").replace("Pay(", "Settle(")
    async with project.write({home: renamed}).mounted(servers.entry(server), timeoutMs=PATIENCE) as ask:
        for _ in range(2):  # from an export of the commit, and then from its record
            reply = await problems(ask)
            warnings = [each for each in reply.warnings if "the compiler stops at the older errors" not in each]
            assert (reply.lines, warnings) == (lines(project, files, "NEW"), []), reply.text
            assert "older problem" in reply.text
        everything = await problems(ask, file_path=".")
        assert everything.lines == lines(project, files, "NEW") | lines(project, files, "OLD"), everything.text
        project.write({home: files[home]})
        undone = await problems(ask)
        assert (undone.lines, bool(undone.warnings)) == (set(), server == "rust-analyzer"), undone.text


async def test_a_script_can_gate_on_the_exit_status(project):
    project.write({"a.py": "n: int = 1\nold: int = ''\n", "b.rb": ""}).configure(servers.entry("ty")).commit()
    statuses = []
    for edits in ({}, {"b.rb": "puts 1\n"}, {"c.py": "n: int = ''\n"}):
        statuses.append((await project.write(edits).run("diagnostics", "--exit-code")).status)
    assert (statuses, (await project.run("diagnostics")).status) == ([0, 4, 3], 0)


async def test_an_untrusted_project_s_commit_is_not_trusted_either(project, untrusted):
    canary = project.root.parent / "ran"
    interpreter = {".venv/pyvenv.cfg": "", ".venv/bin/python": f"#!/bin/sh\ntouch {canary}\n"}
    (project.write(PYTHON | interpreter) / ".venv/bin/python").chmod(0o755)
    entry = servers.entry("pyright") | {"command": "pyright-langserver"}
    project.configure(entry).commit()
    async with project.write({"pay.py": PYTHON["pay.py"].replace("pay(", "settle(")}).mounted() as ask:
        reply = await problems(ask)
    assert (reply.lines, canary.exists()) == ({"app/user.py:3"}, False)


async def test_staged_new_moved_and_deleted_files_and_git_is_left_as_it_was(project):
    gone = "def vanish(): ...\n"
    moved = "x = 1\ny = 2\nold: int = 'OLD'\n"
    project.write({"gone.py": gone, "a/moved.py": moved, "staged.py": "", "other.py": "old: int = ''\n"})
    project.write({"user.py": "from gone import vanish\nold: int = ''\nfrom a import moved\n", "a/__init__.py": ""})
    project.commit()
    project.write({"staged.py": "n: int = ''\n"}).git("add", "staged.py")
    project.write({"new.py": "n: int = ''\n", "b/elsewhere.py": f"# moved\n{moved}"})
    os.remove(project / "gone.py")
    os.remove(project / "a/moved.py")
    os.utime(project / "other.py", (1, 1))  # git would write its index after a look at this
    before = {path: path.read_bytes() for path in project.root.rglob("*") if path.is_file()}
    async with project.mounted(servers.entry("pyright")) as ask:
        reply = await problems(ask)
    assert reply.lines == {"staged.py:1", "new.py:1", "user.py:1", "user.py:3"}, reply.text
    assert {path: path.read_bytes() for path in before} == before


async def test_since_names_another_commit_and_each_refusal_names_the_way_on(project):
    project.write({"a.py": "n: int = 1\n"})
    async with project.mounted(servers.entry("ty")) as ask:
        assert 'in no git repository, so new problems cannot be told from old; give "."' in (await problems(ask)).text
        project.git("init", "-b", "main")
        assert "has no commit yet" in (await problems(ask)).text
        project.commit()
        project.write({"a.py": "n: int = ''\n"}).commit()
        assert (await problems(ask)).places == []
        assert (await problems(ask, since="HEAD~")).sure == ["a.py:1:10"]
        assert 'git knows no "--output=x"' in (await problems(ask, since="--output=x")).text
    assert (await project.run("diagnostics", "--since", "HEAD~")).out.startswith("a.py:1:10: error: ")
    assert (await project.run("diagnostics", "a.py", "*.py")).out.endswith("\n")


async def test_a_change_of_settings_is_not_taken_for_an_older_problem(project):
    project.write({"tsconfig.json": '{"compilerOptions": {"strict": false}}', "a.ts": "export const f = (x) => x;\n"})
    project.commit()
    project.write({"tsconfig.json": '{"compilerOptions": {"strict": true}}'})
    async with project.mounted(servers.entry("typescript")) as ask:
        reply = await problems(ask)
    assert (reply.sure, "(may be older)" in reply.text) == (["a.ts:1:19"], False)


ASSETS = {
    "typescript": {
        "asset.json": '{"size": 1}',
        "tsconfig.json": '{"compilerOptions": {"resolveJsonModule": true, "module": "preserve"}}',
        "a.ts": "import data from './asset.json';\nexport default data;\n",
        "b.ts": "import data from './a';\nexport const size = data.size; // NEW\n",
    },
    "gopls": {
        "pages/a.md": "x",
        "go.mod": "module m\n\ngo 1.21\n",
        "a.go": 'package m\n\nimport "embed"\n\n//go:embed pages/*.md\nvar NEW embed.FS\n',
    },
}


@pytest.mark.parametrize(("server", "broken"), [("typescript", "b.ts:2"), ("gopls", "a.go:5")])
async def test_a_file_that_is_no_source_breaks_what_takes_it_in(project, server, broken):
    asset = next(iter(ASSETS[server]))
    project.write(ASSETS[server]).commit()
    async with project.mounted(servers.entry(server)) as ask:
        assert (await problems(ask, file_path=".")).places == []
        if asset.endswith(".json"):
            project.write({asset: "{}"})
        else:
            os.remove(project / asset)
        reply = await problems(ask)
    assert reply.lines == {broken}, reply.text


async def test_a_push_for_an_earlier_text_never_passes_for_the_answer(project):
    """intelephense names no version, and checks a long file in slices."""
    async with project.write({"a.php": ""}).mounted(servers.entry("intelephense")) as ask:
        for step, functions in enumerate([1] * 100 + [3000] * 2):
            text = "".join(f"function f{number}(): int {{ return strlen('x'); }}\n" for number in range(functions))
            project.write({"a.php": f"<?php\n{text}" + "missing();\n" * (step % 2)})
            reply = await problems(ask, file_path="a.php")
            assert (len(reply.places), reply.warnings) == (step % 2, []), reply.text


async def test_a_removed_name_is_looked_for_where_the_server_sees_no_fault(project):
    cart = "class Cart:\n    def total(self): ...\n"
    user = "class Bill:\n    def total(self): ...\nBill().total()\ndef f(thing): thing.total()\n"
    project.write({"cart.py": cart, "user.py": user, "run.rb": ""}).commit()
    project.write({"cart.py": cart.replace("total", "amount"), "run.rb": "puts 1\n"})
    async with project.mounted(servers.entry("pyright")) as ask:
        reply = await problems(ask)
    assert (reply.places, reply.possible, "No new problems" in reply.text) == ([], ["user.py:4:21"], False)
    assert "changed, and given to no server: 1 file (run.rb)" in reply.warnings


LINTED = {
    "ruff": ("pyright", {"a.py": "import os\nn: int = ''\n"}),
    "oxlint": ("typescript", {"a.ts": "debugger;\nexport const n: number = '';\n", "tsconfig.json": "{}"}),
}


@pytest.mark.parametrize("linter", LINTED)
async def test_a_linter_beside_the_type_checker(project, linter):
    checker, files = LINTED[linter]
    name = next(iter(files))
    entries = {checker: servers.entry(checker), linter: servers.entry(linter, operations=["diagnostics"])}
    project.write(files).configure(servers=entries).commit()
    async with project.mounted() as ask:
        reply = await problems(ask, file_path=name)
        sources = {line.split(":")[1]: line.rpartition(" ")[2] for line in reply.text.split("\n")}
        assert (sources, reply.warnings) == ({"1": f"[{linter}]", "2": f"[{checker}]"}, [])
        assert (await ask.call({"operation": "goToDefinition", "symbol": "n"})).lines == {f"{name}:2"}
        project.write({name: files[name] + files[name].split("\n")[0].replace("os", "re") + "\n"})
        assert (await problems(ask)).lines == {f"{name}:3"}
    entries[linter]["args"] = ["--no-such-flag"]
    async with project.configure(servers=entries).mounted() as ask:
        reply = await problems(ask, file_path=name)
    assert (reply.lines, f'what server "{linter}" would find is missing' in reply.warnings[0]) == ({f"{name}:2"}, True)


DART = {"pubspec.yaml": "name: m\nenvironment:\n  sdk: ^3.0.0\n"}
UNCHECKED = [
    ("pyright", {"a.py": "def f(:\n", "pyrightconfig.json": '{"ignore": ["a.py"]}'}),
    ("pyright", {"a.py": "# type: ignore\nnope()\n"}),
    ("typescript", {"a.ts": "// @ts-nocheck\nnope();\n", "tsconfig.json": "{}"}),
    ("typescript", {"a.ts": "export {};\n", "tsconfig.json": '{"extends": "./missing.json"}'}),
    ("typescript", {"a.ts": "export {};\n", "tsconfig.json": '{"compilerOptions": {"strict" true}}'}),
    ("typescript7", {"a.ts": "export {};\n", "tsconfig.json": '{"extends": "./missing.json"}'}),
    ("dart", {"lib/a.dart": "int (", "analysis_options.yaml": "analyzer: {exclude: [lib/a.dart]}\n"} | DART),
    ("lua", {"a.lua": "local x = = 1\n", ".luarc.json": '{"diagnostics.enable": false}'}),
    ("intelephense", {"lib/node_modules/a.php": "<?php\nfunction (\n"}),
    ("intelephense", {"vendor/a/a.php": "<?php\nfunction (\n"}),
    ("clangd", {"a.c": "int x = y;\n", ".clangd": "Diagnostics:\n  Suppress: '*'\n"}),
    ("ruff", {"gen/a.py": "import os\n", "ruff.toml": 'exclude = ["gen"]\n'}),
]


@pytest.mark.parametrize(("server", "files"), UNCHECKED, ids=[server for server, _ in UNCHECKED])
async def test_a_file_that_is_not_checked_is_not_called_clean(project, server, files):
    database(project, "a.c")
    async with project.write(files).mounted(servers.entry(server)) as ask:
        reply = await problems(ask, file_path=next(iter(files)))
    assert reply.places or "does not check" in reply.text or "does not load" in reply.text, reply.text


async def test_a_shellcheck_that_fails_is_not_taken_for_a_clean_file(project):
    broken = servers.entry("bash", configuration={"bashIde": {"shellcheckArguments": "--no-such-flag"}})
    project.write({"a.sh": "#!/bin/sh\necho hello\n"})
    for entry, first in ((servers.entry("bash"), "No problems."), (broken, "No answer from the server.")):
        async with project.mounted(entry) as ask:
            assert (await problems(ask, file_path="a.sh")).text.split("\n")[0] == first


async def test_both_sides_of_a_go_import_cycle(project):
    files = {
        "a/a.go": 'package a\nimport "m/b"\nvar X = b.Y\n',
        "b/b.go": 'package b\nimport (\n\t"m/a"\n)\nvar Y = a.X\n',
        "c/c.go": 'package c\nimport "fmt"\nvar _ = fmt.Sprint\n',
    }
    async with project.write(files | {"go.mod": "module m\n\ngo 1.21\n"}).mounted(servers.entry("gopls")) as ask:
        found = ["import cycle" in (await problems(ask, file_path=name)).text for name in files]
    assert found == [True, True, False]


async def test_a_file_for_another_platform_is_checked_if_it_writes_the_changed_name(project):
    files = {
        "a.go": "package m\n\nfunc Pay() {}\n",
        "a_windows.go": "package m\n\nfunc F() { Pay() }\n",
        "a_darwin.go": "package m\n",
    }
    project.write(files | {"go.mod": "module m\n\ngo 1.21\n"}).commit()
    async with project.write({"a.go": "package m\n\nfunc Pay(int) {}\n"}).mounted(servers.entry("gopls")) as ask:
        reply = await problems(ask)
    assert (reply.lines, reply.warnings, "1 file (a_darwin.go)" in reply.text) == ({"a_windows.go:3"}, [], True)
