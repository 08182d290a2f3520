"""The background process for the command line. `address` and `client` import next to nothing."""

import os


def wants_daemon(flag: bool) -> bool:
    return flag or os.environ.get("DSH_LSP_DAEMON", "").lower() in ("1", "true", "yes")
