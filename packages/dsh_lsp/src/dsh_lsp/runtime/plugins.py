"""Loading plugins and calling their hooks, so that a broken one fails the start by name."""

import inspect
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import entry_points
from typing import Any, cast

import pluggy

from dsh_lsp.disk import Disk
from dsh_lsp.kit.errors import ErrorCode, LspError
from dsh_lsp.kit.options import place_of
from dsh_lsp.model.ports import Provider, Tool
from dsh_lsp.model.values import Server
from dsh_lsp.runtime import hookspecs


@contextmanager
def blaming(plugin: str) -> Iterator[None]:
    """Turn whatever a plugin's code raises into `LSP_INVALID_PROVIDER`."""
    try:
        yield
    except LspError:
        raise
    except (Exception, SystemExit) as error:
        message = f'the plugin "{plugin}" is broken; mend or uninstall it. {type(error).__name__}: {error}'
        raise LspError(ErrorCode.INVALID_PROVIDER, message) from error


class Plugins:
    """The installed plugins and the given ones, for one mount."""

    def __init__(self, given: Iterable[object]) -> None:
        self._manager = pluggy.PluginManager(hookspecs.PROJECT)
        self._manager.add_hookspecs(hookspecs)
        self.names: list[str] = []
        loaded = []
        for point in sorted(entry_points(group=hookspecs.PROJECT), key=lambda point: point.name):
            with blaming(point.name):
                loaded.append(point.load())
                self._register(point.name, loaded[-1])
        for plugin in given:
            if plugin not in loaded:
                name = getattr(plugin, "__name__", type(plugin).__name__)
                name += f"-{len(self.names)}" if name in self.names else ""
                with blaming(name):
                    self._register(name, plugin)

    def _register(self, name: str, plugin: object) -> None:
        instance = plugin() if inspect.isclass(plugin) else plugin
        self._manager.register(instance, name)
        self._manager.check_pending()
        for caller in self._manager.get_hookcallers(instance) or ():
            for hook in caller.get_hookimpls():
                if inspect.iscoroutinefunction(hook.function) or inspect.isasyncgenfunction(hook.function):
                    raise TypeError(f"{caller.name} is async; a hook must be a plain function")
                if hook.wrapper or hook.hookwrapper:
                    raise TypeError(f"{caller.name} is a wrapper; a hook must be a plain function")
        self.names.append(name)

    def _results(self, name: str, **arguments: object) -> Iterator[tuple[str, Any]]:
        """Call hooks one by one, in pluggy's order: its own call would not say whose result is faulty."""
        for hook in reversed(getattr(self._manager.hook, name).get_hookimpls()):
            with blaming(hook.plugin_name):
                result = hook.function(*(arguments[argument] for argument in hook.argnames))
            if result is not None:
                yield hook.plugin_name, result

    def provider(self, server: Server, disk: Disk) -> Provider:
        for plugin, result in self._results("dsh_lsp_provider", server=server, disk=disk):
            with blaming(plugin):
                can_answer = hasattr(result, "query") or hasattr(result, "answer")
                if not can_answer or not hasattr(result, "aclose") or inspect.isclass(result):
                    raise TypeError(f"it returned {result!r}, not a provider with query and aclose")
            return cast(Provider, result)
        cure = "install dsh-lsp-stdio" if server.host == "stdio" else 'install its plugin, or correct "host"'
        message = f'{place_of(server)}: no plugin takes the host "{server.host}"; {cure}'
        raise LspError(ErrorCode.INVALID_PROVIDER, message)

    def tools(self, lsp: object, options: Mapping[str, Any]) -> tuple[Tool, ...]:
        tools: dict[str, Tool] = {}
        for plugin, result in self._results("dsh_lsp_tools", lsp=lsp, options=options):
            with blaming(plugin):
                for tool in result:
                    if not isinstance(tool, Tool):
                        raise TypeError(f"it returned {tool!r}, not a tool")
                    if tools.setdefault(tool.name, tool) is not tool:
                        raise ValueError(f'another plugin also offers a tool named "{tool.name}"')
        return tuple(tools.values())
