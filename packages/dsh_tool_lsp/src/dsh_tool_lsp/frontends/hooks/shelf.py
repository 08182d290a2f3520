"""What a session keeps in the cache, so that a new daemon goes on where the last one ended."""

import json
import os
from collections.abc import Callable
from contextlib import closing, suppress
from os import PathLike
from typing import Any

from dsh_lsp.internal.cache import Area, Life, area_name, cache_folder


class Shelf:
    """Values as JSON, each under a name. One that is damaged, or cannot be written, is as one that was never saved."""

    def __init__(self, purpose: str, key: str | PathLike[str], life: Life) -> None:
        self.folder = cache_folder() / area_name(purpose, key)
        self._purpose, self._key, self._life = purpose, key, life

    def opened(self) -> closing[Area]:
        """Its folder is there meanwhile, though the cache was deleted. It may raise `OSError`."""
        return closing(Area(self._purpose, self._key, self._life))

    def holds(self, name: str) -> bool:
        return os.path.exists(self.folder / f"{name}.json")

    def names(self) -> list[str]:
        return [each.stem for each in self.folder.glob("*.json")]

    def load(self, name: str, take: Callable[[Any], None]) -> None:
        with suppress(OSError, ValueError, TypeError, LookupError):
            take(json.loads((self.folder / f"{name}.json").read_bytes()))

    def save(self, name: str, value: object) -> None:
        """It does not wait for the disk, since an agent waits for it twice in each call."""
        with suppress(OSError), self.opened():
            draft = self.folder / f"{name}.{os.getpid()}"
            draft.write_text(json.dumps(value))
            draft.replace(self.folder / f"{name}.json")

    def clear(self) -> None:
        with suppress(OSError):
            for path in self.folder.glob("[!.]*"):
                path.unlink()
