"""How its files are named by others, and what must follow when one moves."""

from dsh_tool_lsp.code.languages.moving import Moving
from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.python.naming import import_name


class PythonMoving(Moving):
    def module_of(self, importer: str, target: str, like: str, premises: Premises) -> str:
        return import_name(importer, target, like, premises)
