"""The cases of restyling.toml. In a file's text, «old→new» is what a job rewrites before the restyling."""

import re
import tomllib
from pathlib import Path

from dsh_tool_lsp.jobs.reshaping.style.restyle import restyle
from dsh_tool_lsp.states.manuscript import Manuscript, Rewrite

CASES = tomllib.loads(Path(__file__).with_name("restyling.toml").read_text("utf-8"))
_EDIT = re.compile("«(.*?)→(.*?)»", re.DOTALL)


def before(case):
    return _EDIT.sub(r"\1", case["text"])


def plain(case):
    return _EDIT.sub(r"\2", case["text"])


def restyled(files, path, marked):
    manuscript, rewrites = Manuscript(files), []
    for edit in _EDIT.finditer(marked):
        start = len(_EDIT.sub(r"\1", marked[: edit.start()]))
        rewrites.append(Rewrite(start, start + len(edit[1]), [edit[2]]))
    manuscript.rewrite({path: rewrites})
    restyle(files, manuscript)
    return manuscript.document(path).text
