"""What a change of parameters must heed."""

from dsh_tool_lsp.code.languages.signatures import Signatures
from dsh_tool_lsp.code.languages.values import Declaration


class PythonSignatures(Signatures):
    around_parameter = ("def f(", "): pass")
    around_call = ("", "")
    margins = r"(?m)^[ \t]*\.\.\.(?= )"
    has_doc_tests = True
    runs_strings = True
    parameter_tag = r":(?:param|arg|type) +(?:[^:]+ )?NAME:|NAME(?: \(.*\))?: |NAME : "
    zone_signs = ("/", "*")
    first_is_receiver = True
    unbound_through_types = True

    def takes_arguments_of_class(self, declaration: Declaration) -> bool:
        return declaration.is_constructor and declaration.name != "__post_init__"
