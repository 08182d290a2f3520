"""What a change of parameters must heed."""

from dsh_tool_lsp.code.languages.signatures import Signatures


class RustSignatures(Signatures):
    around_parameter = ("fn f(", ") {}")
    around_call = ("fn f() { ", "; }")
    margins = r"(?m)^[ \t]*//[/!](?: #(?= ))?"
    has_doc_tests = True
    parameter_tag = r"[*-] `NAME` ?[-:]"
    unbound_sign = "::"
    arguments_move = True
