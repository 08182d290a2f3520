"""The project's own checker gives the verdict, and writes nothing in it. Where it is blind, a server looks."""

import json
import os
import subprocess
import sys

import psutil
import pytest

from tests.support import servers
from tests.support.checking import CHANGE

PAY = "def pay(cents: int) -> int: return cents\nold: int = ''\n"
TYPESCRIPT = ("tsc", "tsgo")
PROJECTS = {
    "mypy .": {
        "paying.py": "def pay(cents: int) -> None: ...\nold: int = 'OLD'\n",
        "user.py": "import paying as p\nold: int = 'OLD'\np.pay(1)  # NEW\n",
    },
    **{
        f"{program} -p .": {
            "tsconfig.json": '{"compilerOptions": {"outDir": "dist", "incremental": true}}',
            "pay.ts": "export function pay(cents: number) {}\nconst old: number = 'OLD';\n",
            "user.ts": "import * as p from './pay';\nconst old: number = 'OLD';\np.pay(1); // NEW\n",
        }
        for program in TYPESCRIPT
    },
    "cargo check --all-targets": {
        "src/pay.rs": "pub fn pay(_: u8) {}\nfn old() {} // OLD\n",
        "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n',
        "src/lib.rs": "pub mod pay;\npub fn f() { pay::pay(1); } // NEW\n",
    },
    "go vet ./...": {
        "pay/pay.go": "package pay\n\nfunc pay(cents int) {}\n",
        "go.mod": "module m\n\ngo 1.21\n",
        "pay/user.go": "package pay\n\nfunc F() { pay(1) } // NEW\n",
    },
}


def marked(files, mark):
    return {f"{name}:{n}" for name, text in files.items() for n, line in enumerate(text.split("\n"), 1) if mark in line}


def with_checker(project, line, server=None):
    entries = {"checker": servers.checker(*line.split())} | ({"server": servers.entry(server)} if server else {})
    return project.configure(servers=entries, tool={"timeoutMs": 240_000})


@pytest.mark.parametrize("line", PROJECTS)
@pytest.mark.parametrize("past", ["a record", "an export"])
async def test_only_what_the_change_broke_and_nothing_is_written(project, line, past):
    files = PROJECTS[line]
    home = next(name for name in files if "pay" in name)
    with_checker(project.write(files), line).commit()
    async with project.mounted() as ask:
        if past == "a record":
            assert (await ask.call(CHANGE)).sure == []
        project.write({home: files[home].replace("pay(", "pey(")})
        reply = await ask.call(CHANGE)
        assert {each.rpartition(":")[0] for each in reply.sure} == marked(files, "NEW"), reply.text
        project.write({home: files[home]})
        assert (await ask.call(CHANGE)).text.startswith("No new problems.")
        assert (await ask.call(CHANGE | {"file_path": "."})).lines == marked(files, "OLD")
    assert project.status() == ""


async def test_mypy_sees_an_edit_that_keeps_the_size_and_the_time(project):
    with_checker(project.write({"a.py": "n: int = 123\n"}), "mypy .").commit()
    time = (project / "a.py").stat().st_mtime_ns
    for text, places in (("123", []), ("'1'", ["a.py:1:10"]), ("456", [])):
        os.utime(project.write({"a.py": f"n: int = {text}\n"}) / "a.py", ns=(time, time))
        async with project.mounted() as ask:
            assert (await ask.call(CHANGE | {"file_path": "a.py"})).sure == places


async def test_mypy_checks_an_export_s_own_files_though_the_project_is_installed(project):
    files = {
        ".gitignore": ".venv\n",
        "src/pay/__init__.py": PAY,
        "src/pay/py.typed": "",
        "tests/user.py": "import pay\npay.pay(1)\nx: str = pay.old\n",
    }
    with_checker(project.write(files), "mypy tests").commit()
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", project / ".venv"], check=True)
    (next(project.root.glob(".venv/lib/*/site-packages")) / "pay.pth").write_text(str(project / "src"))
    project.write({"src/pay/__init__.py": PAY.replace("cents: int", "cents: str")})
    async with project.mounted() as ask:
        reply = await ask.call(CHANGE)
    assert ("tests/user.py:2" in reply.lines, "tests/user.py:3" in reply.lines) == (True, False), reply.text


UNTYPED = """import pay
def loose(thing):
    pay.pay(1)  # BREAKS
    pay.Till().ring()  # BREAKS
    pay.Till().colour = 'red'
    pay.fee('a matter of taste')
def typed() -> None:
    pay.pay(1)  # BREAKS
"""


@pytest.mark.parametrize("server", ["ty", "pyright"])
@pytest.mark.parametrize(
    ("settings", "line"),
    [
        ("", "mypy ."),
        ("[tool.mypy]\nstrict = true\n[[tool.mypy.overrides]]\nmodule = 'user'\nignore_errors = true\n", "mypy ."),
        ("[tool.mypy]\ncheck_untyped_defs = true\ndisable_error_code = ['call-arg', 'attr-defined']\n", "mypy ."),
        ("", "mypy pay.py"),
    ],
    ids=["untyped", "ignored", "rules off", "left out"],
)
async def test_where_mypy_is_blind_the_server_reports_breaks_and_no_taste(project, server, settings, line):
    def pay(parameter, method, fee):
        lines = [f"def pay({parameter}) -> None: ...", f"def fee(n: {fee}) -> None: ...", "class Till:"]
        return "\n".join([*lines, f"    def {method}(self) -> None: ...\n"])

    project.write({"pyproject.toml": settings, "pay.py": pay("cents: int", "ring", "object"), "user.py": UNTYPED})
    with_checker(project, line, server).commit()
    async with project.write({"pay.py": pay("", "chime", "int")}).mounted() as ask:
        reply = await ask.call(CHANGE)
    taste = {"user.py:6"} if "check_untyped" in settings else set()
    assert sorted(each.rpartition(":")[0] for each in reply.sure) == sorted(
        marked({"user.py": UNTYPED}, "BREAKS") | taste
    )


async def test_an_import_that_mypy_ignores_is_a_break_only_if_it_is_the_project_s_own(project):
    files = {"shop/__init__.py": "", "shop/till.py": "", "a.py": "import shop.till\n", "b.py": ""}
    with_checker(project.write(files), "mypy --ignore-missing-imports .", "ty").commit()
    os.remove(project / "shop/till.py")
    async with project.write({"b.py": "import optional_library\nimport shop.tlil\n"}).mounted() as ask:
        assert (await ask.call(CHANGE)).lines == {"a.py:1", "b.py:2"}


async def test_no_server_starts_where_the_checker_sees_all(project):
    with_checker(project.write({"pay.py": PAY}), "mypy --strict .", "ty").commit()
    async with project.write({"pay.py": PAY.replace("return cents", "return cents + 1")}).mounted() as ask:
        assert (await ask.call(CHANGE)).text.startswith("No new problems.")
        assert psutil.Process().children() == []


async def test_a_checker_that_fails_leaves_the_files_to_the_server_with_a_warning(project):
    with_checker(project.write({"pay.py": PAY}), "mypy --no-such-flag .", "ty").commit()
    async with project.write({"b.py": "n: int = ''\n"}).mounted() as ask:
        reply = await ask.call(CHANGE)
    [warning] = reply.warnings
    assert (reply.lines, "--no-such-flag" in warning) == ({"b.py:1"}, True)


@pytest.mark.parametrize(("line", "name"), [("mypy .", "a.py"), ("tsc -p .", "a.ts"), ("tsgo -p .", "a.ts")])
async def test_a_syntax_error_of_the_commit_hides_no_new_error_and_makes_no_old_one_new(project, line, name):
    other = {"a.py": ("b.py", "n: int = ''\n"), "a.ts": ("b.ts", "export const n: number = '';\n")}[name]
    with_checker(project.write({name: "f(\n", other[0]: other[1], "tsconfig.json": "{}"}), line).commit()
    async with project.mounted() as ask:
        assert "stops at the older errors" in (await ask.call(CHANGE)).warnings[0]
        project.write({name: ""})
        reply = await ask.call(CHANGE)
    assert (reply.places, "may be older" in reply.warnings[0]) == ([], True)


def monorepo(specifier, app_options=None):
    options = {"composite": True, "strict": True, "module": "preserve", "rootDir": "src", "outDir": "dist"}
    base = {"compilerOptions": options | {"rootDir": "${configDir}/src", "outDir": "${configDir}/dist"}}
    app = {"extends": "../base.json", "compilerOptions": app_options or {}, "references": [{"path": "../text"}]}
    exports = {".": {"types": "./dist/index.d.ts", "default": "./dist/index.js"}}
    return {
        ".gitignore": "node_modules\n",
        "base.json": json.dumps(base),
        "tsconfig.json": '{"files": [], /* all */ "references": [{"path": "text"}, {"path": "app"},]}',
        "text/package.json": json.dumps({"name": "@h/text", "exports": exports}),
        "text/tsconfig.json": '{"extends": "../base.json"}',
        "text/src/index.ts": "export const slug = (s: string) => s;\nexport const old: number = '';\n",
        "app/package.json": '{"name": "app"}',
        "app/tsconfig.json": json.dumps(app),
        "app/src/page.ts": f"import {{ slug }} from '{specifier}';\nexport const path: string = slug('A');\n",
    }


def link_package(project):
    (project / "node_modules/@h").mkdir(parents=True)
    os.symlink("../../text", project / "node_modules/@h/text")


@pytest.mark.parametrize("program", TYPESCRIPT)
@pytest.mark.parametrize("output", ["none", "old"])
@pytest.mark.parametrize(
    "files",
    [monorepo("@h/text"), monorepo("../../text/src"), monorepo("text", {"paths": {"text": ["../text/dist/index"]}})],
    ids=["package", "relative", "paths"],
)
async def test_tsc_follows_references_into_the_source(project, program, output, files):
    built = {"text/dist/index.d.ts": "export declare const slug: (s: string) => string;\n"} if output == "old" else {}
    with_checker(project.write(files | built), f"{program} -b").commit()
    link_package(project)
    source = files["text/src/index.ts"]
    async with project.mounted() as ask:
        for result, places in (("s.length", ["app/src/page.ts:2:14"]), ("s.trim()", [])):
            project.write({"text/src/index.ts": source.replace("=> s", f"=> {result}")})
            reply = await ask.call(CHANGE)
            assert (reply.sure, "1 older problem" in reply.text) == (places, True), reply.text
    assert project.status() == " M text/src/index.ts\n!! node_modules/\n"


async def test_tsc_warns_of_a_package_that_it_sees_only_as_it_was_built(project):
    files = monorepo("@h/text") | {"app/tsconfig.json": '{"extends": "../base.json"}'}
    project.write(files | {"text/dist/index.d.ts": "export declare const slug: (s: string) => string;\n"})
    with_checker(project, "tsc -b").commit()
    link_package(project)
    async with project.write({"text/src/index.ts": "export const slug = (s: number) => s;\n"}).mounted() as ask:
        assert "can see only its old built output" in (await ask.call(CHANGE)).warnings[0]


async def test_a_project_that_does_not_load_matters_only_to_a_change_in_it(project):
    files = {"a/tsconfig.json": "{}", "a/a.ts": "", "site/tsconfig.json": '{"extends": "missing"}', "site/s.ts": ""}
    with_checker(project.write(files), "tsc -b a site").commit()
    async with project.mounted() as ask:
        project.write({"a/a.ts": "export {};\n"})
        assert (await ask.call(CHANGE)).text.startswith("No new problems.")
        project.write({"site/s.ts": "export {};\n"})
        assert "site/tsconfig.json does not load" in (await ask.call(CHANGE)).text


async def test_tsc_is_run_again_for_a_new_file_and_for_a_change_in_a_package(project):
    types = "node_modules/pad/index.d.ts"
    files = {".gitignore": "node_modules\n", "tsconfig.json": "{}", "a.ts": "import { n } from 'pad';\nn.toFixed();\n"}
    with_checker(project.write(files | {types: "export const n: number;"}), "tsc").commit()
    async with project.mounted() as ask:
        assert (await ask.call(CHANGE)).sure == []
        project.write({types: "export const n: string;"})
        assert (await ask.call(CHANGE)).lines == {"a.ts:2"}
        project.write({"deep/b.ts": "missing();\n"})
        assert (await ask.call(CHANGE)).lines == {"a.ts:2", "deep/b.ts:1"}


async def test_a_crate_that_cargo_leaves_out_is_no_warning_and_an_edit_under_a_feature_is(project):
    manifest = '[package]\nname = "{}"\nversion = "0.1.0"\nedition = "2021"\n'
    fuzz = manifest.format("fuzz") + '[workspace]\n[dependencies]\nnot-downloaded = "1"\n'
    source = 'pub fn a() -> u8 { 1 }\n#[cfg(feature = "zip")]\npub fn b() -> u8 { 2 }\n'
    files = {"Cargo.toml": manifest.format("m") + "[features]\nzip = []\n", "src/lib.rs": source}
    with_checker(project.write(files | {"fuzz/Cargo.toml": fuzz, "fuzz/src/lib.rs": ""}), "cargo check").commit()
    async with project.mounted() as ask:
        project.write({"src/lib.rs": source.replace("1", "3")})
        assert (await ask.call(CHANGE)).text.startswith("No new problems.")
        project.write({"src/lib.rs": source.replace("2", "missing()")})
        assert "the change at src/lib.rs:3 lies in code that this build leaves out" in (await ask.call(CHANGE)).text


async def test_an_old_error_in_generated_code_stays_old(project):
    files = {".gitignore": "made.py\n", "made.py": "n: int = ''\n", "a.py": "import made\n"}
    with_checker(project.write(files), "mypy .")
    os.utime(project / "made.py", (1, 1))
    project.commit()
    async with project.write({"a.py": "import made\nm: str = 1\n"}).mounted() as ask:
        assert (await ask.call(CHANGE)).sure == ["a.py:2:10"]


async def test_a_folder_that_tsc_leaves_out_is_looked_at_for_breaks_and_not_for_its_runner_s_globals(project):
    files = {"tsconfig.json": '{"include": ["src"]}', "src/pay.ts": "export function pay(n: number) {}\n"}
    spec = "import { pay } from '../src/pay';\nexpect(pay(1));\n"
    with_checker(project.write(files | {"spec/pay.ts": spec}), "tsc", "typescript").commit()
    async with project.write({"spec/pay.ts": f"{spec}expect(pay('taste'));\n"}).mounted() as ask:
        assert (await ask.call(CHANGE)).text.startswith("No new problems.")
        project.write({"spec/pay.ts": spec, "src/pay.ts": "export function pay(n: number, m: number) {}\n"})
        assert (await ask.call(CHANGE)).sure == ["spec/pay.ts:2:8"]


async def test_a_folder_that_is_left_out_matters_only_if_the_change_bears_on_it(project):
    built = "import { Till } from '../dist/pay.js';\nclass Mine extends Till {}\nnew Mine().pay();\n"
    files = {
        "tsconfig.json": '{"include": ["src"]}',
        "src/pay.ts": "export class Till { pay() {} }\n",
        "spec/a.ts": built,
    }
    site = {"site/tsconfig.json": '{"extends": "missing"}', "site/a.ts": "export const f = (it: any) => it.pay();\n"}
    with_checker(project.write(files | site), "tsc", "typescript").commit()
    async with project.write({"src/pay.ts": "export class Till { pay(n?: number) {} }\n"}).mounted() as ask:
        assert (await ask.call(CHANGE)).text.startswith("No new problems.")
        assert psutil.Process().children() == []
        project.write({"spec/b.ts": built, "spec/c.ts": "import { Till } from '../src/pya';\n"})
        assert (await ask.call(CHANGE)).lines == {"spec/c.ts:1"}


@pytest.mark.parametrize("edited", ["", "from till import ring as chime\n", "from till import close\n"])
@pytest.mark.parametrize("passed_on", ["from till import ring\n", "from till import *\n"])
async def test_a_name_that_a_module_no_longer_passes_on_breaks_a_file_that_mypy_leaves_out(project, passed_on, edited):
    users = {"a.py": "from shop import ring\n", "b.py": "import shop\nshop.ring()\n"}
    project.write(users | {"till.py": "def ring() -> None: ...\ndef close() -> None: ...\n", "shop.py": passed_on})
    with_checker(project, "mypy shop.py till.py", "ty").commit()
    async with project.write({"shop.py": edited}).mounted() as ask:
        assert (await ask.call(CHANGE)).lines == {"a.py:1", "b.py:2"}


@pytest.mark.parametrize("program", TYPESCRIPT)
async def test_a_build_sees_an_edit_that_keeps_an_old_time_also_from_a_new_process(project, program):
    files = monorepo("@h/text")
    with_checker(project.write(files), f"{program} -b").commit()
    link_package(project)
    for result, places in (("s", []), ("1", ["app/src/page.ts:2:14"]), ("s", [])):
        project.write({"text/src/index.ts": f"export const slug = (s: string) => {result};\n"})
        os.utime(project / "text/src/index.ts", (1, 1))
        async with project.mounted() as ask:
            assert (await ask.call(CHANGE)).sure == places


TILL = "export class Till { pay(n: number) {} }\nexport const fee = (n: number, m = 0) => n;\n"
BEHIND_OUTPUT = {
    ".gitignore": "dist\n",
    "tsconfig.json": json.dumps(
        {"include": ["src"], "compilerOptions": {"rootDir": "src", "outDir": "dist", "declaration": True}}
    ),
    "src/index.ts": "export * from './till';\n",
    "src/till.ts": TILL,
    "spec/tsconfig.json": '{"compilerOptions": {"types": ["not-installed"]}}',
    "spec/a.ts": "import { Till, fee } from '../dist/index.js';\nnew Till().pay(1);\nfee(1);\n",
}


def build(project):
    subprocess.run([servers.checker("tsc")["command"]], cwd=project.root, check=True)


@pytest.mark.parametrize("is_built", [False, True])
async def test_a_change_behind_built_output_is_never_called_harmless(project, is_built):
    with_checker(project.write(BEHIND_OUTPUT), "tsc", "typescript")
    if is_built:
        build(project)
    project.commit()
    async with project.mounted() as ask:
        uses = (await ask.call({"operation": "findReferences", "symbol": "src/till.ts:fee"})).possible
        assert uses == ["spec/a.ts:1:16", "spec/a.ts:3:1"]
        project.write({"src/till.ts": TILL.replace("fee", "charge")})
        assert (await ask.call(CHANGE)).possible == uses
        for old, new, place in (
            ("m = 0", "m: 0", "fee at spec/a.ts:3"),
            ("pay(n: number", "pay(", "pay at spec/a.ts:2"),
        ):
            project.write({"src/till.ts": TILL.replace(old, new)})
            [warning] = (await ask.call(CHANGE)).warnings
            assert f"a call of {place} comes through built output" in warning
        project.write({"src/till.ts": TILL.replace("n: number)", "n: number, m?: 1, ...more: 1[])")})
        assert (await ask.call(CHANGE)).text.startswith("No new problems.")


async def test_output_that_is_built_again_shows_the_call_that_breaks(project):
    with_checker(project.write(BEHIND_OUTPUT), "tsc", "typescript").commit()
    build(project.write({"src/till.ts": TILL.replace("m = 0", "m: 0")}))
    async with project.mounted() as ask:
        assert (await ask.call(CHANGE)).lines == {"spec/a.ts:3"}
        project.write({"spec/a.ts": BEHIND_OUTPUT["spec/a.ts"].replace("fee(1)", "fee(1, 0)")})
        assert (await ask.call(CHANGE)).text.startswith("No new problems.")


async def test_in_a_folder_that_is_left_out_a_fault_of_its_settings_matters_only_to_a_call_that_it_hides(project):
    spec = "import { fee } from '@/till';\nfee(1);\n"
    files = BEHIND_OUTPUT | {"spec/tsconfig.json": '{"extends": "missing"}', "spec/a.ts": spec}
    with_checker(project.write(files), "tsc", "typescript").commit()
    async with project.write({"spec/a.ts": f"{spec}fee(2);\n"}).mounted() as ask:
        assert (await ask.call(CHANGE)).text.startswith("No new problems.")
        project.write({"spec/a.ts": spec, "src/till.ts": TILL.replace("m = 0", "m: 0")})
        [warning] = (await ask.call(CHANGE)).warnings
        assert "a call of fee at spec/a.ts:2 comes through an import that does not resolve" in warning


async def test_an_old_wrong_call_in_a_folder_that_is_left_out_hides_no_new_one(project):
    spec = "import { fee } from '../src/till';\nconst other = (a: 1, b: 1) => a;\nother(1);\nfee(1);\n"
    with_checker(project.write(BEHIND_OUTPUT | {"spec/a.ts": spec}), "tsc", "typescript").commit()
    async with project.write({"src/till.ts": TILL.replace("m = 0", "m: 0")}).mounted() as ask:
        assert (await ask.call(CHANGE)).lines == {"spec/a.ts:4"}


async def test_no_server_is_started_for_a_new_file_or_for_the_users_of_a_mere_type(project):
    files = BEHIND_OUTPUT | {
        "src/till.ts": "export type Sum = 1;\n",
        "spec/a.ts": "import { Sum } from '../src/till';\n",
    }
    with_checker(project.write(files), "tsc", "typescript").commit()
    async with project.mounted() as ask:
        await ask.call(CHANGE)
        project.write({"src/till.ts": "export type Sum = 2;\n", "src/new.ts": "export {};\n"})
        assert (await ask.call(CHANGE)).text.startswith("No new problems.")
        assert psutil.Process().children() == []


CRATE = {
    "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n[features]\nzip = []\n',
    "src/lib.rs": "pub mod dice;\n",
    "src/dice.rs": "/// ```\n/// m::dice::roll();\n/// ```\npub fn roll() {}\npub fn seed() {}\n"
    '#[cfg(feature = "zip")]\nfn zip() -> u8 {\n    let seed = 1;\n    seed\n}\n'
    "/// ```\n/// String::new();\n/// ```\npub struct Die;\nimpl Die { pub fn new() {} }\n",
}


async def test_in_rust_a_doc_test_is_named_and_neither_a_move_nor_a_local_namesake_is(project):
    source = CRATE["src/dice.rs"]
    with_checker(project.write(CRATE), "cargo check").commit()
    async with project.mounted() as ask:
        project.write({"src/dice.rs": source.replace("fn roll()", "fn roll(_: u8)")})
        [warning] = (await ask.call(CHANGE)).warnings
        assert "a call of roll at src/dice.rs:2 lies in code inside a comment" in warning
        mended = source.replace("fn roll()", "fn roll(_: u8)").replace("roll();", "roll(1);")
        for harmless in (mended, source.replace("fn seed()", "fn seed(_: u8)"), source.replace("w() {", "w(_: u8) {")):
            project.write({"src/dice.rs": harmless})
            assert (await ask.call(CHANGE)).text.startswith("No new problems.")
        (project / "src/dice.rs").unlink()
        project.write({"src/dice/mod.rs": source})
        assert (await ask.call(CHANGE)).text.startswith("No new problems.")


async def test_an_example_that_go_cannot_load_matters_only_while_the_change_bears_on_it(project):
    example = 'package main\n\nimport "not.here/m"\n\nfunc main() { m.Pay() }\n'
    files = {
        "go.mod": "module not.here/m\n\ngo 1.21\n",
        "pay.go": "package m\n\nfunc Pay() {}\n",
        "_examples/a/main.go": example,
    }
    files["_examples/a/go.mod"] = "module a\n\ngo 1.16\n\nrequire not.here/m v1.0.0\n"
    project.write(files).configure(servers={"go": servers.entry("gopls")}, tool={"timeoutMs": 240_000}).commit()
    async with project.mounted() as ask:
        project.write({"pay.go": files["pay.go"].replace("Pay()", "Pay(n int)")})
        assert "could not load the package of _examples/a/main.go" in (await ask.call(CHANGE)).text
        (project / "pay.go").unlink()
        project.write({"moved.go": files["pay.go"]})
        assert (await ask.call(CHANGE)).text.startswith("No new problems.")
