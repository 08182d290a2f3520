"""What a change of parameters must heed."""

from dsh_tool_lsp.code.languages.signatures import Signatures


class JavaSignatures(Signatures):
    around_parameter = ("class C { void f(", ") {} }")
    adds_imports = True
    around_call = ("class C { Object o = ", "; }")
    method_reference_sign = "::"
