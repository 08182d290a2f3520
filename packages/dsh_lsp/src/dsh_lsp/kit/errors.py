"""Coded errors: the only kind that leaves the seam."""

from enum import StrEnum

from dsh_lsp.kit.text import printable, split_lines


class ErrorCode(StrEnum):
    CONFIG_INVALID = "LSP_CONFIG_INVALID"
    EXECUTABLE_NOT_FOUND = "LSP_EXECUTABLE_NOT_FOUND"
    INVALID_PROVIDER = "LSP_INVALID_PROVIDER"
    CONFLICT = "LSP_CONFLICT"

    INVALID_ARGUMENT = "LSP_INVALID_ARGUMENT"
    UNAVAILABLE = "LSP_UNAVAILABLE"
    SOURCE_REJECTED = "LSP_SOURCE_REJECTED"
    UNSUPPORTED_OPERATION = "LSP_UNSUPPORTED_OPERATION"
    DISPOSED = "LSP_DISPOSED"

    TIMEOUT = "LSP_TIMEOUT"
    SERVER_FAILED = "LSP_SERVER_FAILED"
    MALFORMED_RESPONSE = "LSP_MALFORMED_RESPONSE"


class LspError(Exception):
    """What happened and what to do. `str()` gives `CODE: message`, safe to print."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        # Messages quote files and servers. Indented, their lines cannot pass for ours.
        return "\n  | ".join(map(printable, split_lines(f"{self.code}: {self.message}")))
