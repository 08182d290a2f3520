"""Rust: which imports are needed."""

from dsh_tool_lsp.code.languages.statements import Statements, Taken


class RustStatements(Statements):
    file_comments = r"(?s)/[/*]!.*"

    def may_serve_unnamed(self, taken: Taken, code: str) -> bool:
        """A trait lends its methods to other types."""
        return taken.name[:1].isupper() and not taken.name.isupper()
