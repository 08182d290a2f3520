"""Servers that `init` and `doctor` only suggest. The tool knows their languages' syntax, and no test has run them."""

from typing import Any, NamedTuple


class Untested(NamedTuple):
    language: str
    command: str
    install: str

    def entry(self, extension: str) -> dict[str, Any]:
        program, *arguments = self.command.split()
        return {"command": program, "args": arguments, "extensionToLanguage": {extension: self.language}}


UNTESTED = {
    ".cs": Untested("csharp", "csharp-ls", "dotnet tool install --global csharp-ls"),
    ".kt": Untested("kotlin", "kotlin-lsp --stdio", "brew install JetBrains/utils/kotlin-lsp"),
    ".rb": Untested("ruby", "ruby-lsp", "gem install ruby-lsp"),
}
