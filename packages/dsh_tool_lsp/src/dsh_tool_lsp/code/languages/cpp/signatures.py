"""What a change of parameters must heed."""

from dsh_tool_lsp.code.languages.signatures import Signatures


class CppSignatures(Signatures):
    around_parameter = ("void f(", ") {}")
    around_call = ("int f() { return ", "; }")
    margins = r"\\(?=\r?\n)"
    defaults_run_at_calls = True
    only_prototypes_have_defaults = True

    def no_parameters(self, path: str) -> str:
        return "void" if path.endswith(".c") else ""
