"""What a job has written comes out in the style of its file."""

import pytest

from dsh_tool_lsp.jobs.reshaping.style.restyle import restyle
from dsh_tool_lsp.states.manuscript import Excerpt, Manuscript, Rewrite
from tests.support.restyling import CASES, before, restyled
from tests.support.workspace import views_of


@pytest.mark.parametrize(("mark", "ending"), [("", "\n"), ("\ufeff", "\r\n")], ids=["plain", "windows"])
@pytest.mark.parametrize("name", CASES)
async def test_a_patch_keeps_the_style(project, name, mark, ending):
    case = CASES[name]
    texts = case.get("settings", {}) | {case["file"]: before(case)}
    project.write({path: (mark + text.replace("\n", ending)).encode() for path, text in texts.items()})
    async with views_of(project) as view:
        files = view()
        result = restyled(files, str(files.workspace / case["file"]), case["text"].replace("\n", ending))
    assert result == case["result"].replace("\n", ending)


async def test_a_new_file_keeps_the_habits_of_the_one_that_its_text_came_from(project):
    text = "import { a } from './a'\nimport { b } from './b'\n\nexport const c = a + b\n"
    project.write({"old.ts": text.encode()})
    async with views_of(project) as view:
        manuscript = Manuscript(files := view())
        old, new = str(files.workspace / "old.ts"), str(files.workspace / "new.ts")
        manuscript.create(new, like=old)
        imports = '\nimport { b } from "./b";\nimport { a } from "./a";\n'
        manuscript.rewrite({new: [Rewrite(0, 0, [imports, Excerpt(old, text.index("export"), len(text) - 1)])]})
        restyle(files, manuscript)
        assert manuscript.document(new).text == text
        assert manuscript.origin(new, text.index("a + b")).path == old
