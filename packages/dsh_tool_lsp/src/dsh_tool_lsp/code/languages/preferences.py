"""Reading the files in which a project sets its formatters. One that cannot be parsed sets nothing."""

import configparser
import json
import os
import re
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypeVar

from dsh_lsp.kit.workspace import is_inside
from dsh_tool_lsp.code.languages.premises import Premises, folders_above

Preferences = Mapping[str, Any]
_Value = TypeVar("_Value")
_IN_A_GLOB = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]", "{": "(?:", ",": "|", "}": ")"}


def folders_with_settings(path: str, premises: Premises) -> list[str]:
    """The nearest first. They end with the workspace, or with the repository if the workspace is a part of one."""
    folders = folders_above(path)
    around = (each for each in folders if not is_inside(each, premises.top) or each == premises.top)
    last = next((each for each in around if premises.has(each, ".git")), premises.top)
    return folders[: folders.index(last) + 1] if last in folders else []


@lru_cache(maxsize=64)
def toml_preferences(text: str) -> Preferences:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return {}


@lru_cache(maxsize=64)
def json_preferences(text: str) -> Preferences:
    """It may have comments on lines of their own."""
    try:
        parsed = json.loads(re.sub(r"(?m)^\s*//.*", "", text))
    except ValueError:
        return {}
    return parsed if isinstance(parsed, dict) else {}


@lru_cache(maxsize=64)
def ini_preferences(text: str) -> Preferences:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(f"[above all sections]\n{text}")
    except configparser.Error:
        return {}
    return {name: {key: typed_value(value) for key, value in parser[name].items()} for name in parser.sections()}


def typed_value(written: str) -> str | int | bool:
    if written.lower() in ("true", "false"):
        return written.lower() == "true"
    return int(written) if written.isdecimal() else written


def table_at(preferences: Preferences, *keys: str) -> Preferences:
    """Empty if there is none."""
    for key in keys:
        inner = preferences.get(key)
        preferences = inner if isinstance(inner, dict) else {}
    return preferences


def preferred(preferences: Preferences, key: str, default: _Value) -> _Value:
    """The default also stands in for a value of another type."""
    value: _Value = preferences.get(key, default)
    return value if type(value) is type(default) else default


def preferred_words(preferences: Preferences, key: str) -> list[str]:
    """From a list, or from a text with commas or on several lines."""
    value = preferences.get(key)
    if isinstance(value, str):
        return value.replace(",", " ").split()
    return [each for each in value if isinstance(each, str)] if isinstance(value, list) else []


def fits_glob(path: str, folder: str, glob: str) -> bool:
    """One with no slash is for a file's name, in any folder."""
    pattern = "".join(_IN_A_GLOB.get(each) or re.escape(each) for each in re.findall(r"\*\*/?|.", glob.lstrip("/")))
    name = os.path.relpath(path, folder).replace(os.sep, "/") if "/" in glob else os.path.basename(path)
    try:
        return bool(re.fullmatch(pattern, name))
    except re.error:
        return False


def editor_preferences(path: str, premises: Premises) -> Preferences:
    """What the `.editorconfig` files say of one file."""
    found: dict[str, Any] = {}
    for folder in folders_with_settings(path, premises):
        sections = ini_preferences(premises.read(folder, ".editorconfig"))
        for glob, section in reversed(list(sections.items())):
            if fits_glob(path, folder, glob):
                found = section | found
        if table_at(sections, "above all sections").get("root"):
            break
    return found
