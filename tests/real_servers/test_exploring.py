"""Symbols, calls, types, diagnostics and asking by name: from a cold start, and after a change."""

import json
import re
from typing import NamedTuple

import pytest

from tests.support import languages, servers


class Shop(NamedTuple):
    """`cart` declares Cart.total, which calls tax. `app` calls it in `charge`, and has a variable `cart`."""

    cart: str
    app: str
    files: dict
    method: str = "total"


SHOPS = {
    "python": Shop(
        "cart.py",
        "app.py",
        {
            "cart.py": "def tax(n: int) -> int:\n    return n\n\n\nclass Cart:\n    def total(self) -> int:\n"
            "        local = 1\n        return tax(local)\n",
            "app.py": "from cart import Cart\n\n\ndef charge(cart: Cart) -> int:\n    return cart.total()\n",
        },
    ),
    "typescript": Shop(
        "cart.ts",
        "app.ts",
        {
            "tsconfig.json": "{}",
            "cart.ts": "function tax(n: number) { return n; }\nexport class Cart {\n  total() {\n"
            "    const local = 1;\n    return tax(local);\n  }\n}\n",
            "app.ts": 'import { Cart } from "./cart";\n'
            "export const charge = (cart: Cart) => {\n  return cart.total();\n};\n",
        },
    ),
    "gopls": Shop(
        "cart.go",
        "app.go",
        {
            "go.mod": "module example.test/shop\n\ngo 1.21\n",
            "cart.go": "package shop\n\nfunc tax(n int) int { return n }\n\ntype Cart struct{}\n\n"
            "func (c *Cart) Total() int {\n\tlocal := int(1)\n\treturn tax(local)\n}\n",
            "app.go": "package shop\n\nfunc charge(cart *Cart) int {\n\treturn cart.Total()\n}\nvar Charge = charge\n",
        },
        "Total",
    ),
    "rust-analyzer": Shop(
        "src/cart.rs",
        "src/lib.rs",
        {
            "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
            "src/cart.rs": "fn tax(n: u8) -> u8 { n }\npub struct Cart;\nimpl Cart {\n    pub fn total(&self) -> u8 {\n"
            "        let local = 1;\n        tax(local)\n    }\n}\n",
            "src/lib.rs": "mod cart;\npub use cart::Cart;\npub fn charge(cart: &Cart) -> u8 {\n    cart.total()\n}\n",
        },
    ),
    "clangd": Shop(
        "cart.hpp",
        "app.cpp",
        {
            "cart.hpp": "inline int tax(int n) { return n; }\nstruct Cart {\n  int total() {\n    int local = 1;\n"
            "    return tax(local);\n  }\n};\n",
            "app.cpp": '#include "cart.hpp"\nint charge(Cart cart) {\n  return cart.total();\n}\n',
        },
    ),
}


def shop_for(project, server):
    shop = SHOPS.get(server.removesuffix("7"), SHOPS["python"])
    project.write(shop.files)
    unit = {"directory": str(project.root), "file": "app.cpp", "command": "c++ -c app.cpp"}
    project.write({"compile_commands.json": json.dumps([unit])})
    return shop


def where(project, name, word, nth=0):
    lines = enumerate(project.read(name).split("\n"), 1)
    return [f"{name}:{n}:{match.start() + 1}" for n, line in lines for match in re.finditer(rf"\b{word}\b", line)][nth]


async def check_everything(project, shop, ask):
    async def call(operation, **arguments):
        reply = await ask.call({"operation": operation, **arguments})
        assert (reply.is_error, reply.warnings) == (False, []), reply.text
        return reply

    method, use = where(project, shop.cart, shop.method), where(project, shop.app, shop.method)
    tax, cart = where(project, shop.cart, "tax"), where(project, shop.cart, "Cart")
    outline = await call("documentSymbol", file_path=shop.cart)
    assert outline.places == [tax, cart, method]
    line = outline.text.split("\n")[2]
    first = int(method.split(":")[1])
    assert re.fullmatch(rf"{method}: method Cart\.{shop.method} \(lines {first}-({first + 2}|{first + 3})\)", line)
    assert (await call("workspaceSymbol", symbol=shop.method)).text == line
    assert (await call("workspaceSymbol", symbol="ota")).places == [method]
    assert set((await call("findReferences", symbol=f"Cart::{shop.method}")).places) == {method, use}
    callers = await call("incomingCalls", symbol=f"Cart.{shop.method}")
    assert (callers.places, f"{use}: (in charge) " in callers.text) == ([use], True)
    assert (await call("outgoingCalls", symbol=shop.method, file_path=shop.cart)).places == [tax]
    assert (await call("outgoingCalls", symbol="charge")).places == [method]
    assert (await call("goToTypeDefinition", file_path=shop.app, line=use.split(":")[1], symbol="cart")).places == [
        cart
    ]
    assert (await call("diagnostics", file_path=shop.app)).text.startswith("No problems.")


@pytest.mark.parametrize("server", servers.ALL)
async def test_every_operation_before_and_after_a_change(project, server):
    shop = shop_for(project, server)
    async with project.mounted(servers.entry(server)) as ask:
        await check_everything(project, shop, ask)
        project.write({name: "\n\n" + shop.files[name] for name in (shop.cart, shop.app)})
        await check_everything(project, shop, ask)


@pytest.mark.parametrize("keep_open", [0, 8])
@pytest.mark.parametrize("server", servers.ALL)
async def test_diagnostics_follow_an_edit_to_another_file(project, server, keep_open):
    shop = shop_for(project, server)
    check = {"operation": "diagnostics", "file_path": shop.app}
    async with project.mounted(servers.entry(server, keepOpen=keep_open)) as ask:
        for _ in range(2):
            project.write({shop.cart: shop.files[shop.cart].replace(shop.method, "other")})
            reply = await ask.call(check)
            line = where(project, shop.app, shop.method).rpartition(":")[0]
            assert re.match(rf"{line}:\d+: error: .*{shop.method}", reply.text), reply.text
            project.write({shop.cart: shop.files[shop.cart]})
            assert (await ask.call(check)).text.startswith("No problems.")


@pytest.mark.parametrize("server", servers.FIVE)
async def test_more_symbols_than_a_server_lists_and_calls_at_module_level(project, server):
    code = languages.create(project, server)
    form = {".py": "def {}(): ...", ".ts": "export function {}() {{}}", ".go": "func {}() {{}}", ".rs": "fn {}() {{}}"}
    added = "".join(form.get(code.extension, "void {}() {{}}").format(f"handler{n}") + "\n" for n in range(150))
    project.write({code.other: code.files[code.other] + added})
    async with project.mounted(code.entry(), maxLocations=200) as ask:
        assert len((await ask.call({"operation": "workspaceSymbol", "symbol": "handler"})).sure) == 150
        assert (await ask.call({"operation": "goToDefinition", "symbol": "handler149"})).sure
        callers = (await ask.call({"operation": "incomingCalls", "symbol": code.symbol})).sure
    assert [place.partition(":")[0] for place in callers] == [code.use.partition(":")[0], code.other]


async def test_several_matches_are_listed_and_none_gives_the_nearest(project):
    project.write(
        {
            "a.py": "from typing import overload\nclass Cart:\n    @overload\n    def total(self): ...\n"
            "    def total(self, n=0):\n        self.count = n\n",
            "b.py": "from a import Cart as Cart\ndef total(): ...\n",
        }
    )
    async with project.mounted(servers.entry("pyright")) as ask:

        async def text(symbol):
            return (await ask.call({"operation": "hover", "symbol": symbol})).text

        assert (await text("total")).split("\n") == [
            'LSP_INVALID_ARGUMENT: "total" names 2 symbols; qualify it, or give the file_path and line of one:',
            "  | a.py:5:9: method Cart.total (lines 5-6)",
            "  | b.py:2:5: function total (lines 2-2)",
        ]
        for symbol, shown in (
            ("Cart", "class"),
            ("a.Cart.total", "method"),
            ("b.total", "function"),
            ("Cart.count", "count"),
        ):
            assert shown in (await text(symbol)).split("\n")[1]
        for slip in ("totla", "ttoal", "Cart.ttl", "Cart.otal"):
            assert ": method Cart.total" in (await text(slip)).split("The nearest names are:\n")[1].split("\n")[0]


async def test_cpp_overloads_are_one_match_with_all_their_uses(project):
    code = languages.create(project, "clangd")
    project.write({"app.cpp": code.files["app.cpp"] + "int add(int);\nint add(char);\nint x = add(1) + add('a');\n"})
    async with project.mounted(code.entry()) as ask:
        assert len((await ask.call({"operation": "findReferences", "symbol": "add"})).sure) == 4


async def test_a_cpp_outline_has_constructors_and_macros_and_no_using(project):
    shop_for(project, "clangd")
    project.write(
        {
            "app.cpp": "namespace far { struct Item {}; }\nusing far::Item;\nint first;\n#define TAX 2\n"
            "struct Cart {\n  Cart() {}\n  int total() { return TAX; }\n};\n#define MAKE(n) int n() { return 1; }\n"
            "MAKE(one)\n"
        }
    )
    async with project.mounted(servers.entry("clangd")) as ask:
        text = (await ask.call({"operation": "documentSymbol", "file_path": "app.cpp"})).text
    assert re.findall(r": (.*) \(lines", text) == [
        "namespace far",
        "struct far.Item",
        "variable first",
        "macro TAX",
        "struct Cart",
        "constructor Cart.Cart",
        "method Cart.total",
        "macro MAKE",
        "function one",
    ]


@pytest.mark.parametrize(
    ("server", "name", "text", "outline"),
    [
        (
            "clangd",
            "app.cpp",
            "#define TAX 2\n#ifdef NEVER\nstatic int count;\nint off() { int local; return 1; }\n"
            "#else\nint on();\n#endif\n",
            [
                "1:9: macro TAX (lines 1-1)",
                "3:12: variable count (lines 3-3)",
                "4:5: function off (lines 4-4)",
                "6:5: function on (lines 6-6)",
            ],
        ),
        (
            "pyright",
            "app.py",
            "import sys\nsize = 1\nif sys.platform == 'never':\n    size = 2\n    class Off:\n"
            "        def close(self):\n            local = 1\n",
            ["2:1: variable size (lines 2-2)", "5:11: class Off (lines 5-7)", "6:13: method Off.close (lines 6-7)"],
        ),
    ],
    ids=["clangd", "pyright"],
)
async def test_an_outline_has_the_declarations_of_a_branch_that_is_off(project, server, name, text, outline):
    shop_for(project, server)
    async with project.write({name: text}).mounted(servers.entry(server)) as ask:
        reply = await ask.call({"operation": "documentSymbol", "file_path": name})
    assert re.findall(rf"^{name}:(.*)", reply.text, re.MULTILINE) == outline


async def test_a_name_means_the_twin_that_is_in_the_build(project):
    shop_for(project, "clangd")
    text = "#ifdef NEVER\nint pick() { return 1; }\n#else\nint pick() { return 2; }\n#endif\n"
    text += "int use() { return pick(); }\n"
    async with project.write({"app.cpp": text}).mounted(servers.entry("clangd")) as ask:
        reply = await ask.call({"operation": "findReferences", "symbol": "pick"})
    assert (reply.places, reply.possible) == (["app.cpp:4:5", "app.cpp:6:20"], ["app.cpp:2:5"])


@pytest.mark.parametrize("symbol", ["alpha", "gamma", "api.list", "api.run", "api.size"])
async def test_all_that_an_outline_has_is_found_by_name_from_a_cold_start(project, symbol):
    text = "export const { alpha, beta: gamma } = Object();\nexport const api = { list() {}, size: 3, run: () => 1 };\n"
    async with project.write({"tsconfig.json": "{}", "a.ts": text}).mounted(servers.entry("typescript")) as ask:
        for operation in ("findReferences", "workspaceSymbol"):
            reply = await ask.call({"operation": operation, "symbol": symbol})
            assert reply.sure == [where(project, "a.ts", symbol.split(".")[-1])]


async def test_a_named_function_expression_is_found_by_name(project):
    project.write({"jsconfig.json": "{}", "lint.js": "run(function checkAll() {});\n"})
    async with project.mounted(servers.entry("typescript")) as ask:
        assert (await ask.call({"operation": "workspaceSymbol", "symbol": "checkAll"})).places == ["lint.js:1:14"]


async def test_the_calls_of_a_go_function_that_calls_error(project):
    shop = shop_for(project, "gopls")
    project.write({"app.go": "package shop\n\nfunc Say(err error) int {\n\treturn tax(len(err.Error()))\n}\n"})
    async with project.mounted(servers.entry("gopls")) as ask:
        reply = await ask.call({"operation": "outgoingCalls", "symbol": "Say"})
    assert (reply.is_error, reply.warnings, reply.places[0]) == (False, [], where(project, shop.cart, "tax"))


async def test_pyright_gets_implementations_derived(project):
    code = languages.create(project, "pyright")
    project.write(
        {
            "more.py": "from shapes import Square as S\nclass Tile(S):\n    def area(self): return 1\n"
            "class Map:\n    area = 1\n"
        }
    )
    async with project.mounted(code.entry()) as ask:
        methods = await ask("goToImplementation", code.interface)
        assert (methods.sure, "derived" in methods.notes[0]) == (["more.py:3:9", "shapes.py:6:9"], True)
        assert (await ask("goToImplementation", "shapes.py:1:Shape")).sure == ["more.py:2:7", "shapes.py:5:7"]


async def test_calls_that_the_server_cannot_follow_are_possible(project):
    project.write({"a.py": "class A:\n    def go(self): ...\ndef f(thing):\n    thing.go()\n    return thing.go\n"})
    async with project.mounted(servers.entry("pyright")) as ask:
        callers = await ask.call({"operation": "incomingCalls", "symbol": "A.go"})
        callees = await ask.call({"operation": "outgoingCalls", "symbol": "f"})
    assert (callers.places, callers.possible, len(callers.warnings)) == ([], ["a.py:4:11", "a.py:5:18"], 1)
    assert (callees.places, callees.possible, len(callees.warnings)) == ([], ["a.py:4:11"], 1)


@pytest.mark.parametrize(
    ("server", "file", "text", "name"),
    [
        ("pyright", "app.py", "import json\njson.dumps\n", "dumps"),
        ("gopls", "app/app.go", 'package app; import "fmt"\nvar _ = fmt.Sprint\n', "Sprint"),
        ("rust-analyzer", "src/app.rs", "\nfn f(_: String) {}\n", "String"),
    ],
)
async def test_a_dependency_can_be_followed_only_if_asked_for_and_only_once_named(project, server, file, text, name):
    code = languages.create(project, server)
    project.write({file: text, f"../secret{code.extension}": "x"})
    entry = code.entry()
    entry["extensionToLanguage"] = entry["extensionToLanguage"] | {".pyi": "python"}
    async with project.mounted(entry) as ask:
        *_, place = (reply := await ask.definition(f"{file}:2:{name}")).sure
        assert (reply.text.split("\n")[-1], "tool.followDependencies" in (await ask.hover(place)).text) == (place, True)
    async with project.mounted(entry, followDependencies=True) as ask:
        assert (await ask.hover(place)).is_error
        assert name in (await ask.definition(f"{file}:2:{name}")).text.partition(place)[2]
        hover = await ask.hover(place)
        assert (name in hover.text, hover.is_error, hover.warnings) == (True, False, [])
        assert (await ask.hover(f"../secret{code.extension}:1:1")).text.startswith("LSP_SOURCE_REJECTED")


async def test_one_server_that_fails_in_a_search_is_a_warning(project, fake):
    languages.create(project, "ty")
    fake.scripts = [{"on": {"start": [["exit", 1]]}}]
    async with project.configure(servers={"python": servers.entry("ty"), "bad": fake.entry()}).mounted() as ask:
        reply = await ask.call({"operation": "workspaceSymbol", "symbol": "measure"})
    assert (reply.places, 'server "bad" exited' in reply.warnings[0]) == (["shapes.py:9:5"], True)
