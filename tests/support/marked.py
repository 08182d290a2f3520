"""The cases of tests/tool/marked. `== TITLE: NAME` begins a case and `>> PATH` a file.

Each line that writes the name ends in `<- MARK`, which is cut off before the file is written. The mark is `subject`,
`text`, the rule that rules the place out, or the reason for which it is possible.
"""

import re
from pathlib import Path
from typing import NamedTuple

from tests.support.project import CHECKOUT
from tests.support.stub import ENTRY

FOLDER = CHECKOUT / "tests/tool/marked"


class Case(NamedTuple):
    title: str
    name: str
    files: dict
    marks: dict
    """By `path:line`."""

    @property
    def subject(self):
        """Its path, line and column."""
        path, line = next(at for at, mark in self.marks.items() if mark == "subject").split(":")
        return path, int(line), self.files[path].split("\n")[int(line) - 1].index(self.name) + 1

    @property
    def entry(self):
        return ENTRY | {"extensionToLanguage": {Path(self.subject[0]).suffix: "other"}}


def _case(language, text):
    heading, *parts = re.split(r"^>> (\S+)\n", text, flags=re.MULTILINE)
    title, name = heading.strip().rsplit(": ", 1)
    files, marks = {}, {}
    for path, body in zip(parts[::2], parts[1::2], strict=True):
        lines = [re.fullmatch(r"(.*?)(?: +<- (\w+))?", line) for line in body.split("\n")]
        files[path] = "\n".join(line[1] for line in lines)
        marks |= {f"{path}:{number}": line[2] for number, line in enumerate(lines, 1) if line[2]}
    return Case(f"{language}: {title}", name, files, marks)


CASES = [
    _case(path.stem, text)
    for path in sorted(FOLDER.glob("*.txt"))
    for text in re.split(r"^== ", path.read_text("utf-8"), flags=re.MULTILINE)[1:]
]
