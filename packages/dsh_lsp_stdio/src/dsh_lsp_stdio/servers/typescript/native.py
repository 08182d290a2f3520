"""TypeScript 7's own server. It follows the specification, but is as silent about projects as tsserver."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import Any

from dsh_lsp import Result
from dsh_lsp.disk import DiskChange, Kind
from dsh_lsp_stdio.protocol.exchange import Exchange
from dsh_lsp_stdio.protocol.rounds import Round
from dsh_lsp_stdio.servers.record import Record
from dsh_lsp_stdio.servers.typescript.checks import RULES_OF_BREAKS, WHY_UNCHECKED, TypeScriptChecks
from dsh_lsp_stdio.servers.typescript.layout import (
    PROJECT_FILES,
    SOURCES,
    TYPESCRIPT,
    Layout,
    no_config,
    script_language,
)
from dsh_lsp_stdio.servers.typescript.packages import Packages
from dsh_lsp_stdio.servers.unsearched import naming

_PUSH_SECONDS = 2


class NativeTypeScript(TypeScriptChecks):
    async def survey(self) -> None:
        self.client.published.keeps = True  # the faults of a tsconfig.json are pushed
        self._layout = await Layout.of(self.root, self.feed)
        self._packages = await Packages.of(self.client, self.feed, self._layout)

    def settings(self) -> dict[str, Any]:
        return {"typescript": {"disableAutomaticTypeAcquisition": True}}

    async def update(self, changes: Sequence[DiskChange]) -> None:
        await super().update(changes)
        edits = self.edits(changes)
        self._packages.forget(change.path for change in edits)
        if any(change.kind is not Kind.CHANGED for change in edits):
            await self.survey()

    async def diagnostics(self, exchange: Exchange) -> list[Any] | None:
        found = await super().diagnostics(exchange)
        config = self._layout.config_of(exchange.path)
        if config and config not in self.client.published.heard and not exchange.is_second_look:
            with suppress(TimeoutError):
                heard = self.client.connection.until(lambda: config in self.client.published.heard)
                await asyncio.wait_for(heard, _PUSH_SECONDS)
            self.client.published.heard.add(config)  # the file may be in another project than the nearest
        pushed = self.client.published.standing.get(config or "", ())
        self.remark_on_checks(exchange, config, (str(item["message"]) for item in pushed if item.get("severity") == 1))
        return found

    async def check_project(self, round_: Round) -> None:
        await self._packages.check_change(round_)

    async def cut_off(self, paths: Sequence[str], changed: Sequence[str]) -> Mapping[str, str]:
        return await self._packages.cut_off(paths, changed)

    async def answer_for_workspace(self, exchange: Exchange) -> Result:
        return await super().answer(exchange)

    async def answer(self, exchange: Exchange) -> Result:
        if not exchange.searches:
            return await super().answer(exchange)
        layout = self._layout
        own = layout.config_of(exchange.path)
        if own is None and not layout.has_config_above():
            exchange.warnings.append(no_config(exchange))
        others = [path for path in layout.sources if layout.config_of(path) not in (own, None)]
        with ExitStack() as stack:  # a project is searched while one of its files is open
            for path in {
                layout.config_of(path): path for path in await naming(self.feed, exchange.word, others)
            }.values():
                stack.enter_context(self.client.opened(path, script_language(path)))
            answer = await super().answer(exchange)
            await self._packages.check(exchange, answer)
        return answer


RECORDS = [
    Record(
        "typescript7",
        rank=21,
        language=TYPESCRIPT,
        commands={"tsc --lsp --stdio": "npm install -g typescript@7"},
        configured_by={r"package\.json": r'"typescript"\s*:\s*"[~^>=]*7\.'},
        is_quick=True,
        other_commands=("tsgo --lsp --stdio",),
        cures={
            r"Unknown compiler option '--lsp'": "this tsc is older than TypeScript 7; use typescript-language-server"
        },
        sources=SOURCES,
        project_files=PROJECT_FILES,
        package_folders=("node_modules",),
        rules_of_breaks=RULES_OF_BREAKS,
        why_unchecked=WHY_UNCHECKED,
        profile=NativeTypeScript,
    )
]
