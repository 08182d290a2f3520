"""What the workspace and the folders above it are called changes no answer."""

import pytest

from tests.support import servers
from tests.support.project import Project

TELLING = "tests/internal/include/src/pages/lib/api"
PROJECTS = {
    "typescript": {
        "tsconfig.json": "{}",
        "index.ts": 'export { total } from "./cart";\n',
        "cart.ts": 'export function total() {}\nexport function spare() {}\nconsole.log("api.total");\n',
        "cart.test.ts": 'import "api";\nimport "lib/api/cart";\ntest("a", () => {});\n',
    },
    "ty": {
        "cart.py": 'def total(): ...\ndef spare(): ...\ntotal()\nprint("api.total")\n',
        "test_cart.py": "import api.cart\ndef test_a(): ...\n",
    },
    "gopls": {
        "go.mod": "module shop\n\ngo 1.22\n",
        "cart.go": "package shop\n\nfunc total() {}\n\nfunc Spare() { total() }\n",
        "other/a_test.go": 'package other\n\nimport _ "example.org/api"\n\nfunc TestA() {}\n',
    },
    "clangd": {"compile_flags.txt": "", "cart.c": "void total(void) {}\nvoid spare(void) { total(); }\n"},
}


@pytest.mark.parametrize("server", PROJECTS)
async def test_a_project_gives_the_same_answers_in_any_folder(tmp_path, server):
    [file] = [name for name in PROJECTS[server] if name.startswith("cart.") and name.count(".") == 1]
    calls = [
        {"operation": "findUnused", "possible": True},
        {"operation": "findReferences", "symbol": "total", "file_path": file},
        {"operation": "findReferences", "file_path": file},
        {"operation": "affectedTests", "file_path": file},
        {"operation": "documentSymbol", "file_path": "."},
    ]

    async def answers(folder):
        project = Project(tmp_path / folder).write(PROJECTS[server])
        async with project.mounted(servers.entry(server)) as ask:
            return [(await ask.call(each)).text for each in calls]

    plain = await answers("plain")
    assert "spare (lines" in plain[0].lower()
    assert await answers(TELLING) == plain
