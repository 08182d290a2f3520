"""Windows runs a `.bat` or `.cmd` file through `cmd.exe`, which reads the command line as a script."""

import os
import re
from collections.abc import Sequence

# No quoting carries these through a batch file that passes on `%*`.
_SPECIAL = re.compile(r'["%!^&|<>\r\n]')


def batch_file_fault(command: Sequence[str]) -> str | None:
    """Why a command would not reach its program as it is written."""
    if os.name != "nt" or not command[0].lower().rstrip(". ").endswith((".bat", ".cmd")):
        return None
    for word in command:
        if special := _SPECIAL.search(word):
            return (
                f"{word} holds {special[0]!r}, which cmd.exe would interpret, since {os.path.basename(command[0])} is "
                'a batch file; as "command", name the program that the file runs'
            )
    return None
