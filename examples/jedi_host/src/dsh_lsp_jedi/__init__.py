"""An example host: Python navigation in-process, with Jedi."""

__all__: list[str] = []
