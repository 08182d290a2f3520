"""Names that code pastes together, and so never writes."""

import re
from collections.abc import Iterable

from dsh_lsp.kit.threads import Checkpoint, in_thread
from dsh_tool_lsp.code.languages.values import Declaration
from dsh_tool_lsp.code.source.document import Document
from dsh_tool_lsp.jobs.job import Job
from dsh_tool_lsp.meaning.kinship.classes import Classes

# A piece of a name beside a hole or a joint: "visit_{", "on" +, "get%s", "do_$", and in a macro `visit_##`.
_JOINT = r"(?:\+|\.\.|\.(?=\s*\$))"
_FIRST_PIECE = re.compile(
    rf"""["'`.](\w{{2,}})(?:[{{$]|#\{{|%[s(]|["'`]\s*{_JOINT})|\b(\w{{2,}})(?:\s*##|\$[{{\w])|\[<\s*(\w+)"""
)
_LAST_PIECE = re.compile(r"""(?:\}|%s|[+.]\s*["'`])(\w{2,})["'`]|##\s*(\w{2,})""")


class Pieces:
    """The beginnings and ends from which code pastes names together."""

    def __init__(self, documents: Iterable[Document], check: Checkpoint) -> None:
        self._first, self._last = set[str](), set[str]()
        for document in documents:
            check()
            self._first.update("".join(each) for each in _FIRST_PIECE.findall(document.text))
            self._last.update("".join(each) for each in _LAST_PIECE.findall(document.text))

    def may_make(self, name: str) -> bool:
        joints = [at for at in range(1, len(name)) if "_" in name[at - 1 : at + 1] or name[at].isupper()]
        return any(name[:at].strip("_") and (name[:at] in self._first or name[at:] in self._last) for at in joints)


async def files_that_may_paste(job: Job, own: Declaration, classes: Classes) -> list[str]:
    """Among its own file and those of its class's bases. Some file of a whole project has nearly every piece."""
    bases = await classes.lineage(await classes.holders([own]))
    paths = [] if own.scope else sorted({each.path for each in (own, *bases)})
    return await in_thread(
        lambda check: [path for path in paths if Pieces([job.files.document(path)], check).may_make(own.name)]
    )
