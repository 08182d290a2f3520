"""The `lsp` tool. It is reached through its entry points, and has no public Python names."""

__all__: list[str] = []
