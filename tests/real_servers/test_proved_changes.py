"""The proof of changes that are no rename. Each is proved when it is right, and refused when an edit is missing."""

import json
import re
import venv

import pytest

from dsh_lsp.internal.cache import areas_of
from tests.support import servers
from tests.support.manuscripts import Draft, verdict_on

TSCONFIG = '{"compilerOptions": {"strict": true, "noUnusedParameters": true, "types": []}}'
TOTAL = "def total():\n    return RATE, os.sep, absent.x, undefined\n"
PYTHON = {
    "shop/__init__.py": "",
    "shop/cart.py": f"import os\n\nimport absent\n\nRATE = 2\n\n\n{TOTAL}",
    "main.py": "from shop import cart\nfrom shop.cart import total\n\nprint(total(), cart.RATE)\n",
}
PYTHON_FUNCTION = Draft(
    carried=[("shop/cart.py", TOTAL, "shop/sums.py")],
    replaced=[
        ("shop/sums.py", "", "import os\n\nimport absent\n"),
        ("main.py", "shop.cart import", "shop.sums import"),
        ("shop/sums.py", "import absent\n", "import absent\nfrom shop.cart import RATE\n"),
    ],
    names=["total", "RATE", "os", "absent", "cart"],
)
PYTHON_FILE = Draft(
    {"shop/cart.py": "shop/core/cart.py"},
    replaced=[("main.py", "shop import", "shop.core import"), ("main.py", "shop.cart", "shop.core.cart")],
    names=["total", "RATE", "os", "cart"],
)
GO_TOTAL = "func Total() string { return fmt.Sprint(1) }\n"
# For each server: a project, and right changes with the place at which each breaks without its last edit.
# jdtls starts too slowly for three processes. cases/moved_files.toml has it.
CHANGES = {
    "ty": (PYTHON, [(PYTHON_FUNCTION, "shop/cart.py:9:12"), (PYTHON_FILE, "main.py:2:6")]),
    "pyright": (PYTHON, [(PYTHON_FUNCTION, "shop/cart.py:9:12")]),
    "typescript": (
        {
            "tsconfig.json": TSCONFIG,
            "src/id.ts": "export const seed = 1;\nfunction id() { return seed; }\n",
            "src/a.ts": "import * as ids from './id';\nexport const a = ids.seed;\n",
        },
        [
            (
                Draft(
                    carried=[("src/id.ts", "function id() { return seed; }\n", "src/new.ts")],
                    replaced=[
                        ("src/new.ts", "id(", "id(unused: number"),
                        ("src/new.ts", "", "export "),
                        ("src/new.ts", "", "import { seed } from './id';\n"),
                    ],
                    names=["seed"],
                ),
                "src/id.ts:2:24",
            ),
            (
                Draft({"src/id.ts": "src/b/id.ts"}, replaced=[("src/a.ts", "./", "./b/")], names=["seed", "ids", "id"]),
                "src/a.ts:1:22",
            ),
        ],
    ),
    "gopls": (
        {
            "go.mod": "module m\n\ngo 1.22\n",
            "cart/cart.go": f'package cart\n\nimport "fmt"\n\n{GO_TOTAL}',
            "main.go": 'package main\n\nimport "m/cart"\n\nfunc main() { cart.Total() }\n',
        },
        [
            (
                Draft(
                    carried=[("cart/cart.go", GO_TOTAL, "cart/sum.go")],
                    replaced=[
                        ("cart/sum.go", "", 'package cart\n\nimport "fmt"\n\n'),
                        ("cart/cart.go", 'import "fmt"\n', ""),
                    ],
                    names=["Total", "fmt", "Sprint"],
                ),
                "cart/cart.go:3:8",
            ),
            (
                Draft(
                    {"cart/cart.go": "core/cart/cart.go"},
                    replaced=[("main.go", "m/cart", "m/core/cart")],
                    names=["Total", "cart", "Sprint"],
                ),
                "main.go:3:8",
            ),
        ],
    ),
    "rust-analyzer": (
        {
            "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n',
            "src/cart.rs": "pub fn total() -> i32 { 1 }\n",
            "src/main.rs": "mod cart;\nfn main() { cart::total(); }\n",
        },
        [
            (
                Draft(
                    {"src/cart.rs": "src/bag/mod.rs"},
                    replaced=[("src/main.rs", "cart;", "bag;"), ("src/main.rs", "cart::", "bag::")],
                    names=["total"],
                ),
                "src/main.rs:2:13",
            )
        ],
    ),
    "clangd": (
        {
            "cart.h": "int total(void);\n",
            "cart.c": '#include "cart.h"\nint total(void) { return ONLY_IN_cart; }\n',
            "main.c": '#include "cart.h"\nint main(void) { return total(); }\n',
        },
        [
            (
                Draft(
                    {"cart.h": "core/cart.h", "cart.c": "core/cart.c"},
                    replaced=[("main.c", "cart.h", "core/cart.h")],
                    names=["total"],
                ),
                "main.c:1:10",
            )
        ],
    ),
    "intelephense": (
        {
            "src/Cart.php": "<?php\nnamespace Shop;\nclass Cart {}\n",
            "main.php": "<?php\nuse Shop\\Cart;\nnew Cart();\n",
        },
        [
            (
                Draft(
                    {"src/Cart.php": "src/Core/Cart.php"},
                    replaced=[("src/Cart.php", "Shop", "Shop\\Core"), ("main.php", "Shop", "Shop\\Core")],
                    names=["Cart"],
                ),
                "main.php:3:5",
            )
        ],
    ),
    "lua": (
        {
            "cart.lua": "local M = {}\nfunction M.total() end\nreturn M\n",
            "main.lua": "local bag = require('cart')\nbag.total()\n",
        },
        [
            (
                Draft({"cart.lua": "core/bag.lua"}, replaced=[("main.lua", "cart", "core.bag")], names=["total"]),
                "main.lua:2:5",
            )
        ],
    ),
    "dart": (
        {
            "pubspec.yaml": "name: m\nenvironment:\n  sdk: ^3.0.0\n",
            "lib/cart.dart": "int total() => 1;\n",
            "lib/main.dart": "import 'cart.dart';\nint sum() => total();\n",
        },
        [
            (
                Draft(
                    {"lib/cart.dart": "lib/b/cart.dart"},
                    replaced=[("lib/main.dart", "cart", "b/cart")],
                    names=["total"],
                ),
                "lib/main.dart:1:8",
            )
        ],
    ),
}


@pytest.mark.parametrize("server", CHANGES)
async def test_a_change_is_proved_only_if_it_is_whole(project, server):
    files, changes = CHANGES[server]
    units = [
        {"directory": str(project.root), "file": name, "command": f"cc -DONLY_IN_{name[:-2]}=1 -c {name}"}
        for name in files
        if name.endswith(".c")
    ]
    project.write(files | {"compile_commands.json": json.dumps(units)}).commit()
    async with project.mounted(servers.entry(server)) as ask:
        for draft, place in changes:
            right = await verdict_on(ask.lsp, draft)
            assert re.search(r"\. Proved: same meaning at [1-9]", right), right
            assert ("warning" in right) == ("unused: number" in str(draft)), right
            wrong = await verdict_on(ask.lsp, draft._replace(replaced=draft.replaced[:-1]))
            assert re.match(f"refused: .*{place}", wrong), wrong
    assert not areas_of("export")


async def test_each_server_proves_its_own_files(project):
    project.write({"a.py": "A = 1\n", "a.go": "package a\n\nvar A = 1\n", "go.mod": "module m\n"})
    project.configure(servers={name: servers.entry(name) for name in ("ty", "gopls")})
    async with project.mounted() as ask:
        right = await verdict_on(ask.lsp, Draft(replaced=[("a.py", "1", "2"), ("a.go", "1", "2")]))
        wrong = await verdict_on(ask.lsp, Draft(replaced=[("a.py", "1", "b"), ("a.go", "1", "b")]))
    assert right.endswith("Proved: no new error in 2 files.")
    assert re.search("a.go:3:9 would have a new error.* 1 more fault, at a.py:1", wrong)


async def test_an_editable_install_hides_no_import_that_was_missed(project):
    project.write(
        {"src/cart.py": "import lib\nX = lib.X\n", "main.py": "import cart\n", ".gitignore": ".venv\n"}
    ).commit()
    venv.create(project / ".venv")
    [packages] = (project / ".venv").glob("lib/*/site-packages")
    (packages / "shop.pth").write_text(str(project / "src"))
    (packages / "lib.py").write_text("X = 1\n")
    missed = Draft({"src/cart.py": "src/bag.py"}, names=["X"])
    async with project.mounted(servers.entry("ty")) as ask:
        assert ". Proved: " in await verdict_on(ask.lsp, missed._replace(replaced=[("main.py", "cart", "bag")]))
        assert "main.py:1:8 means the module src/cart.py, and would no longer" in await verdict_on(ask.lsp, missed)
