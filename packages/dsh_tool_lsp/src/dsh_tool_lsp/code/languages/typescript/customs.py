"""TypeScript and JavaScript: its names, its entry points and its tests."""

import json
import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from dsh_lsp.kit.files import peek
from dsh_tool_lsp.code.languages.customs import Exposure, NewNames, Testing, head_of
from dsh_tool_lsp.code.languages.values import Declaration

_LOADED_BY_PATH = re.compile(
    r"/(pages|routes|api|functions|middleware|plugins|migrations|__mocks__)/"
    r"|/(\+[^/]*|page|layout|route|template|loading|error|not-found|root|middleware|proxy|hooks\.\w+|gatsby-\w+"
    r"|instrumentation|extension|handler|[gG](ulp|runt)file|[^/]*\.(config|stories|d))\.\w+$"
)
_RUNNERS = {
    "vitest": ["npx", "vitest", "run"],
    "jest": ["npx", "jest"],
    "mocha": ["npx", "mocha"],
    "ava": ["npx", "ava"],
}


def _has_export(declaration: Declaration, text: str) -> bool:
    return bool(re.search(r"\bexports?\b", head_of(declaration, text)))


def _is_an_entry_of_its_package(path: str) -> bool:
    """By the file's name alone, since the manifest names what is built from it."""
    stem = os.path.basename(path).partition(".")[0]
    if re.fullmatch(r"index|mod|public[-_]api", stem):
        return True
    text = next(filter(None, (peek(each / "package.json") for each in Path(path).parents)), "{}")
    try:
        manifest = dict(json.loads(text))
    except (ValueError, TypeError):
        return False
    entries = json.dumps([manifest.get(key) for key in ("main", "module", "types", "browser", "exports")])
    return bool(re.search(rf'["/]({re.escape(stem)}|\*)[."]', entries))


class ScriptNewNames(NewNames):
    pattern = r"(?:[^\W\d]|\$)[\w$]*"
    reserved = (
        "await break case catch class const continue debugger default delete do else enum export extends false "
        "finally for function if implements import in instanceof interface let new null package private protected "
        "public return static super switch this throw true try typeof undefined var void while with yield "
    )
    members_may_be_reserved = True

    def can_coexist(self, one: Declaration, other: Declaration) -> bool:
        """A type is no value."""
        kinds = {one.kind in ("type", "interface"), other.kind in ("type", "interface")}
        return len(kinds) == 2 and not {one.kind, other.kind} & {"class", "enum"}


class ScriptExposure(Exposure):
    entry_points = r"main|handler|(de)?activate"
    callbacks = (
        r"ng[A-Z]\w+|on(Module|Application)\w+|\w+Callback|handleEvent|return|throw|write|end|close|dispose|inspect|"
        r"apply|transform|install"
    )
    plain_bases = r"\w*Error"
    marks_exports = True
    dispatch_in_class = r"\bthis(\s+as\s[^)]*\))?(\?\.)?\[\s*+(?![\"'`]\w|\d|Symbol)"
    dispatch_in_file = r"\beval\(|\b(window|globalThis|exports)\[\s*+(?![\"'`]\w)"

    def is_entry_point(self, declaration: Declaration, text: str) -> bool:
        """A framework loads a file by its path, and a declaration file describes what is elsewhere."""
        path, head = declaration.path.replace(os.sep, "/"), head_of(declaration, text)
        if re.search(r"\.d\.\w+$|\.(vue|svelte|astro|mdx)$", path) or re.search(r"\b(declare|default)\b", head):
            return True
        if declaration.kind == "interface" and re.search(r"\bdeclare\s+(global|module)\b", text):
            return True
        if declaration.kind == "class" and re.search(r"\bstatic\s*\{", text[slice(*declaration.extent)]):
            return True  # the block runs when its file is loaded
        is_loaded = _has_export(declaration, text) and bool(_LOADED_BY_PATH.search(path))
        return is_loaded or super().is_entry_point(declaration, text)

    def is_plain_value(self, declaration: Declaration, text: str) -> bool:
        """In `{ secret, ...rest }`, it keeps a key out of the rest."""
        is_before_a_rest = re.match(r"[^;=]*\.\.\.", text[declaration.offset : declaration.extent[1]])
        return not is_before_a_rest and super().is_plain_value(declaration, text)

    def is_private(self, declaration: Declaration, text: str) -> bool:
        return not _has_export(declaration, text) and bool(re.search(r"(?m)^(import|export)\b|\brequire\(", text))

    def goes_with_its_class(self, member: Declaration, text: str) -> bool:
        return not re.search(r"\bprivate\s|#\Z", head_of(member, text))

    def is_exported(self, declaration: Declaration, text: str, importers: Collection[str]) -> bool:
        offering = [*importers, *([declaration.path] if _has_export(declaration, text) else [])]
        return any(map(_is_an_entry_of_its_package, offering))


class ScriptTesting(Testing):
    files = r"[.\-_](test|spec|cy)\.[cm]?[jt]sx?$|(^|/)(__tests__|tests?)/[^/]+\.[cm]?[jt]sx?$"
    calls = r"(?m)^[ \t]*(?:Deno\.)?((?:it|test|specify)(?:\.\w+)*[(`])"

    def command(self, names: Sequence[str], root: Path) -> Sequence[str]:
        package = peek(root / "package.json") or ""
        runner = next((words for name, words in _RUNNERS.items() if f'"{name}"' in package), None)
        if runner is None and all("node:test" in (peek(root / each) or "") for each in names):
            runner = ["node", "--test"]
        return [*runner, *names] if runner else ()
