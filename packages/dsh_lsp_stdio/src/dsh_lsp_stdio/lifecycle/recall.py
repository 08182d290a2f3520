"""The slow answers of one process, for as long as nothing changes on disk."""

from typing import Any

from dsh_lsp import Result
from dsh_lsp.model.requests import Request
from dsh_lsp_stdio.protocol.exchange import Exchange

_SLOW_SECONDS = 0.2
_MAX_KEPT = 64


class Recall:
    """Only a search is kept, and only if nothing cast doubt on it."""

    def __init__(self) -> None:
        self._answers: dict[Request[Any], Result] = {}

    def get(self, exchange: Exchange) -> Result | None:
        return self._answers.get(exchange.request) if exchange.searches and not exchange.late else None

    def keep(self, exchange: Exchange, result: Result, seconds: float) -> None:
        if exchange.searches and seconds > _SLOW_SECONDS and not exchange.late and not result.warnings:
            if len(self._answers) == _MAX_KEPT:
                del self._answers[next(iter(self._answers))]
            self._answers[exchange.request] = result

    def forget(self) -> None:
        self._answers.clear()
