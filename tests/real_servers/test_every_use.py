"""Every use is linked or possible, and what is plainly another symbol is neither."""

import json
import os

import pytest

from tests.support import languages, servers

PYTHON = ["pyright", "ty"]
CART = "class Cart:\n    def total(self) -> int: ...\n"
GO = {"go.mod": "module example.test/m\n\ngo 1.21\n"}
CARGO = {"Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n[features]\nextra = []\n'}


def marked(files, mark="USE"):
    """The lines that end in a comment with this mark."""
    texts = {name: text.decode("latin-1") if isinstance(text, bytes) else text for name, text in files.items()}
    return {f"{name}:{n}" for name, text in texts.items() for n, line in enumerate(text.split("\n"), 1) if mark in line}


def database(project, *names):
    entries = [{"directory": str(project.root), "file": name, "arguments": ["cc", "-c", name]} for name in names]
    project.write({"compile_commands.json": json.dumps(entries)})


async def check(project, server, files, target, **entry):
    """The answer holds the marked lines and the asked one, and no other."""
    async with project.write(files).mounted(servers.entry(server, **entry)) as ask:
        reply = await ask.references(target)
    assert reply.lines == marked(files) | {target.rpartition(":")[0]}, reply.text
    assert bool(reply.possible) == any("before you rename or delete" in warning for warning in reply.warnings)
    return reply


@pytest.mark.parametrize("server", PYTHON)
async def test_an_untyped_receiver_is_possible_and_another_class_is_ruled_out(project, server):
    files = {
        "cart.py": CART,
        "legacy.py": "class Invoice:\n    def total(self): ...\n\n"
        "def f(thing, invoice: Invoice):\n    invoice.total()  # total\n    print('the total')\n"
        "    thing.total()  # USE\n    return f'{thing.total()}'  # USE\n\n"
        "def g(thing):\n    thing = thing or Invoice()\n    return thing.total()  # USE\n",
    }
    reply = await check(project, server, files, "cart.py:2:total")
    assert reply.places == ["cart.py:2:9"]
    assert "note: possible use: legacy.py:7:11: thing.total()  # USE" in reply.text
    assert reply.warnings == ["check the 3 possible uses before you rename or delete"]
    assert reply.notes[0].startswith("3 possible: a receiver of unknown type (annotate it, ")


FAMILY = (
    "class Base:\n    def go(self): ...  # base one mixin\n"
    "class One(Base):\n    def go(self): ...  # base one\n"
    "class Two(Base):\n    def go(self): ...  # base\n"
    "class Mixin:\n    def go(self): ...  # base mixin\n"
    "class Both(Mixin, Base): ...\n"
    "class Stranger:\n    def go(self): ...\n"
    "def f(a: Base, b: One, c: Two, d: Mixin, e: Stranger):\n"
    "    a.go()  # base one mixin\n    b.go()  # base one\n    c.go()  # base\n    d.go()  # base mixin\n    e.go()\n"
)


async def test_overrides_what_they_override_and_mixins_are_a_family(project):
    async with project.write({"a.py": FAMILY}).mounted(servers.entry("pyright")) as ask:
        for line, mark in ((2, "base"), (4, "one"), (8, "mixin")):
            assert (await ask.references(f"a.py:{line}:go")).lines == marked({"a.py": FAMILY}, f" {mark}")


async def test_classes_of_one_name_are_told_apart_and_a_protocol_is_family(project):
    files = {
        "forms.py": "class Field:\n    def clean(self): ...\n",
        "models.py": "class Field:\n    def clean(self): ...\nclass Text(Field):\n    def clean(self): ...\n",
        "more.py": "from forms import Field as F\nclass Char(F):\n    def clean(self): ...  # USE\n",
        "duck.py": "from typing import Protocol\nclass Cleans(Protocol):\n    def clean(self): ...  # USE\n"
        "def f(x: Cleans):\n    x.clean()  # USE\n",
    }
    await check(project, "pyright", files, "forms.py:2:clean")


@pytest.mark.parametrize("server", PYTHON)
async def test_a_constructor_is_used_by_the_calls_of_its_class(project, server):
    files = {
        "a.py": "class Adapter:\n    def __init__(self): ...\nclass Heir(Adapter): ...\n",
        "b.py": "from a import Adapter, Heir\nx: Adapter\nAdapter()  # USE\nHeir()  # USE\n"
        "class Other:\n    def __init__(self): ...\nOther()\n",
    }
    assert "without its name being written" in (await check(project, server, files, "a.py:2:__init__")).text


@pytest.mark.parametrize(
    ("server", "files", "target"),
    [
        ("pyright", {"a.py": "class A:\n    def __call__(self): ...\nA()()\n"}, "a.py:2:__call__"),
        ("gopls", GO | {"a.go": "package m\ntype A []int\nfunc (a A) Len() int { return 0 }\n"}, "a.go:3:Len"),
        (
            "rust-analyzer",
            CARGO | {"src/lib.rs": "struct A;\nimpl Drop for A { fn drop(&mut self) {} }\n"},
            "src/lib.rs:2:drop",
        ),
    ],
)
async def test_a_method_that_is_called_without_its_name_does_not_look_dead(project, server, files, target):
    async with project.write(files).mounted(servers.entry(server)) as ask:
        assert "without its name being written" in "".join((await ask.references(target)).notes)


@pytest.mark.parametrize("server", PYTHON)
async def test_the_names_that_imports_and_assignments_give_are_followed(project, server):
    files = {
        "a.py": "def measure(): ...\nsize = measure  # USE\n",
        "b.py": "from a import measure as m  # USE\nm()  # USE\n",
        "c.py": "from b import m  # USE\nm()  # USE\n",
        "d.py": "from a import size  # USE\nsize()  # USE\ndef f(m): return m\n",
    }
    await check(project, server, files, "a.py:1:measure")


async def test_a_local_name_is_not_looked_for_elsewhere(project):
    files = {"a.py": "def f(thing):\n    total = 1\n    thing.total\n    return total  # USE\n", "b.py": "total\n"}
    assert not (await check(project, "pyright", files, "a.py:2:total")).warnings


async def test_a_name_that_only_looks_local_is_looked_for_elsewhere(project):
    files = {
        "a.py": "total = 0  # USE\ndef f():\n    global total  # USE\n    total = 1\n",
        "b.py": "def g(m): m.total  # USE\n",
    }
    await check(project, "pyright", files, "a.py:4:total")


USER = "from cart import Cart\nCart().total()  # USE\n"


@pytest.mark.parametrize(
    ("server", "files"),
    [
        (
            "pyright",
            {"pyrightconfig.json": '{"extends": "b.json"} // c', "b.json": '{"exclude": ["old"]}', "old/a.py": USER},
        ),
        ("pyright", {".hidden/a.py": USER}),
        ("ty", {"dist/a.py": USER, "build/a.py": USER}),
        ("pyright", {"a.py": "def broken(:\n  x = (\n" + USER}),
        ("pyright", {"a.py": b"# caf\xe9\n" + USER.encode()}),
        ("ty", {"a.py": b"# caf\xe9\n" + USER.encode()}),
        ("pyright", {"a.py": "from absent import make\nmake().total()  # USE\n"}),
        (
            "pyright",
            {"a.py": "import sys\nfrom cart import Cart\nif sys.platform == 'win32':\n    Cart().total()  # USE\n"},
        ),
        ("jedi-language-server", {f"m{n}.py": USER for n in range(40)}),
        ("pylsp", {f"m{n}.py": USER for n in range(40)}),
    ],
    ids=[
        "extends",
        "hidden",
        "skipped",
        "syntax error",
        "latin-1",
        "latin-1",
        "not installed",
        "platform",
        "many files",
        "many files",
    ],
)
async def test_files_that_a_python_server_does_not_search(project, server, files):
    await check(project, server, {"cart.py": CART} | files, "cart.py:2:total")


@pytest.mark.parametrize("server", PYTHON)
async def test_a_file_whose_name_is_not_utf8(project, server):
    project.write({"cart.py": CART, os.fsdecode(b"caf\xe9.py"): USER})
    async with project.mounted(servers.entry(server)) as ask:
        assert r"caf\udce9.py:2" in (await ask.references("cart.py:2:total")).lines


async def test_a_function_that_is_imported_for_another_platform(project):
    files = {
        "win.py": "def beep(): ...\n",
        "posix_.py": "def beep(): ...  # USE\n",
        "a.py": "import sys\nif sys.platform == 'win32':\n    from win import beep  # USE\nelse:\n"
        "    from posix_ import beep  # USE\nbeep()  # USE\n",
    }
    await check(project, "pyright", files, "win.py:1:beep")


async def test_rust_features_macros_and_format_strings(project):
    files = CARGO | {
        "src/lib.rs": "pub struct A;\nimpl A {\n    pub fn new() -> A { A }\n}\npub type B = A;\n"
        "macro_rules! make { () => { $crate::A::new() } } // USE\n"
        '#[cfg(feature = "extra")]\nfn f(s: S) {\n    A::new(); // USE\n    B::new(); // USE\n'
        '    Vec::new();\n    s.new;\n    "a new one";\n}\n'
    }
    await check(project, "rust-analyzer", files, "src/lib.rs:3:new")
    text = 'const MAX: u8 = 1;\n#[cfg(feature = "extra")]\nfn f() {\n'
    text += '    println!("{MAX}"); // USE\n    println!("the MAX is one");\n}\n'
    await check(project, "rust-analyzer", {"src/lib.rs": text}, "src/lib.rs:1:MAX")


async def test_a_rust_symbol_that_is_itself_inactive_rules_nothing_out(project):
    text = '#[cfg(feature = "extra")]\nfn f() {}\n#[cfg(not(feature = "extra"))]\nfn f() {} // USE\n'
    text += "fn g() { f() } // USE\n"
    await check(project, "rust-analyzer", CARGO | {"src/lib.rs": text}, "src/lib.rs:2:f")


async def test_an_inactive_rust_function_is_not_that_of_another_type(project):
    text = 'struct A;\nstruct B;\nimpl B { fn new() {} }\n#[cfg(feature = "extra")]\nmod m {\n    use super::*;\n'
    text += "    impl A { fn new() {} }\n    fn f() {\n        A::new(); // USE\n        Vec::new();\n    }\n}\n"
    await check(project, "rust-analyzer", CARGO | {"src/lib.rs": text}, "src/lib.rs:7:new")


async def test_the_full_stop_of_a_comment_is_no_member_access(project):
    files = {
        "src/lib.rs": '#[cfg(feature = "extra")]\nmod m;\n',
        "src/m.rs": "fn rest() {}\nfn f() {\n    // And so on.\n    rest(); // USE\n    s.\n        rest();\n}\n",
    }
    await check(project, "rust-analyzer", CARGO | files, "src/m.rs:1:rest")


async def test_the_full_stop_of_a_comment_in_c(project):
    database(project, "a.c")
    text = "void rest(void) {}\nvoid f(void) {\n#ifdef X\n  // Then the rest.\n  rest(); // USE\n#endif\n}\n"
    await check(project, "clangd", {"a.c": text}, "a.c:1:rest")


async def test_a_cpp_class_with_an_export_macro_has_members(project):
    database(project, "a.cpp", "b.cpp")
    files = {
        "a.hpp": "#define MY_API\nclass MY_API Cart {\n public:\n  int count;\n};\n",
        "a.cpp": '#include "a.hpp"\n',
        "b.cpp": '#include "a.hpp"\nvoid f(Cart cart) {\n#ifdef X\n  cart.count = 1; // USE\n#endif\n}\n',
    }
    await check(project, "clangd", files, "a.hpp:4:count")


async def test_a_field_of_an_unnamed_go_struct_is_not_local(project):
    text = (
        "//go:build special\n\npackage m\n\nfunc f() int {\n\tvar row struct{ want int }\n\treturn row.want // USE\n}\n"
    )
    await check(project, "gopls", GO | {"a.go": text, "b.go": "package m\n"}, "a.go:6:want")


async def test_a_go_name_that_is_not_exported_stays_in_its_package(project):
    other = "//go:build special\n\npackage sub\n\nvar _ = parse()\n\n//go:linkname p example.test/m.parse // USE\n"
    await check(project, "gopls", GO | {"a.go": "package m\n\nfunc parse() {}\n", "sub/b.go": other}, "a.go:3:parse")


@pytest.mark.parametrize(
    "text",
    [
        "export function make() {\n  return { total() { return 1; } };\n}\n",
        "export function make() {\n  function total() { return 1; }\n  return { total }; // USE\n}\n",
        "export class Cart {\n  constructor(public total: () => number) {}\n}\n",
    ],
    ids=["method of an object", "shorthand", "parameter property"],
)
async def test_a_typescript_member_that_is_declared_in_a_function(project, text):
    files = {"tsconfig.json": "{}", "a.ts": text, "b.ts": "export const f = (x: any) => x.total(); // USE\n"}
    await check(project, "typescript", files, "a.ts:2:total")


async def test_javascript_that_is_seen_through_its_stub_or_a_comment(project):
    files = {
        "jsconfig.json": "{}",
        "node.js": "class Node {\n  walk() {}\n}\nmodule.exports = Node;\n",
        "node.d.ts": "declare class Node_ {\n  walk(): void; // USE\n}\ndeclare class Node extends Node_ {}\n"
        "export = Node;\n",
        "use.js": 'const Node = require("./node");\nnew Node().walk(); // USE\n'
        "class Root extends Node {\n  walk() {} // USE\n}\nclass Other {\n  walk() {}\n}\n",
        "doc.js": "/**\n * @typedef {Object} Walker\n * @property {() => void} walk USE\n */\n"
        "/** @param {Walker} w */\nconst f = (w) => w.walk(); // USE\n",
    }
    await check(project, "typescript", files, "node.js:2:walk")


async def test_a_typescript_class_fits_a_type_that_it_does_not_name(project):
    files = {
        "tsconfig.json": "{}",
        "a.ts": "export class Cart {\n  total() { return 1; }\n}\n",
        "b.ts": "type Sums = { total(): number }; // USE\nexport const f = (x: Sums) => x.total(); // USE\n"
        "type Other = { total(): number; more(): void };\n",
    }
    await check(project, "typescript", files, "a.ts:2:total")


async def test_a_class_that_is_registered_with_an_abstract_one_is_its_family(project):
    files = {
        "a.py": "from abc import ABC\nclass Store(ABC):\n    def get(self): ...  # USE\n"
        "@Store.register\nclass Cache:\n    def get(self): ...\ndef f(store: Store):\n    store.get()  # USE\n"
    }
    await check(project, "pyright", files, "a.py:6:get")


async def test_sibling_projects_with_an_older_typescript_language_server(project):
    files = {
        "lib/tsconfig.json": "{}",
        "lib/a.ts": "export function total() {}\n",
        "app/tsconfig.json": "{}",
        "app/b.ts": 'import { total } from "../lib/a"; // USE\ntotal(); // USE\n',
    }
    await check(project, "typescript4", files, "lib/a.ts:1:total", profile="typescript")


async def test_go_platforms_tags_cgo_and_modules_outside_go_work(project):
    use = "var _ = Measure() // USE\n"
    files = GO | {
        "go.work": "go 1.21\n\nuse .\n",
        "a.go": "package m\n\nfunc Measure() int { return 1 }\n",
        "a_windows.go": f"package m\n{use}type T struct{{}}\nfunc (T) Measure() {{}}\n",
        "old.go": f"// +build special\n\npackage m\n{use}",
        "cgo.go": f'package m\nimport "C"\n{use}',
        "cli/go.mod": "module example.test/cli\n\ngo 1.21\nrequire example.test/m v0.0.0\n"
        "replace example.test/m => ../\n",
        "cli/main.go": 'package main\nimport "example.test/m"\nvar _ = m.Measure() // USE\n',
    }
    await check(project, "gopls", files, "a.go:3:Measure")


async def test_the_methods_of_a_go_interface_are_its_family(project):
    text = (
        "package m\ntype I interface{ Area() int }\ntype S struct{}\nfunc (S) Area() int { return 1 } // USE\n"
        "var _ = S{}.Area() // USE\ntype O struct{}\nfunc (O) Area(int) {}\n"
    )
    await check(project, "gopls", GO | {"a.go": text}, "a.go:2:Area")


@pytest.mark.parametrize("arguments", [[], ["--background-index=false"]])
async def test_c_inactive_code_and_macro_bodies(project, arguments):
    files = {
        "a.h": "int reg(void); /* USE */\n#define INIT() do { reg(); } while (0) /* USE */\n"
        '#define NAME "reg" /* reg */\n',
        "a.c": '#include "a.h"\nint reg(void) { return 1; }\n',
        "b.c": '#include "a.h"\nstruct s { int reg; };\nint f(struct s *p) {\n#ifdef OTHER\n  reg(); /* USE */\n'
        "  p->reg = 1;\n#endif\n  return reg(); /* USE */\n}\n",
    }
    database(project, "a.c", "b.c")
    await check(project, "clangd", files, "a.c:2:reg", args=arguments)


async def test_a_c_file_that_is_not_in_the_build_is_warned_of(project):
    database(project, "unix.c")
    project.write({"unix.c": "int f(void) { return 1; }\n", "win.c": "int f(void);\nint g(void) { return f(); }\n"})
    async with project.mounted(servers.entry("clangd")) as ask:
        assert (await ask.definition("win.c:2:f")).warnings[0].startswith("win.c is not in the build")
        assert (await ask.definition("unix.c:1:f")).sure


@pytest.mark.parametrize("server", ["typescript", "typescript7"])
async def test_typescript_any_templates_and_a_package_named_build(project, server):
    files = {
        "tsconfig.json": '{"include": ["src"]}',
        "src/a.ts": "export class Cart {\n  total() { return 1; }\n}\n",
        "src/b.ts": "export const f = (x: any) => `${x.total()}`; // USE\n"
        "const o = { total: 1 };\no.total;\n`the total`;\n",
        "build/c.ts": 'import { Cart } from "../src/a";\nnew Cart().total(); // USE\n',
    }
    await check(project, server, files, "src/a.ts:2:total")


@pytest.mark.parametrize("server", servers.FIVE)
async def test_a_name_in_a_comment_says_why_it_found_nothing(project, server):
    code = languages.create(project, server)
    line = next(n for n, text in enumerate(code.files[code.other].split("\n"), 1) if "decoy" in text)
    async with project.mounted(code.entry()) as ask:
        reply = await ask.references(f"{code.other}:{line}:{code.symbol}")
    assert (reply.text.split("\n")[0], reply.warnings) == ("No results.", [])
    assert "it is in a comment. It does on line" in reply.notes[0]
    assert str(line + 1) in reply.notes[0]


@pytest.mark.parametrize(
    ("server", "name", "text"),
    [
        ("pyright", "a.py", "from absent import make\nmake()\n"),
        ("pyright", "a.py", "import absent\nabsent.make()\n"),
        ("ty", "a.py", "from absent import make\nmake()\n"),
        ("typescript", "a.ts", 'import { make } from "absent";\nmake();\n'),
    ],
)
async def test_a_definition_through_a_broken_import_names_the_import(project, server, name, text):
    async with project.write({name: text}).mounted(servers.entry(server)) as ask:
        [warning] = (await ask.definition(f"{name}:2:make")).warnings
    assert warning.startswith(f"the import `{text.splitlines()[0]}` on line 1 does not resolve")
