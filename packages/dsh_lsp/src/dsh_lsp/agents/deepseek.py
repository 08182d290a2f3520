"""DeepSeek Harness's list of patches, which is YAML with tags of its own. Ours is appended as text."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from attrs import frozen

from dsh_lsp.agents.lines import is_blank, with_lines, without_lines
from dsh_lsp.agents.parts import Part
from dsh_lsp.agents.steps import FileEdit, read

_ID = "mcp-lsp"
_FIRST_LINE, _LAST_LINE = "# Added by `dsh-lsp connect deepseek`.", "# End of what dsh-lsp added."
_SET_ASIDE = "# Set aside by dsh-lsp: "
"""It stands before the user's `[]`, after which no patch could follow."""
_NO_LIST = "# The file had no list before.\n"
_ENTRY = """- insert:
    - id: {id}
      name: "@deepseek-ai/dsh-mcp-client"
      config:
        serverName: lsp
        transport: stdio
        command: {command}
        args: {arguments}
        env:
          # The harness strips DSH_HOME from a server's environment, and the user's lsp.json is there.
          DSH_HOME: !!js dshHomePath()
"""


@frozen
class Patch(Part):
    """One of the same id that the user has written stays."""

    path: Path
    words: Sequence[str]

    def adding(self) -> Sequence[FileEdit]:
        text, ids = read(self.path, lambda text: (text, _inserted_ids(text)))
        if self._entry in text.replace("\r\n", "\n") or (_ID in ids and not self.removing()):
            return []
        return [FileEdit(self.path, f"insert the plugin {_ID}", self._with_block)]

    def removing(self) -> Sequence[FileEdit]:
        is_there = read(self.path, lambda text: _ID in _inserted_ids(text) and _without_block(text) != text)
        return [FileEdit(self.path, f"remove the plugin {_ID}", _without_block)] if is_there else []

    @property
    def _entry(self) -> str:
        command, *arguments = self.words
        return _ENTRY.format(id=_ID, command=json.dumps(command), arguments=json.dumps(arguments))

    def _with_block(self, text: str) -> str:
        text = _without_block(text)
        patches = _patches(text)
        remark = _NO_LIST if patches is None and not is_blank(text) else ""
        if patches is not None and not patches.value:
            start, end = patches.start_mark.index, patches.end_mark.index
            text = text[:start] + _SET_ASIDE + text[start:end].replace("\n", f"\n{_SET_ASIDE}") + text[end:]
        text = with_lines(text, f"{_FIRST_LINE}\n{remark}{self._entry}{_LAST_LINE}\n")
        if _ID not in _inserted_ids(text):
            raise ValueError("a patch cannot be appended to it")
        return text


def _without_block(text: str) -> str:
    """A file that held a list still holds one."""
    start = text.find(_FIRST_LINE)
    last = text.find(_LAST_LINE, start)
    if start < 0 or last < 0:
        return text
    had_no_list = _NO_LIST.strip() in text[start:last]
    text = without_lines(text, start, text.find("\n", last) + 1 or len(text))
    if _patches(text) is not None:
        return text
    text = text.replace(_SET_ASIDE, "")
    return text if had_no_list or is_blank(text) or _patches(text) is not None else with_lines(text, "[]\n")


def _patches(text: str) -> Any:
    """The file's list as a node, or None if it has none."""
    import yaml  # only this program pays for it

    try:
        node = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError as error:
        raise ValueError(str(error)) from None
    if node is not None and not isinstance(node, yaml.SequenceNode):
        raise ValueError("it is no list of patches")
    return node


def _inserted_ids(text: str) -> list[object]:
    def values(nodes: Any, key: str) -> list[Any]:
        mappings = [each for each in nodes if each.id == "mapping"]
        return [value for each in mappings for name, value in each.value if name.value == key]

    patches = _patches(text) if text else None
    inserts = [each for each in values(patches.value if patches else (), "insert") if each.id == "sequence"]
    return [each.value for insert in inserts for each in values(insert.value, "id")]
