"""`readSymbol`, `typeHierarchy`, `depth` and `exclude`, in each language.

In each file, a line is marked with what stands on it. `Leaf` derives from `Mid`, and that from `Base`; `top` calls
`middle`, which calls `bottom` and itself; and a test calls `bottom` too.
"""

import json

import pytest

from tests.support import servers

PATIENCE = 240_000
PROJECTS = {
    "pyright": {
        "a.py": "class Base:  # BASE\n    def go(self): ...  # GO\nclass Mid(Base): ...  # MID\n"
        "class Leaf(Mid):  # LEAF\n    def go(self): ...  # OVERRIDE\n"
        "def bottom(): ...  # BOTTOM\n# About it.\ndef middle():  # MIDDLE\n    bottom()  # FIRST\n    middle()\n"
        "def top():\n    middle()  # SECOND\n",
        "tests/t.py": "from a import bottom\ndef check():\n    bottom()\n",
    },
    "typescript": {
        "a.ts": "class Base { // BASE\n  go() {} } // GO\nclass Mid extends Base {} // MID\n"
        "class Leaf extends Mid { // LEAF\n  go() {} } // OVERRIDE\n"
        "export function bottom() {} // BOTTOM\n/** About it. */\nfunction middle() { // MIDDLE\n  bottom(); // FIRST\n"
        "  middle(); }\nconst top = () => {\n  middle(); }; // SECOND\n",
        "tests/t.ts": 'import { bottom } from "../a";\nfunction check() { bottom(); }\n',
        "tsconfig.json": "{}",
    },
    "gopls": {
        "a.go": "package m\ntype Base interface { // BASE\n\tgo1() } // GO\ntype Leaf struct{} // LEAF\n"
        "func (Leaf) go1() {} // OVERRIDE\n"
        "func Bottom() {} // BOTTOM\n// About it.\nfunc middle() { // MIDDLE\n\tBottom() // FIRST\n\tmiddle() }\n"
        "func top() {\n\tmiddle() } // SECOND\n",
        "tests/t.go": 'package tests\nimport "example.test/m"\nfunc check() { m.Bottom() }\n',
        "go.mod": "module example.test/m\n\ngo 1.21\n",
    },
    "rust-analyzer": {
        "src/lib.rs": "mod tests;\ntrait Base { // BASE\n    fn go(&self); } // GO\nstruct Leaf;\n"
        "impl Base for Leaf { // LEAF\n    fn go(&self) {} } // OVERRIDE\n"
        "fn bottom() {} // BOTTOM\n/// About it.\nfn middle() { // MIDDLE\n    bottom(); // FIRST\n    middle() }\n"
        "fn top() {\n    middle() } // SECOND\n",
        "src/tests/mod.rs": "fn check() { crate::bottom() }\n",
        "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n',
    },
    "clangd": {
        "a.cpp": "struct Base { // BASE\n  virtual void go() {} }; // GO\nstruct Mid : Base {}; // MID\n"
        "struct Leaf : Mid { // LEAF\n  void go() override {} }; // OVERRIDE\nvoid middle();\n"
        "void bottom() {} // BOTTOM\n// About it.\nvoid middle() { // MIDDLE\n  bottom(); // FIRST\n  middle(); }\n"
        "void top() {\n  middle(); } // SECOND\n",
        "tests/t.cpp": "void bottom();\nvoid check() { bottom(); }\n",
    },
    "jdtls": {
        "src/A.java": "class Base { // BASE\n  void go() {} } // GO\nclass Mid extends Base {} // MID\n"
        "class Leaf extends Mid { // LEAF\n  void go() {} } // OVERRIDE\npublic class A {\n"
        "  static void bottom() {} // BOTTOM\n  /** About it. */\n  void middle() { // MIDDLE\n    bottom(); // FIRST\n"
        "    middle(); }\n  void top() {\n    middle(); } } // SECOND\n",
        "tests/T.java": "class T { void check() { A.bottom(); } }\n",
    },
    "intelephense": {
        "a.php": "<?php\nclass Base { // BASE\n  function go() {} } // GO\nclass Mid extends Base {} // MID\n"
        "class Leaf extends Mid { // LEAF\n  function go() {} } // OVERRIDE\n"
        "function bottom() {} // BOTTOM\n/** About it. */\nfunction middle() { // MIDDLE\n  bottom(); // FIRST\n"
        "  middle(); }\nfunction top() {\n  middle(); } // SECOND\n",
        "tests/t.php": "<?php\nfunction check() { bottom(); }\n",
    },
    "dart": {
        "lib/a.dart": "class Base { // BASE\n  void go() {} } // GO\nclass Mid extends Base {} // MID\n"
        "class Leaf extends Mid { // LEAF\n  void go() {} } // OVERRIDE\n"
        "void bottom() {} // BOTTOM\n/// About it.\nvoid middle() { // MIDDLE\n  bottom(); // FIRST\n  middle(); }\n"
        "void top() {\n  middle(); } // SECOND\n",
        "lib/tests/t.dart": "import '../a.dart';\nvoid check() { bottom(); }\n",
        "pubspec.yaml": "name: m\nenvironment:\n  sdk: ^3.0.0\n",
    },
    "lua": {
        "a.lua": "---@class Base -- BASE\nlocal Base = {}\nfunction Base:go() end -- GO\n"
        "---@class Mid: Base -- MID\n---@class Leaf: Mid -- LEAF\nlocal Leaf = {}\nfunction Leaf:go() end -- OVERRIDE\n"
        "function bottom() end -- BOTTOM\n-- About it.\nfunction middle() -- MIDDLE\n  bottom() -- FIRST\n"
        "  middle() end\nfunction top()\n  middle() end -- SECOND\n",
        "tests/t.lua": "function check() bottom() end\n",
    },
    "bash": {
        "a.sh": "bottom() { :; } # BOTTOM\n# About it.\nmiddle() { # MIDDLE\n  bottom # FIRST\n  middle; }\n"
        "top() {\n  middle; } # SECOND\n",
        "tests/t.sh": "check() { bottom; }\n",
    },
}


@pytest.mark.parametrize("server", PROJECTS)
async def test_reading_unfamiliar_code(project, server):
    files = PROJECTS[server]
    home, text = next(iter(files.items()))
    line = {each.split()[-1]: number for number, each in enumerate(text.splitlines(), 1)}
    units = [{"directory": str(project.root), "file": name, "command": f"c++ -c {name}"} for name in files]
    project.write(files | {"compile_commands.json": json.dumps(units)})
    bottom, go = ("Bottom", "go1") if server == "gopls" else ("bottom", "go")

    def at(*marks):
        return [f"{home}:{line[mark]}" for mark in marks if mark in line]

    async with project.mounted(servers.entry(server), timeoutMs=PATIENCE) as ask:

        async def call(operation, **arguments):
            reply = await ask.call({"operation": operation, **arguments})
            assert (reply.is_error, reply.warnings) == (False, []), reply.text
            return [place.rpartition(":")[0] for place in reply.places], reply.text

        for where in ({"symbol": "middle"}, {"file_path": home, "line": line["SECOND"], "symbol": "middle"}):
            places, shown = await call("readSymbol", **where)
            source = [row.partition(" | ")[2] for row in shown.split("\n") if row.startswith(" ")]
            assert (places, source) == (at("MIDDLE"), text.splitlines()[line["MIDDLE"] - 2 : line["FIRST"] + 1])

        places, shown = await call("incomingCalls", symbol=bottom, depth=5, exclude=["tests"])
        assert places == [*at("FIRST"), f"{home}:{line['FIRST'] + 1}", *at("SECOND")], shown
        assert "left out have" in shown or "exclude leaves out" in shown
        assert set((await call("outgoingCalls", symbol="top", depth=2))[0]) == set(at("MIDDLE", "BOTTOM"))

        if server != "bash":
            assert (await call("typeHierarchy", symbol="Base"))[0] == at("BASE", "MID", "LEAF")
            assert (await call("typeHierarchy", symbol=f"Base.{go}"))[0] == at("GO", "OVERRIDE")
            assert (await call("typeHierarchy", symbol=f"Leaf.{go}"))[0] == at("GO", "OVERRIDE")
