"""The stdio host of dsh-lsp. It is reached through its entry points, and has no public Python names."""

__all__: list[str] = []
