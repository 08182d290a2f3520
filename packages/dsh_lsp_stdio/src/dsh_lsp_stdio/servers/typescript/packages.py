"""Packages of a monorepo that reach each other only through built output, where a symbol is not its source's."""

import asyncio
import os
import re
from collections import defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase

from dsh_lsp import Result
from dsh_lsp.disk import Feed
from dsh_lsp.internal.paths import relative
from dsh_lsp.kit.files import peek
from dsh_lsp.kit.text import split_lines, utf16_length
from dsh_lsp.kit.threads import are_many, sized
from dsh_lsp.kit.workspace import is_inside
from dsh_lsp_stdio.protocol.client import Client
from dsh_lsp_stdio.protocol.contents import files_in
from dsh_lsp_stdio.protocol.decode import decode, locations
from dsh_lsp_stdio.protocol.documents import identifier
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.protocol.rounds import Round
from dsh_lsp_stdio.servers.typescript.configs import read_json, references_of, settings_of
from dsh_lsp_stdio.servers.typescript.layout import SOURCES, Layout, script_language
from dsh_lsp_stdio.servers.unsearched import naming
from dsh_lsp_stdio.wire.connection import ResponseError

_SPECIFIER = re.compile(r"""\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']""")
_SOURCE_ON_OFFER = re.compile(r"(?<!\.d)\.[cm]?tsx?'")
_PACKAGE_NAME = re.compile(r"(@[^/]+/)?[^/]*")


class Packages:
    """A package is named by its folder."""

    def __init__(self, client: Client, feed: Feed, layout: Layout) -> None:
        self._client = client
        self._feed = feed
        self._layout = layout
        self._by_name = {name: folder for folder, path in layout.manifests.items() if (name := _name_in(path))}
        self._sources: defaultdict[str | None, set[str]] = defaultdict(set)
        for path in layout.written:
            self._sources[layout.package_of(path)].add(path)
        self._unread = set(layout.written)
        self._imports: dict[str, dict[str, int]] = {}
        """For each file, the other packages that it imports, with the index of a specifier."""
        self._linked: dict[tuple[str | None, str], bool] = {}

    @classmethod
    async def of(cls, client: Client, feed: Feed, layout: Layout) -> "Packages":
        return await sized(lambda: cls(client, feed, layout), large=are_many(layout.manifests, layout.written))

    def forget(self, edited: Iterable[str]) -> None:
        self._unread |= self._imports.keys() & edited

    async def check(self, exchange: Exchange, answer: Result) -> None:
        """Warn if the name is written on both sides of a gap, and the answer comes from one."""
        if len(self._layout.manifests) < 2:
            return
        await self._catch_up()
        answered = files_in(answer) | {exchange.path}
        seen = {self._layout.package_of(path) for path in answered & self._layout.written}
        built = {self._layout.package_of(path) for path in answered - self._layout.written}
        pairs = {
            (self._layout.package_of(path), package): path
            for path, imported in self._imports.items()
            for package in imported
        }
        for (user, package), importer in pairs.items():
            if package in seen and user not in seen:
                beyond = self._sources[user]
            elif package not in seen and (package in built or package in self._imports.get(exchange.path, ())):
                beyond = self._sources[package] if user in seen else set()
            else:
                continue
            if not await self._is_linked(importer, package) and (
                missed := await naming(self._feed, exchange.word, beyond)
            ):
                exchange.warnings.append(
                    f"packages meet only in built output, so locations in {exchange.listed(missed)} may be missing; "
                    'link their tsconfig.json files with "references" or "paths"'
                )
                return

    async def check_change(self, round_: Round) -> None:
        """Warn if a changed package is used through output that was built before the change."""
        changed = [path for path in round_.request.changed or () if path.endswith(SOURCES)]
        if len(self._layout.manifests) < 2 or not changed:
            return
        await self._catch_up()
        for package in sorted(set(filter(None, map(self._layout.package_of, changed)))):
            users = {self._layout.config_of(path): path for path, some in self._imports.items() if package in some}
            unlinked = [path for path in users.values() if not await self._sees_the_source(path, package)]
            edited = [path for path in changed if is_inside(path, package)]
            if not unlinked:
                continue
            if await asyncio.to_thread(is_built_before, package, edited):
                listed = round_.exchange.listed
                round_.exchange.warnings.append(stale_output_warning(listed([package]), listed(unlinked)))

    async def cut_off(self, paths: Iterable[str], changed: Iterable[str]) -> dict[str, str]:
        """Those of some files that see a changed package only through its built output, each with the cause."""
        if len(self._layout.manifests) < 2:
            return {}
        await self._catch_up()
        packages, found = set(map(self._layout.package_of, changed)), {}
        for path in paths:
            for package in packages.intersection(self._imports.get(path, ())):
                if package and not await self._sees_the_source(path, package):
                    names = (relative(each, self._client.root) for each in (path, package))
                    found[path] = "{} sees only the built output of {}".format(*names)
        return found

    async def _sees_the_source(self, importer: str, package: str) -> bool:
        """A map beside built output leads a definition to the source too, while the check sees only the output."""
        if not await self._is_linked(importer, package):
            return False
        config = self._layout.config_of(importer)
        return await asyncio.to_thread(lambda: not _built_files(package, ".map") or _is_led_to_source(config, package))

    async def _catch_up(self) -> None:
        if self._unread:
            self._imports |= await asyncio.to_thread(self._read, list(self._unread))
            self._unread.clear()

    def _read(self, paths: list[str]) -> dict[str, dict[str, int]]:
        imports: dict[str, dict[str, int]] = {}
        for path in paths:
            imports[path] = {}
            for match in _SPECIFIER.finditer(peek(path) or ""):
                package = self._package_named(match[1], path)
                if package and not is_inside(path, package):
                    imports[path][package] = match.start(1)
        return imports

    def _package_named(self, specifier: str, importer: str) -> str | None:
        if specifier.startswith("../"):
            return self._layout.package_of(os.path.normpath(os.path.join(importer, "..", specifier, "_")))
        name = _PACKAGE_NAME.match(specifier)
        return self._by_name.get(name[0]) if name else None

    async def _is_linked(self, importer: str, package: str) -> bool:
        """Whether the server follows an import of the package into its source."""
        key = self._layout.config_of(importer), package
        if key not in self._linked:
            before = split_lines((peek(importer) or "")[: self._imports[importer][package]])
            position = {"line": len(before) - 1, "character": utf16_length(before[-1])}
            with self._client.opened(importer, script_language(importer)):
                params = {"textDocument": identifier(importer), "position": position}
                try:
                    result = await self._client.round_trip("textDocument/definition", params)
                except ResponseError:
                    return False
            self._linked[key] = not self._sources[package].isdisjoint(files_in(decode(locations, result)))
        return self._linked[key]


def stale_output_warning(package: str, users: str) -> str:
    cure = 'build it, or link their tsconfig.json files with "references" or "paths"'
    return f"{package} has changed, and {users} can see only its old built output; {cure}"


def is_built_before(package: str, edited: Iterable[str]) -> bool:
    """Whether every file of types that the package has is older than an edit. A folder's time shows a deletion."""
    built = map(_modified, _built_files(package))
    return max(built, default=0) <= max(_modified(path) or _modified(os.path.dirname(path)) for path in edited)


def _built_files(package: str, ending: str = "") -> list[str]:
    """Its files of types, or those whose names have an ending after that."""
    built = []
    for folder, folders, names in os.walk(package):
        folders[:] = [name for name in folders if name != "node_modules"]
        built += [os.path.join(folder, name) for name in names if re.search(rf"\.d\.[cm]?ts{ending}$", name)]
    return built


def _is_led_to_source(config: str | None, package: str) -> bool:
    """Whether the package offers its source, or a project's settings go there."""
    manifest = read_json(os.path.join(package, "package.json"))
    if _SOURCE_ON_OFFER.search(str([manifest.get(key) for key in ("exports", "types", "main")])):
        return True
    if config is None:
        return False
    aliases = settings_of(config).options["paths"]
    is_aliased = any(
        fnmatchcase(str(manifest.get("name")), each) or each == f"{manifest.get('name')}/*" for each in aliases
    )
    return is_aliased or any(is_inside(each, package) for each in references_of(config))


def _modified(path: str) -> int:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return 0


def _name_in(manifest: str) -> str:
    return str(read_json(manifest).get("name") or "")
