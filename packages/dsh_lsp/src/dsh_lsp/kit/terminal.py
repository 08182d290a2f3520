"""One line of a terminal that is written over. It imports next to nothing, for the daemon's client."""

import sys


class StatusLine:
    """On standard error. It is wiped when its block ends."""

    def __init__(self) -> None:
        self._width = 0

    def __enter__(self) -> "StatusLine":
        return self

    def __exit__(self, *_: object) -> None:
        self.wipe()

    def show(self, text: str) -> None:
        import shutil  # only a long wait pays for it

        text = text[: shutil.get_terminal_size().columns - 1]
        print(f"\r{text.ljust(self._width)}", end="", file=sys.stderr, flush=True)
        self._width = len(text)

    def wipe(self) -> None:
        if self._width:
            print(f"\r{' ' * self._width}\r", end="", file=sys.stderr, flush=True)
        self._width = 0
