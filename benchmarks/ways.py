"""`callees --to` on Sphinx, with its dependencies installed: are the right steps there, and how long does it take?

The steps are from the stacks of one HTML build with autodoc and viewcode. Each question is new to a warm server.
"""

import json
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.cases import commit_all, described_copy
from benchmarks.clients import Ours
from benchmarks.table import header, milliseconds, row

_INSTALL = [
    "python3 -m venv project/.venv",
    "project/.venv/bin/pip install -q sphinx==8.2.3 docutils==0.21.2",
    "project/.venv/bin/pip uninstall -qy sphinx",
    "echo .venv >project/.gitignore",
]


class _Question(NamedTuple):
    start: str
    goal: str
    steps: str
    """Functions of the real stack, a library's too. Empty if there is no way."""


_QUESTIONS = [
    _Question("sphinx.cmd.build.main", "StandaloneHTMLBuilder.write_doc", "Sphinx.build Builder._write_serial"),
    _Question(
        "Sphinx.build",
        "PythonDomain.resolve_xref",
        "BuildEnvironment.apply_post_transforms Transformer.apply_transforms ReferencesResolver.run",
    ),
    _Question("Sphinx.build", "TocTree.run", "Builder.read_doc Publisher.publish RSTParser.parse RSTStateMachine.run"),
    _Question(
        "Sphinx.build",
        "HTML5Translator.visit_desc",
        "StandaloneHTMLBuilder.write_doc HTMLWriter.translate Node.walkabout",
    ),
    _Question("Sphinx.build", "viewcode.doctree_read", "Builder.read_doc DoctreeReadEvent.apply"),
    _Question("Sphinx.build", "Documenter.generate", "Builder.read_doc RSTParser.parse AutodocDirective.run"),
    _Question("Sphinx.build", "IndexBuilder.feed", "Builder._write_serial StandaloneHTMLBuilder.index_page"),
    _Question(
        "Sphinx.build",
        "BuiltinTemplateLoader.get_source",
        "StandaloneHTMLBuilder.handle_page BuiltinTemplateLoader.render",
    ),
    _Question("Sphinx.build", "quickstart.ask_user", ""),
    _Question("IndexBuilder.feed", "Sphinx.build", ""),
]


def _verdict(question: _Question, text: str) -> str:
    steps = question.steps.split()
    if not steps:
        return "no way, rightly" if text.startswith("No way") else "a false way"
    shown = "\n".join(line for line in text.splitlines() if not line.startswith(("note: ", "warning: ")))
    return f"{sum(each in shown for each in steps)} of {len(steps)}"


def _seconds_of_grep(root: Path, question: _Question) -> float:
    """One search for the goal's name, which is a reader's first step."""
    started = time.perf_counter()
    subprocess.run(["git", "grep", "-nw", question.goal.rpartition(".")[2]], cwd=root, check=True, capture_output=True)
    return time.perf_counter() - started


def run() -> None:
    case = json.loads(Path(__file__).with_name("edited").joinpath("sphinx.json").read_text())
    case |= {"name": "sphinx-installed", "download": [*case["download"], *_INSTALL]}
    header("From", "To", "Real steps shown", "Bytes", "New", "Again", "One `git grep`")
    with described_copy(case) as workspace:
        commit_all(workspace.root)
        with Ours(workspace) as client:
            client.text_of(operation="findReferences", symbol="Sphinx.build")
            for question in _QUESTIONS:
                seconds = []
                for _ in range(2):
                    started = time.perf_counter()
                    text = client.text_of(operation="outgoingCalls", symbol=question.start, to=question.goal)
                    seconds.append(time.perf_counter() - started)
                seconds.append(_seconds_of_grep(workspace.root, question))
                ends = f"`{question.start}`", f"`{question.goal}`"
                row(*ends, _verdict(question, text), len(text.encode()), *map(milliseconds, seconds))
