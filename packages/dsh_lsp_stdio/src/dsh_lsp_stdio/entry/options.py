"""The keys of a server's entry that belong to this host."""

import os
from typing import Any

from attrs import Factory, field, frozen

from dsh_lsp.kit.options import at_least


@frozen
class Options:
    command: str
    args: list[str] = Factory(list)
    env: dict[str, str] = Factory(dict)
    initialization_options: dict[str, Any] = Factory(dict)
    configuration: dict[str, Any] = Factory(dict)
    profile: str | None = None
    keep_open: int = field(default=0, validator=at_least(0))
    push_quiet_ms: int = field(default=2000, validator=at_least(0))
    idle_timeout_ms: int = field(default=1_800_000, validator=at_least(1))
    max_processes: int = field(default=8, validator=at_least(1))
    max_message_bytes: int = field(default=64 << 20, validator=at_least(1))
    max_stderr_bytes: int = field(default=64 << 10, validator=at_least(1))
    shutdown_timeout_ms: int = field(default=5000, validator=at_least(0))
    kill_grace_ms: int = field(default=2000, validator=at_least(0))

    def __attrs_post_init__(self) -> None:
        if not self.command.strip():
            raise ValueError('"command" is empty; name the program to run')
        strings = {"command": [self.command], "args": self.args, "env": [*self.env, *self.env.values()]}
        for key, texts in strings.items():
            if any(c == "\0" or "\ud800" <= c <= "\udfff" for text in texts for c in text):
                raise ValueError(f'"{key}" holds a NUL or a lone surrogate, which no program can be given')
            try:
                os.fsencode("".join(texts))
            except UnicodeEncodeError as error:
                cure = "set LC_ALL=C.UTF-8 or PYTHONUTF8=1 for dsh-lsp"
                raise ValueError(
                    f'"{key}" holds a character that this locale ({error.encoding}) lacks; {cure}'
                ) from None
        if any(not name or "=" in name for name in self.env):
            raise ValueError('"env" has a name that is empty or holds "="')
        if os.name == "nt":  # "Path" is PATH there, and os.environ has every name in upper case
            object.__setattr__(self, "env", {name.upper(): value for name, value in self.env.items()})


@frozen
class CheckerOptions:
    """The keys of a checker's entry."""

    command: str
    args: list[str] = Factory(list)
    env: dict[str, str] = Factory(dict)
    profile: str | None = None

    def __attrs_post_init__(self) -> None:
        self.as_a_server_s()

    def as_a_server_s(self) -> Options:
        """Its program is found and guarded as a server's is."""
        return Options(self.command, self.args, self.env, profile=self.profile)
