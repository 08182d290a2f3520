"""The sessions of one workspace."""

from dsh_lsp import Lsp
from dsh_lsp.model.sessions import HookEvent, Moment, Told
from dsh_tool_lsp.frontends.hooks.watch import Watch
from dsh_tool_lsp.service import Service

_MAX_WATCHES = 16


class Watches:
    """One that is dropped goes on from what it has saved."""

    def __init__(self, lsp: Lsp, service: Service) -> None:
        self._lsp, self._service = lsp, service
        self._watches: dict[str, Watch] = {}

    async def follow(self, event: HookEvent, seconds: float) -> Told:
        watch, is_new = self._watches.pop(event.session, None), event.moment is Moment.START
        if watch and is_new:
            watch.close()
        if not watch or is_new:
            watch = Watch(self._lsp, self._service, event.session, is_new=is_new)
        self._watches[event.session] = watch
        if len(self._watches) > _MAX_WATCHES:
            self._watches.pop(next(iter(self._watches))).close()
        return await watch.follow(event, seconds)

    def close(self) -> None:
        while self._watches:
            self._watches.popitem()[1].close()
