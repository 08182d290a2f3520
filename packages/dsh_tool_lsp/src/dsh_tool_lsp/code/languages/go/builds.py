"""Which builds a file is a part of, by its name and by its constraints."""

import os
import re

# All that `go/build` knows, be it ported to or not.
GO_SYSTEMS = str.split(
    "aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 solaris "
    "wasip1 windows zos"
)
GO_PROCESSORS = str.split(
    "386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64 mips64le mips64p32 mips64p32le ppc ppc64 "
    "ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm"
)
_ANY_CONDITION = re.compile(r'//(go:| *\+)build |"C"')
_CONSTRAINT = re.compile(r"(?m)^//go:build (.*?)\s*$")


def may_be_conditional(path: str, text: str) -> bool:
    """Whether some build may leave a file out."""
    return bool(platforms_of(path) or _ANY_CONDITION.search(text, 0, 8192))


def platforms_of(path: str) -> list[str]:
    """A name may end in a system, a processor or both. One that begins with a dot or a line is of no build."""
    name = os.path.basename(path)
    if name.startswith((".", "_")):
        return ["none"]
    parts = name.partition(".")[0].removesuffix("_test").split("_")[1:]
    if len(parts) > 1 and parts[-2] in GO_SYSTEMS and parts[-1] in GO_PROCESSORS:
        return parts[-2:]
    return [each for each in parts[-1:] if each in (*GO_SYSTEMS, *GO_PROCESSORS)]


def builds_by_name(path: str) -> list[str]:
    """All of a file's name that a build heeds: its platform, and whether it is a test."""
    return [*platforms_of(path), *(["test"] if path.endswith("_test.go") else [])]


def constraints_in(text: str) -> list[str]:
    return _CONSTRAINT.findall(text)
