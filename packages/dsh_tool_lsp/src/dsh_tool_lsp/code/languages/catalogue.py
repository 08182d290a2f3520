"""The languages of this folder, and looking one up."""

import os
import pkgutil
import re
from functools import cache
from importlib import import_module

from dsh_tool_lsp.code import languages
from dsh_tool_lsp.code.languages.record import Language

UNKNOWN = Language()
SHARED_FOLDER = "relocating"
"""The one folder here that holds no language."""


@cache
def all_languages() -> tuple[Language, ...]:
    folders = (each.name for each in pkgutil.iter_modules(languages.__path__) if each.ispkg)
    names = (each for each in folders if each != SHARED_FOLDER)
    return tuple(each for name in names for each in import_module(f"{languages.__name__}.{name}").LANGUAGES)


@cache
def _by_id_or_extension() -> dict[str, Language]:
    return {key: each for each in all_languages() for key in (*each.ids, *each.extensions)}


def last_extension(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def language_for(path: str, language_id: str | None, text: str = "") -> Language:
    """By what `lsp.json` calls a file, else by its extension, else by its first line."""
    known = _by_id_or_extension()
    language = known.get((language_id or "").lower()) or known.get(last_extension(path)) or _of_script(text)
    return language.for_path(path)


def _of_script(text: str) -> Language:
    if not text.startswith("#!"):
        return UNKNOWN
    words = set(re.findall(r"[a-z]+", text[:200].partition("\n")[0]))
    return next((each for each in all_languages() if words.intersection(each.programs)), UNKNOWN)
