"""TypeScript and JavaScript: its names, its entry points and its tests."""

import json
import os
import re
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from dsh_lsp.kit.files import peek
from dsh_tool_lsp.code.languages.customs import Exposure, NewNames, Sight, Testing
from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.suites import Suite, SuiteFile, options_given, values_set, without_comments
from dsh_tool_lsp.code.languages.typescript.specifiers import SCRIPT_EXTENSIONS
from dsh_tool_lsp.code.languages.values import Declaration

_LOADING_KEYS = (
    "setupFiles(?:AfterEnv)?|globalSetup|globalTeardown|testEnvironment|snapshotSerializers|snapshotResolver|"
    "resolver|preset|supportFile|preload"
)
_LOADING_OPTIONS = "-r|--require|--import|--file|--loader|--preload|-c|--config|--env-file|--test-global-setup"
_SETUP_BY_CUSTOM = {
    "react-scripts test": "./src/setupTests",
    "craco test": "./src/setupTests",
    "kcd-scripts test": "./tests/setup-env",
}
_ROOT_ABOVE = r"""\broot(?:Dir)?["']?\s*:\s*(?:[\w.]+\((?:__dirname|import\.meta\.dirname),\s*)?["'](\.\.[./]*)["']"""
_TEST_SCRIPT = r'"[\w:-]*test[\w:-]*"\s*:\s*"(?:[^"\\]|\\.)*'


def _is_an_entry_of_its_package(path: str, workspace: Path) -> bool:
    """By the file's name alone, since the manifest names what is built from it."""
    stem = os.path.basename(path).partition(".")[0]
    if re.fullmatch(r"index|mod|public[-_]api", stem):
        return True
    folders = (each for each in Path(path).parents if each.is_relative_to(workspace))
    text = next(filter(None, (peek(each / "package.json") for each in folders)), "{}")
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
    special_functions = "arguments|eval"
    special_members = "constructor|prototype|__proto__|then|toString|toJSON|valueOf"

    def can_coexist(self, one: Declaration, other: Declaration) -> bool:
        """A type is no value."""
        kinds = {one.kind in ("type", "interface"), other.kind in ("type", "interface")}
        return len(kinds) == 2 and not {one.kind, other.kind} & {"class", "enum"}


class ScriptExposure(Exposure):
    protocols = "return|throw"
    plain_takers = (
        r"log|warn|error|info|debug|expect|assert\w*|equal|\w+Equal|to[A-Z]\w*|spyOn|String|Boolean|isArray|is|freeze|"
        r"push|unshift|splice|concat|includes|indexOf|add|set|get|has|delete|resolve|reject|all|bind|call|apply|"
        r"map|filter|forEach|each|reduce|(Weak)?(Map|Set|Ref)|\w*Error|[gs]etPrototypeOf"
    )
    data_takers = r"stringify|parse|json|structuredClone|keys|values|entries|assign"
    found_by_path = (
        r"/(pages|routes|api|functions|__mocks__)/"
        r"|/(\+[^/]*|route|middleware|proxy|instrumentation|extension|handler|\w+file|[^/]*\.(config|stories|server))\.\w+$"
    )
    plain_bases = r"\w*Error"
    marks_exports = True
    dispatch_in_class = r"\bthis(\s+as\s[^)]*\))?(\?\.)?\[\s*+(?![\"'`]\w|\d|Symbol)"
    dispatch_in_function = r"\beval\("
    dispatch_in_file = r"\beval\(|\b(window|globalThis|exports)\[\s*+(?![\"'`]\w)"

    def is_entry_point(self, sight: Sight) -> bool:
        """A declaration file describes what is elsewhere, and a component's template sees all its names."""
        if re.search(r"\.d\.\w+$|\.(vue|svelte|astro|mdx)$", sight.declaration.path):
            return True
        if sight.declaration.kind == "interface" and re.search(r"\bdeclare\s+(global|module)\b", sight.text):
            return True
        return super().is_entry_point(sight)

    def is_private(self, sight: Sight) -> bool:
        is_a_module = bool(re.search(r"(?m)^(import|export)\b|\brequire\(", sight.text))
        return is_a_module and "exported" not in sight.head.modifiers

    def goes_with_its_class(self, member: Sight) -> bool:
        return "private" not in member.head.modifiers

    def is_exported(self, sight: Sight, importers: Collection[str]) -> bool:
        own = [sight.declaration.path] if "exported" in sight.head.modifiers else []
        return any(_is_an_entry_of_its_package(path, sight.workspace) for path in (*importers, *own))


class ScriptTesting(Testing):
    files = r"[.\-_](test|spec|cy)\.[cm]?[jt]sx?$|(^|/)(__tests__|tests?)/[^/]+\.[cm]?[jt]sx?$"
    calls = r"(?m)^[ \t]*(?:Deno\.)?((?:it|test|specify)(?:\.\w+)*[(`])"
    settings = (
        SuiteFile(r"(jest|vitest|playwright|cypress|ava)(\.\w+)*\.(config|workspace)(\.\w+)+|karma\.conf\.\w+"),
        SuiteFile(r"vite\.config\.\w+", holding=r"\btest\s*:|vitest"),
        SuiteFile(r"\.mocharc\.\w+|test/mocha\.opts|(spec/support/)?jasmine\.(json|mjs)|bunfig\.toml|deno\.jsonc?"),
        SuiteFile(r"package\.json|tsconfig\.json|babel\.config\.\w+|\.babelrc(\.\w+)?|\.swcrc"),
        SuiteFile(r"(package-lock|npm-shrinkwrap)\.json|(yarn|bun|deno)\.lockb?|pnpm-(lock|workspace)\.yaml"),
    )

    def loaded_by(self, path: str, text: str) -> Iterable[str]:
        text, name = without_comments(text), os.path.basename(path)
        written = list(values_set(_LOADING_KEYS, text))
        if name.startswith((".mocharc", "ava.", "jasmine.")):
            written += values_set("requires?|file|import|helpers", text)
        elif name == "package.json":
            written += values_set("require|file|import", " ".join(re.findall(r'"(?:mocha|ava)"\s*:\s*\{[^}]*', text)))
            written += options_given(_LOADING_OPTIONS, " ".join(re.findall(_TEST_SCRIPT, text)))
            written += (setup for command, setup in _SETUP_BY_CUSTOM.items() if command in text)
        elif name == "mocha.opts":
            written += options_given(_LOADING_OPTIONS, text)
        elif name == "tsconfig.json":
            written += values_set("extends", text)
        # A bare word is a package's name.
        return (each.removeprefix("<rootDir>/") for each in written if "/" in each or "." in each)

    def widened(self, suite: Suite, text: str, premises: Premises) -> Suite:
        root = re.search(_ROOT_ABOVE, text)
        return Suite(os.path.normpath(os.path.join(suite.folder, root[1]))) if root else suite

    def asking_for(self, path: str, premises: Premises) -> Callable[[str], object] | None:
        """Jest gives the mock of a package to all who import that, and any other to those who ask for it."""
        above, mocks, below = "/".join(("", *premises.parts_of(path))).rpartition("/__mocks__/")
        if not mocks:
            return None
        module = os.path.splitext(below)[0].removesuffix("/index")
        folder = os.path.normpath(premises.top + above)
        if any(premises.has(folder, module + each) for each in SCRIPT_EXTENSIONS):
            module = os.path.basename(folder) if module == "index" else module
            return re.compile(
                rf"""[mM]ock\(\s*(import\()?["'`](.*/)?{re.escape(module)}(/index)?(\.\w+)?["'`]"""
            ).search
        return re.compile(rf"""(from|import|require|[mM]ock)[\s(]*["'](node:)?{re.escape(module)}["']""").search
