"""What a change of parameters must heed."""

import typing

from dsh_tool_lsp.code.languages.python.naming import is_standard
from dsh_tool_lsp.code.languages.signatures import Signatures
from dsh_tool_lsp.code.languages.statements import Taken, Taking
from dsh_tool_lsp.code.languages.values import Declaration

_MODULES_OF_CLASSES = {"Path": "pathlib", "Decimal": "decimal", "UUID": "uuid", "timedelta": "datetime"}


class PythonSignatures(Signatures):
    around_parameter = ("def f(", "): pass")
    adds_imports = True
    around_call = ("", "")
    margins = r"(?m)^[ \t]*\.\.\.(?= )"
    has_doc_tests = True
    runs_strings = True
    parameter_tag = r":(?:param|arg|type) +(?:[^:]+ )?NAME:|NAME(?: \(.*\))?: |NAME : "
    zone_signs = ("/", "*")
    first_is_receiver = True
    unbound_through_types = True

    def standard_import(self, name: str, *, is_qualifier: bool) -> Taken | None:
        if is_qualifier and is_standard(name):
            return Taken(name, how=Taking.MODULE)
        module = "typing" if name in typing.__all__ else _MODULES_OF_CLASSES.get(name)
        return Taken(module, name) if module else None

    def takes_arguments_of_class(self, declaration: Declaration) -> bool:
        return declaration.is_constructor and declaration.name != "__post_init__"
