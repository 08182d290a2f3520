"""What a change of parameters must heed."""

from dsh_tool_lsp.code.languages.signatures import Signatures


class GoSignatures(Signatures):
    around_parameter = ("package p\nfunc f(", ") {}\n")
    around_call = ("package p\nvar _ = ", "\n")
    names_all_or_none = True
    unbound_through_types = True
    needs_last_comma = True
