"""The environment variables that no program of ours is given: our own, and those that may hold a secret."""

import re
from collections.abc import Mapping

_ANYWHERE_IN_A_NAME = re.compile("KEY|PASSW(OR)?D|PASSPHRASE|PASSCODE|SECRET|TOKEN|CREDENTIAL")
_PART_OF_A_NAME = re.compile(
    r"\w*(?<!BY)(?<!COM)(?<!ASK)PASS|\w*PWD|PW|PSW|PAT|PSK|PIN|O?AUTH|AUTHORIZATION|CREDS?|DSN|COOKIES?|JWT|BEARER|"
    r"SALT|WEBHOOK|OTP|MNEMONIC"
)
_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PREFIXES = ("DSH_", "GIT_CONFIG_COUNT", "GIT_CONFIG_VALUE_")  # git fails on a count without its keys
_FOLDERS = ("PWD", "OLDPWD")
_SECRET_VALUE = re.compile(
    r"://[^/:@\s]*:[^@\s]+@"  # postgres://ann:secret@host
    r"|://[\w.-]{20,}@"  # https://token@host
    r"|^[\w.-]+[:/][^@\s]+@(tcp\(|unix\(|//)"  # the forms of Go's MySQL driver and of Oracle
    r"|(?i:(passw(or)?d|\bpwd|secret|token|(api|access|account|private)[_-]?key)[\"']?\s*(=|[\"']\s*:)\s*\S)"
    r"|(?i:\bauthorization\s*[:=]|^bearer\s)"
    r"|PRIVATE KEY-----"
    r"|^(gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk-|[sr]k_live_|pypi-|AKIA|eyJ)[\w.-]{16,}$"
)


def is_withheld(name: str, value: str) -> bool:
    if name.upper().startswith(_PREFIXES) or _ANYWHERE_IN_A_NAME.search(name.upper()):
        return True
    if name not in _FOLDERS and any(_PART_OF_A_NAME.fullmatch(part.upper()) for part in _PARTS.findall(name)):
        return True
    return bool(_SECRET_VALUE.search(value))


def scrubbed(environment: Mapping[str, str]) -> dict[str, str]:
    """The inherited variables that a program may see."""
    return {name: value for name, value in environment.items() if not is_withheld(name, value)}
