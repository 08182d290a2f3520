"""What the queries say of each language that has a server: heads, parameters, arguments, imports and exports."""

import inspect
from pathlib import Path
from typing import NamedTuple

import pytest

from dsh_lsp_stdio.servers.catalogue import records
from dsh_tool_lsp.code.languages.catalogue import all_languages, language_for
from dsh_tool_lsp.code.languages.words import tightened
from dsh_tool_lsp.code.source.calls import holder_given, is_in_a_loader
from dsh_tool_lsp.code.source.destinations import Passing, destinations_of
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.code.source.leads import decorators_of
from dsh_tool_lsp.code.source.trees import Trees


def document(path, text):
    return Document(path, text, language_for(path, None), Trees())


def head(path, text):
    found = document(path, text)
    return found.head_of(found.declared("show")[0])


class Sample(NamedTuple):
    """`function` declares `show`. Its first parameter holds what looks like a head's end; MORE and BODY are holes."""

    function: str
    more: str
    call: str
    imports: str
    parts: list


SAMPLES = {
    "a.py": Sample(
        "def show(first={'a': ';'}MORE):  # BODY\n    BODY(first)\n",
        ",\n\n         width=1",
        "draw(1, key=[cart], other=box.size)\n",
        "import a.b as c, d\nfrom . import e as f, g\nfrom h import *\n",
        ["a.b as c", "d", ". e g", "h *"],
    ),
    "a.ts": Sample(
        "export function show(first: { a: 1; b: 2 }MORE): void { /* BODY */ BODY(first) }\n",
        ", width: number",
        "lib.draw(1, { key: cart }, box.size);\n",
        'import * as c from "a";\nimport { e as f, g } from "./d";\nexport * from "h";\nconst { i } = require("j");\n',
        ["a as c", "./d e g", "h *", "j *"],
    ),
    "a.go": Sample(
        "package a\nfunc show(first interface{}MORE) { BODY(first) }\n",
        ", width int",
        "package a\nfunc f() { lib.draw(1, cart, box.size) }\n",
        'package a\nimport (\n\tc "a/b"\n\t"d"\n\t. "h"\n\t_ "i"\n)\n',
        ["a/b as c", "d", "h *", "i"],
    ),
    "a.rs": Sample(
        "pub fn show(first: [u8; 4]MORE) { BODY(first) }\n",
        ", width: u8",
        "fn f() { lib::draw(1, &cart, box_.size); }\n",
        "mod a;\nuse b::{c, d as e, f::G};\nuse h::*;\nuse i as j;\n",
        ["a", "b c d", "f G", "h *", "i as j"],
    ),
    "a.cc": Sample(
        "void show(Box first = {}MORE) { BODY(first); }\n",
        ", int width = 1",
        "void f() { lib::draw(1, cart, box.size); }\n",
        '#include "a/b.h"\n#include <d>\n',
        ["a/b.h *", "<d> *"],
    ),
    "A.java": Sample(
        'class A { void show(@Tags({"a"}) int firstMORE) { BODY(first); } }\n',
        ", int width",
        "class A { void f() { lib.draw(1, cart, box.size); } }\n",
        "import a.b.C;\nimport static a.b.C.d;\nimport h.i.*;\n",
        ["a.b C", "a.b.C d", "h.i *"],
    ),
    "a.php": Sample(
        "<?php function show($first = '{'MORE) { BODY($first); }\n",
        ", $width = 1",
        "<?php $lib->draw(1, [$cart], $box->size);\n",
        "<?php use A\\B\\C as X;\nuse D\\{E, F as G};\nuse H;\n",
        ["A\\B C", "D E F", "H"],
    ),
    "a.lua": Sample(
        "function show(first --[[ ; ]]MORE)\n  BODY(first)\nend\n",
        ",\n\n  width",
        "lib.draw(1, { cart }, box.size)\n",
        'local c = require("a.b")\nrequire "d"\n',
        ["a.b as c", "d"],
    ),
    "a.dart": Sample(
        "void show(void Function({int a}) firstMORE) { BODY(first); }\n",
        ", int width",
        "void f() { lib.draw(1, key: [cart], other: box.size); }\n",
        "import 'package:a/b.dart' as c;\nimport 'd.dart' show E, F;\nexport 'h.dart';\n",
        ["package:a/b.dart as c", "d.dart E F", "h.dart *"],
    ),
    "a.sh": Sample("", "", "draw 1 cart\n", 'source "$DIR/a.sh"\n. ./d.sh\n', ["/a.sh *", "./d.sh *"]),
}


def test_every_language_with_a_server_has_a_sample():
    extensions = {each for record in records() if record.language for each in record.language.extensions}
    served = {language_for(f"a{each}", None) for each in extensions}
    sampled = {language_for(each, None).family for each in SAMPLES}
    assert {each.family for each in served if each.syntax.grammar} == sampled


@pytest.mark.parametrize("path", [path for path, each in SAMPLES.items() if each.function])
def test_a_head_has_every_parameter_and_nothing_of_the_body(path):
    def written(more, body):
        return SAMPLES[path].function.replace("MORE", more).replace("BODY", body)

    plain, longer = written("", "one"), written(SAMPLES[path].more, "one")
    assert head(path, plain) == head(path, written("", "other")) != head(path, longer)
    assert head(path, plain).has_body
    assert [len(document(path, each).declared("show")[0].parameters) for each in (plain, longer)] == [1, 2]


@pytest.mark.parametrize("path", SAMPLES)
def test_an_argument_knows_its_call_and_a_receiver_is_none(path):
    def callees(place):
        return [each.name.name for each in destinations_of(place) if each.way is Passing.ARGUMENT]

    found = document(path, SAMPLES[path].call)
    assert callees(found.occurrences("cart")[0]) == ["draw"]
    others = [place for name in ("box", "box_", "draw") for place in found.occurrences(name)]
    assert list(map(callees, others)) == [[]] * len(others)


@pytest.mark.parametrize("path", SAMPLES)
def test_an_import_has_its_parts(path):
    def parts(each):
        return " ".join([each.module, *each.names, *["as", each.alias] * bool(each.alias), *["*"] * each.takes_all])

    found = document(path, SAMPLES[path].imports)
    assert list(map(parts, found.facts.imports)) == SAMPLES[path].parts
    for each in found.facts.imports:
        written = zip((each.module, *each.names), (each.offset, *each.name_offsets), strict=True)
        assert all(found.text.startswith(*name) for name in written)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "__all__ = ['total']\ndef f(cart): print(cart.total())\n"),
        ("a.py", "__all__: list[str] = [\n  'a',  # b = c]\n  'total']\nf('total')"),
        ("a.py", "__all__ += ['total']\nf('total')"),
        ("a.py", "__all__.append('total')\nx = ['total']\n"),
        ("a.ts", "export { total };\nf({ total });\n"),
        ("a.rs", "pub use a::total;\nuse b::total;\n"),
        ("a.dart", "export 'a.dart' show total;\nimport 'b.dart' show total;\n"),
    ],
)
def test_a_list_of_exports_ends_where_the_grammar_says(path, text):
    assert [each.role.in_exports for each in document(path, text).occurrences("total")] == [True, False]


def test_only_a_string_that_stands_alone_is_documentation():
    text = '"total"\ndef f():\n    r"""total"""\n    run(\n        """\n        total\n        """\n    )\n'
    roles = [each.role for each in document("a.py", text).occurrences("total")]
    assert [each.in_documentation for each in roles] == [True, True, False]


@pytest.mark.parametrize(
    ("path", "text", "modifiers"),
    [
        ("a.ts", "export const\n  other = 1,\n  show = 2;", "exported"),
        ("a.ts", "export class A { show() {} }", ""),
        ("a.ts", "/* export */ function show() {}", ""),
        ("a.ts", "export default\nfunction show() {}", "entry exported"),
        ("a.ts", "class show { static {} }", "entry"),
        ("a.ts", "class show { m() { return 'static {' } }", ""),
        ("a.ts", "class A { private show() {} }", "private"),
        ("a.ts", "class A { private x = 1; show() {} }", ""),
        ("a.js", "exports.show = function () {}", "exported"),
        ("a.ts", "const { show, ...rest } = a;", "active"),
        ("a.go", "package a\nconst (\n\tfirst = iota\n\tshow\n)\n", "active"),
        ("a.go", "package a\nconst first = iota\nconst show = 1\n", ""),
        ("a.rs", "pub struct A { show: u8 }", ""),
        ("a.rs", 'pub extern "C" fn show() {}', "entry exported"),
        ("a.rs", "pub(crate) fn show() {}", ""),
        ("a.rs", '#[path = "b.rs"]\n#[cfg(unix)]\nmod show;', "placed"),
        ("a.cc", 'extern "C" {\nconst char* s = "}";\nvoid show() {}\n}', "foreign"),
        ("a.cc", 'extern "C" { const char* s = "{"; }\nvoid show() {}', ""),
        ("a.cc", "__attribute__((constructor))\nstatic void show() {}", "entry"),
        ("a.cc", "static std::size_t show = 1;", "plain"),
        ("A.java", "public class A { native void show(); }", "entry"),
        ("A.java", "class A {\n  protected\n  void show() {} }", "exported"),
        ("a.php", "<?php const show = 1;", "plain"),
        ("a.py", "@typing.runtime_checkable\n@final\nclass show(Protocol): ...", "checked"),
        ("a.cs", "public static class show {}", "entry exported"),
    ],
)
def test_a_modifier_reaches_its_own_declaration_and_no_other(path, text, modifiers):
    assert " ".join(sorted(head(path, text).modifiers)) == modifiers


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.kt", "fun show(a: Int) {\n  BODY()\n}\n"),
        ("a.rb", "def show(a)\n  BODY\nend\n"),
        ("a.sh", "show() { BODY; }"),
    ],
)
def test_a_body_is_no_part_of_a_head_in_the_other_languages(path, text):
    assert head(path, text.replace("BODY", "one")) == head(path, text.replace("BODY", "other"))
    assert "show" in head(path, text).text


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("a.py", "@app.route('/')\ndef show(): ...", "app.route"),
        ("a.ts", "class A { @Get('/') show() {} }", "Get"),
        ("a.rs", "#[tokio::main]\nfn show() {}", "tokio::main"),
        ("A.java", 'class A { @Get("/") void show() {} }', "Get"),
        ("a.php", "<?php class A {\n #[Route('/')]\n function show() {} }", "Route"),
        ("a.dart", "class A {\n  @Get('/')\n  void show() {}\n}", "Get"),
        ("a.cs", 'class A {\n [Get("/")] void show() {} }', "Get"),
        ("a.kt", 'class A {\n  @Get("/")\n  fun show() {}\n}\n', "Get"),
    ],
)
def test_a_decorator_has_its_name(path, text, name):
    found = document(path, text)
    assert [each.name for each in decorators_of(found.declared("show")[0], found)] == [name]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "self.held = shop.Cart(\n  1)\nother = f(Cart)\n"),
        ("a.py", "def f(held: Optional[Cart]): return Cart\n"),
        ("a.ts", "const held = await\n  new Cart();\nconst other = () => { Cart };\n"),
        ("a.php", "<?php $held = new Cart(); $other = f(Cart::class);"),
        ("a.lua", "local held = Cart.new()\nlocal other = f(Cart)\n"),
        ("a.dart", "void f() { final held = Cart(); final other = g(Cart); }"),
        ("A.java", "class A { Cart held; Object other = f(Cart.class); }"),
        ("a.rb", "held = Cart.new\nother = f(Cart)\n"),
    ],
)
def test_a_variable_holds_what_it_is_assigned_but_not_its_arguments(path, text):
    first, second = map(holder_given, document(path, text).occurrences("Cart"))
    assert (first.name, second) == ("held", None)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "importlib.import_module(\n    'cart'\n); print('cart')\n"),
        ("a.ts", "new Worker(new URL('./cart.ts', import.meta.url)); f('./cart')\n"),
        ("a.ts", "vi.mock('./cart'); f('./cart')\n"),
        ("a.rs", 'include!("cart.rs"); const A: &str = "cart";\n'),
        ("a.php", "<?php require_once __DIR__ . '/cart.php'; echo 'cart';"),
        ("a.lua", "pcall(require, 'cart') print('cart')\n"),
        ("a.sh", "load cart; echo cart\n"),
        ("a.rb", "require_relative 'cart'; puts 'cart'\n"),
        ("a.c", '#include_next "cart.h"\nchar *a = "cart";\n'),
        ("A.java", 'class A { Object a = Class.forName("cart"), b = "cart"; }'),
    ],
)
def test_a_loader_holds_only_its_own_arguments(path, text):
    assert list(map(is_in_a_loader, document(path, text).occurrences("cart"))) == [True, False]


def test_a_language_whose_query_has_a_package_says_so():
    for each in (each for each in all_languages() if each.syntax.grammar):
        query = Path(inspect.getfile(type(each))).with_name("modules.scm")
        assert each.modules.declares_packages == (query.exists() and "@package" in query.read_text("utf-8")), each.name


@pytest.mark.parametrize(
    ("path", "text", "types"),
    [
        (
            "a.cc",
            "void show(const Cart, unsigned int, const Cart& cart, Ts&&... more);",
            "const Cart|unsigned int|const Cart&|Ts&&...",
        ),
        ("a.cc", "void show(int (*done)(int code, char* why), int rows[], ...) {}", "int(*)(int, char*)|int[]|..."),
        ("a.cc", "void show([[maybe_unused]] When<N == 1> n = {1, 2}, bool /* wide */ = a);", "When<N==1>|bool"),
        ("a.cc", "void show(int (Cart::*total)(), Cart *cart = none, void *data);", "int(Cart::*)()|Cart*|void*"),
        ("a.cc", "void show(void);", ""),
        (
            "A.java",
            "class A { void show(@P(a = 1) final int n, int rows[], List<@N B> b, C... c) {} }",
            "int|int[]|List<B>|C...",
        ),
        ("A.cs", "class A { void show([P(A = 1)] ref int n, B b = default, params int[] c) {} }", "ref int|B|int[]"),
        (
            "a.kt",
            "fun show(@P(a = 1) vararg n: Int = Size(), done: (Int) -> Unit = {}, b: B = b) {}",
            "Int|(Int)->Unit|B",
        ),
    ],
)
def test_overloads_are_told_apart_by_the_types_of_their_parameters_alone(path, text, types):
    [declared] = document(path, text).declared("show")
    assert "|".join(map(tightened, declared.parameters)) == types


@pytest.mark.parametrize(
    ("path", "text", "fitting", "other"),
    [
        ("a.cc", "void show(unsigned char c);", ["unsigned char", "unsigned char c = 0"], "unsigned"),
        ("a.cc", "void show(const Cart &);", ["const Cart&", "const Cart &cart"], "Cart"),
        ("a.cc", "void show();", ["void"], "int"),
        ("A.java", "class A { void show(int rows[]) {} }", ["int[]", "final int[] rows"], "int"),
        ("a.kt", "fun show(n: Int) {}", ["Int", "n: Int = 1"], "n"),
    ],
)
def test_an_overload_is_asked_for_with_or_without_the_names(path, text, fitting, other):
    found = document(path, text)
    [declared] = found.declared("show")
    assert [
        each for each in (*fitting, other) if found.language.names.may_ask_for([each], declared.parameters)
    ] == fitting
