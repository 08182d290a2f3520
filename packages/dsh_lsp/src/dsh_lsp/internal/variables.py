"""The environment variables that a server is not given."""

_SECRET_WORDS = ("KEY", "PASSWORD", "SECRET", "TOKEN")


def is_withheld(name: str) -> bool:
    name = name.upper()
    return name.startswith("DSH_") or any(word in name for word in _SECRET_WORDS)
