"""Vue. Its scripts and templates are tsserver's, through a plugin; its own server knows only markup and styles."""

from typing import Any

from attrs import evolve

from dsh_lsp_stdio.servers.generic import Profile
from dsh_lsp_stdio.servers.record import FileTypes, Record
from dsh_lsp_stdio.servers.typescript import tsserver
from dsh_lsp_stdio.servers.typescript.layout import TYPESCRIPT
from dsh_lsp_stdio.wire.connection import ConnectionLost

_INSTALL = "npm install -g typescript-language-server typescript@6 @vue/typescript-plugin"


class VueAlone(Profile):
    """Version 3 waits for ever for an editor to pass its questions on to tsserver."""

    async def survey(self) -> None:
        self.client.handlers["tsserver/request"] = self._give_up

    def _give_up(self, params: Any) -> None:
        cure = (
            "cannot work alone, since it hands scripts to tsserver. Remove its entry, run "
            "`npm install -D @vue/typescript-plugin`, and let `dsh-lsp init` give .vue to typescript-language-server"
        )
        self.client.connection.lose(ConnectionLost(cure))


RECORDS = [
    evolve(
        tsserver.RECORDS[0],
        name="vue",
        rank=25,
        language=FileTypes("vue", {**TYPESCRIPT.extensions, ".vue": "vue"}),
        commands={"typescript-language-server --stdio": _INSTALL},
        offered_for=".vue",
    ),
    Record("vue-language-server", aliases=("vue-language-server",), profile=VueAlone),
]
