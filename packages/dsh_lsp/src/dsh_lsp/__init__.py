"""The seam of dsh-lsp. docs/plugins.md lists the public modules; in each, `__all__` is the whole surface.

A name is imported when it is first used, so a program pays only for what it takes.
"""

from importlib import import_module

TYPE_CHECKING = False  # `typing` itself is slow to import
if TYPE_CHECKING:
    from dsh_lsp.kit.errors import ErrorCode, LspError
    from dsh_lsp.model.ports import Capable, Context, Operation, Provider, Query, Tool, ToolResult
    from dsh_lsp.model.results import Calls, Hover, Locations, Problems, Resolutions, Result, Symbols
    from dsh_lsp.model.values import Call, HoverPart, Location, Position, Problem, Range, Server, Source, Symbol
    from dsh_lsp.runtime.hookspecs import hookimpl
    from dsh_lsp.runtime.lsp import Lsp
    from dsh_lsp.runtime.mount import mount
else:
    # The cheapest first. Each later one imports those before it anyway.
    _HOMES = (
        "kit.errors",
        "model.values",
        "model.results",
        "model.ports",
        "runtime.hookspecs",
        "runtime.lsp",
        "runtime.mount",
    )

    def __getattr__(name):
        if name == "blocking":
            return import_module(f"{__name__}.blocking")
        for home in _HOMES if name in __all__ else ():
            if value := getattr(import_module(f"{__name__}.{home}"), name, None):
                return globals().setdefault(name, value)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})


__all__ = [
    "Call",
    "Calls",
    "Capable",
    "Context",
    "ErrorCode",
    "Hover",
    "HoverPart",
    "Location",
    "Locations",
    "Lsp",
    "LspError",
    "Operation",
    "Position",
    "Problem",
    "Problems",
    "Provider",
    "Query",
    "Range",
    "Resolutions",
    "Result",
    "Server",
    "Source",
    "Symbol",
    "Symbols",
    "Tool",
    "ToolResult",
    "hookimpl",
    "mount",
]
