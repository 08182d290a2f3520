"""DeepSeek Harness's list of patches, which is YAML with tags of its own. Ours is appended as text."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from attrs import frozen

from dsh_lsp.agents.parts import Part
from dsh_lsp.agents.steps import FileEdit, Step, read

_ID = "mcp-lsp"
_FIRST_LINE, _LAST_LINE = "# Added by `dsh-lsp connect deepseek`.", "# End of what dsh-lsp added."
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

    def adding(self) -> Sequence[Step]:
        text, ids = read(self.path, lambda text: (text, _inserted_ids(text)))
        if self._block in text.replace("\r\n", "\n") or (_ID in ids and not self.removing()):
            return []
        read(self.path, self._with_block)
        return [FileEdit(self.path, f"insert the plugin {_ID}", self._with_block)]

    def removing(self) -> Sequence[Step]:
        is_there = read(self.path, lambda text: _ID in _inserted_ids(text) and _without_block(text) != text)
        return [FileEdit(self.path, f"remove the plugin {_ID}", _still_a_list)] if is_there else []

    @property
    def _block(self) -> str:
        command, *arguments = self.words
        entry = _ENTRY.format(id=_ID, command=json.dumps(command), arguments=json.dumps(arguments))
        return f"{_FIRST_LINE}\n{entry}{_LAST_LINE}\n"

    def _with_block(self, text: str) -> str:
        text = _without_block(text)
        if (patches := _patches(text)) is not None and not patches.value:  # `[]`
            text = text[: patches.start_mark.index] + text[patches.end_mark.index :].lstrip(" \r\n")
        newline = "\r\n" if "\r\n" in text else "\n"
        text += ("" if not text or text.endswith("\n") else newline) + self._block.replace("\n", newline)
        if _ID not in _inserted_ids(text):
            raise ValueError("a patch cannot be appended to it")
        return text


def _without_block(text: str) -> str:
    before, _, rest = text.partition(_FIRST_LINE)
    _, end, after = rest.partition(_LAST_LINE)
    return before + after.partition("\n")[2] if end else text


def _still_a_list(text: str) -> str:
    text = _without_block(text)
    return f"{text}[]\n" if text.strip() and _patches(text) is None else text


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
