"""Which builds a file is a part of, by its name and by its constraints."""

import os
import re

_FOR_A_PLATFORM = re.compile(
    r"^[._]|_(aix|android|darwin|dragonfly|\w+bsd|hurd|illumos|ios|js|linux|nacl|plan9|solaris|wasi\w*|windows|zos"
    r"|386|(amd64|arm|loong|mips|ppc|riscv|s390|sparc|wasm)[a-z\d]*)(_test)?\."
)
_FOR_A_BUILD = re.compile(
    r"^[._]|(?:_(?:aix|android|darwin|dragonfly|\w+bsd|illumos|ios|js|linux|plan9|solaris|wasip1|windows|zos))?"
    r"(?:_(?:386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm))?(?:_test)?\.go$"
)
_ANY_CONDITION = re.compile(r'//(go:| *\+)build |"C"')
_CONSTRAINT = re.compile(r"(?m)^//go:build (.*?)\s*$")


def may_be_conditional(path: str, text: str) -> bool:
    """Whether some build may leave a file out."""
    return bool(_FOR_A_PLATFORM.search(os.path.basename(path)) or _ANY_CONDITION.search(text, 0, 8192))


def platforms_of(path: str) -> list[str]:
    """A name may end in a system and a processor."""
    first, *parts = os.path.basename(path).removesuffix(".go").removesuffix("_test").split("_")
    return [each for each in parts[-2:] if _FOR_A_PLATFORM.search(f"x_{each}.")] if first else ["none"]


def builds_by_name(path: str) -> list[str]:
    """All of a file's name that a build heeds: its platform, and also whether it is a test or is hidden."""
    return _FOR_A_BUILD.findall(os.path.basename(path))


def constraints_in(text: str) -> list[str]:
    return _CONSTRAINT.findall(text)
