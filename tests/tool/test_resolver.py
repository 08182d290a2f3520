"""Which file an import means, with no server."""

import os

import pytest

from dsh_tool_lsp.code.index.resolver import Resolver
from tests.support.project import Project
from tests.support.workspace import views_of

OTHERS = {
    "shop/__init__.py": "",
    "tsconfig.json": '{"compilerOptions": {"paths": {"db": ["lib/storage.ts"]}}}',
    "pytest.ini": "[pytest]\npythonpath = vendored\n",
    "go.mod": "module example.org/shop\n",
}
# The importer, its text, a file, and how the two fit.
CASES = [
    ("shop/a.py", "from . import json", "shop/json.py", "SURE json"),
    ("shop/a.py", "from .json import dump", "shop/json.py", "SURE json"),
    ("t.py", "from shop import json as j", "shop/json.py", "LIKELY json"),
    ("t.py", "import shop.json", "shop/json.py", "LIKELY json"),
    ("t.py", "import json", "shop/json.py", "DOUBTFUL json"),
    ("t.py", "import json", "scripts/json.py", "DOUBTFUL json"),
    ("t.py", "import json", "json.py", "LIKELY json"),
    ("scripts/t.py", "import json", "scripts/json.py", "LIKELY json"),
    ("shop/a.py", "import json", "shop/json.py", "DOUBTFUL json"),
    ("t.py", "sys.path.insert(0, 'scripts')\nimport json", "scripts/json.py", "LIKELY json"),
    ("tests/t.py", "import json", "vendored/json.py", "LIKELY json"),
    ("t.py", "import yaml", "shop/yaml.py", "DOUBTFUL yaml"),
    ("t.py", "import cart", "src/cart.py", "LIKELY cart"),
    ("t.py", "import api.cart", "cart.py", ""),
    ("t.py", "from other.json import dump", "shop/json.py", ""),
    ("src/a.ts", 'import "./cart.js"', "src/cart.ts", "SURE cart"),
    ("src/b/a.ts", 'import ".."', "src/index.ts", "SURE .."),
    ("a.ts", 'import "@/lib/cart"', "src/lib/cart.ts", "LIKELY cart"),
    ("a.ts", 'import "db"', "lib/storage.ts", "LIKELY db"),
    ("a.ts", 'import "path"', "src/path.ts", "DOUBTFUL path"),
    ("a.ts", 'import "node:fs/promises"', "src/promises.ts", "DOUBTFUL promises"),
    ("a.ts", 'import "lodash/merge"', "src/merge.ts", "DOUBTFUL merge"),
    ("a.ts", 'import "api/merge"', "merge.ts", "DOUBTFUL merge"),
    ("a.ts", 'import "api"', "index.ts", ""),
    ("a.go", 'package a\nimport "example.org/shop/errors"\n', "errors/e.go", "LIKELY errors"),
    ("b/a.go", 'package b\nimport "example.org/shop"\n', "e.go", "LIKELY shop"),
    ("a.go", 'package a\nimport "errors"\n', "errors/e.go", "DOUBTFUL errors"),
    ("a.go", 'package a\nimport "github.com/pkg/errors"\n', "errors/e.go", "DOUBTFUL errors"),
    ("a.c", '#include "../util/time.h"\n', "util/time.h", "LIKELY time"),
    ("a.c", "#include <time.h>\n", "util/time.h", "DOUBTFUL time"),
    ("a.c", "#include <sys/time.h>\n", "util/time.h", "DOUBTFUL time"),
    ("src/lib.rs", "mod fmt;", "src/fmt/mod.rs", "LIKELY fmt"),
    ("src/a.rs", "use crate::fmt::Show;", "src/fmt.rs", "LIKELY fmt"),
    ("src/a.rs", "use std::fmt;", "src/fmt.rs", "DOUBTFUL fmt"),
    ("A.java", "import static shop.List.of;", "src/shop/List.java", "LIKELY List"),
    ("A.java", "import java.util.List;", "src/shop/List.java", ""),
    ("a.php", "<?php use App\\Models\\User;", "app/Models/User.php", "LIKELY User"),
    ("a.php", "<?php use Vendor\\Auth\\User;", "app/Models/User.php", "DOUBTFUL User"),
    ("a.lua", 'require "shop.cart"', "lua/shop/cart/init.lua", "LIKELY cart"),
    ("lib/a.dart", "import 'src/cart.dart';", "lib/src/cart.dart", "SURE cart"),
    ("test/a.dart", "import 'package:shop/src/cart.dart';", "lib/src/cart.dart", "LIKELY cart"),
    ("a.sh", '. "$HERE/lib/cart.sh"', "lib/cart.sh", "LIKELY cart"),
]


@pytest.mark.parametrize(("importer", "text", "target", "fit"), CASES)
async def test_an_import_fits_a_file(tmp_path, importer, text, target, fit):
    project = Project(tmp_path / "include" / "api").write(OTHERS | {importer: text, target: ""})
    async with views_of(project) as view:
        files = view()
        resolver = Resolver(files, [os.path.normpath(files.root / target)])
        links = resolver.links_of(files.document(os.path.normpath(files.root / importer)))
        assert ", ".join(f"{each.fit.name} {each.place.name}" for each in links) == fit
    assert not fit or resolver.folders or any(word in text for word in resolver.words)


async def test_a_workspace_that_is_a_package_is_imported_by_its_name(tmp_path):
    project = Project(tmp_path / "shop").write({"__init__.py": "", "cart.py": "", "t.py": "from shop.cart import Cart"})
    async with views_of(project) as view:
        files = view()
        [link] = Resolver(files, [str(files.root / "cart.py")]).links_of(files.document(str(files.root / "t.py")))
    assert link.fit.name == "LIKELY"
