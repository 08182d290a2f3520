"""The files that are made to hold secrets. Their lines are never shown, and they are never copied."""

import re

_DATA = r"(\.(json|ya?ml|toml|ini|cfg|conf|txt|xml|csv|properties))"
_SECRET_FILE = re.compile(
    r"("
    r"\.env(rc)?([._-][^/\\]*)?|[^/\\]*\.env(\.(local|dev|development|prod|production|staging|test|bak))?|\.dev\.vars|"
    r"\.flaskenv|env\.(local|dev|development|prod|production|staging)|"
    r"[._](netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|my\.cnf|s3cfg)|auth\.json|local\.(properties|settings\.json)|"
    rf"([^/\\]*[._-])?(secrets?|credentials?)([._-][^/\\]*{_DATA}|{_DATA})?|"
    r"[^/\\]*\.(pem|key|p12|pfx|jks|keystore|ppk|kdbx|tfvars(\.json)?|tfstate(\.backup)?)|id_(rsa|dsa|ecdsa|ed25519)"
    r")$",
    re.IGNORECASE,
)


def holds_secrets(path: str) -> bool:
    """By its name. Source code, such as `secrets.py`, does not."""
    name = path.replace("\\", "/").rpartition("/")[2]
    return bool(_SECRET_FILE.match(name))
