"""Components: scripts that are parsed, and a template whose tags and expressions count as code."""

import os
import re
from collections.abc import Hashable, Iterator, Sequence

from dsh_tool_lsp.code.languages.parts import Modules, Names, Syntax
from dsh_tool_lsp.code.languages.record import stem_of
from dsh_tool_lsp.code.languages.typescript.scripts import WithJsx, WithJsxModules, WithJsxNames, WithJsxSyntax
from dsh_tool_lsp.code.languages.values import Region, Sort, Span

_ATTRIBUTES = r"""(?:"[^"]*"|'[^']*'|[^>"'])*"""
_SCRIPT = re.compile(rf"<!--.*?-->|(<script\b{_ATTRIBUTES}(?<!/)>)(.*?)(?:</script\s*>|\Z)", re.DOTALL)
_FRONT_MATTER = re.compile(r"\A\s*---(.*?)^---", re.DOTALL | re.MULTILINE)
_MODULE_LINES = re.compile(r"^(?:import|export)\b.*?(?:\n\s*\n|\Z)", re.DOTALL | re.MULTILINE)
_TAG = r"</?[A-Z][\w.$-]*|</?\w+[.-][\w.-]+"
_VUE_TEMPLATE = re.compile(
    rf"""\{{\{{.*?\}}\}}|{_TAG}|(?<=\s)(?:v-|[:@#.])[^\s=<>]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+))?"""
    r"""|(?<=\s)(?:ref|is)="[^"]*"|(?<=\s)[\w-]+(?==)|v-bind\([^)]*\)""",
    re.DOTALL,
)
_OTHER_TEMPLATE = re.compile(r"""<template\s+lang=["'](?!html).*</template>""", re.DOTALL)
_BRACED_TEMPLATE = re.compile(rf"{_TAG}|\b(?:use|transition|in|out|animate|bind|class|style|let):[\w$.]+|\s\w+(?==)")


def _kebab(name: str) -> str:
    return re.sub(r"(?<=[a-zA-Z0-9])(?=[A-Z])", "-", name).lower()


def _braces(text: str) -> Iterator[Region]:
    """A brace in a string may close one too early. The one that is then left over extends it."""
    depth, start = 0, 0
    for brace in re.finditer(r"[{}]", text):
        if brace[0] == "{":
            if depth == 0:
                start = brace.start()
            depth += 1
        elif depth == 1:
            depth = 0
            yield Region(start, brace.end())
        elif depth == 0:
            yield Region(start, brace.end())
        else:
            depth -= 1
    if depth:
        yield Region(start, len(text))


class ComponentSyntax(WithJsxSyntax):
    grammar = "tree_sitter_typescript:language_typescript"
    more_uses = ""

    def regions(self, text: str) -> Sequence[Region]:
        scripts = list(self._scripts(text))
        pieces, done = [], 0
        for script in sorted(scripts):
            pieces += [text[done : script.start], " " * (script.end - max(script.start, done))]
            done = max(done, script.end)
        return sorted([*scripts, *self._template("".join(pieces) + text[done:])])

    def _scripts(self, text: str) -> Iterator[Region]:
        for match in _SCRIPT.finditer(text):
            if match[1]:
                yield Region(*match.span(1))  # its attributes may name types
                yield Region(*match.span(2), parsed=True)

    def _template(self, text: str) -> Iterator[Region]:
        yield from _braces(text)
        yield from (Region(*match.span()) for match in _BRACED_TEMPLATE.finditer(text))

    def is_tag(self, text: str, start: int) -> bool:
        return text.endswith("<", 0, start)


class ComponentNames(WithJsxNames):
    def home(self, path: str, package: tuple[str, ...], sort: Sort, marks: frozenset[str]) -> Hashable:
        return path

    def spokesman(self, text: str, start: int, end: int) -> int:
        if text.endswith("</", 0, start):
            for opening in re.finditer(rf"<{re.escape(text[start:end])}(?![\w$-])", text[:start]):
                return opening.start() + 1
        return start


class ComponentModules(WithJsxModules):
    def component_name(self, path: str) -> str:
        return re.sub(r"[-_]", "", stem_of(os.path.basename(path))).lower()


class Component(WithJsx):
    syntax: Syntax = ComponentSyntax()
    names: Names = ComponentNames()
    modules: Modules = ComponentModules()


class VueSyntax(ComponentSyntax):
    def _template(self, text: str) -> Iterator[Region]:
        for pattern in (_VUE_TEMPLATE, _OTHER_TEMPLATE):
            yield from (Region(*match.span()) for match in pattern.finditer(text))


class VueNames(ComponentNames):
    def spellings(self, name: str) -> Sequence[str]:
        return [_kebab(name)] if "-" in _kebab(name) else []

    def find(self, text: str, name: str) -> Iterator[Span]:
        """A tag, a directive or a property may be written in kebab case."""
        spans = list(super().find(text, name))
        for spelling in self.spellings(name):
            pattern = rf"(?<=[</\s:@]){re.escape(spelling)}(?=[\s/>=:.])"
            spans += (match.span() for match in re.finditer(pattern, text))
        return iter(sorted(spans))


class Vue(Component):
    name = "vue"
    ids = ("vue",)
    extensions = (".vue",)
    syntax: Syntax = VueSyntax()
    names: Names = VueNames()


class SvelteNames(ComponentNames):
    def find(self, text: str, name: str) -> Iterator[Span]:
        """`$count` reads the store `count`."""
        stores = ((start + 1, end) for start, end in super().find(text, f"${name}"))
        return iter(sorted([*super().find(text, name), *stores]))


class Svelte(Component):
    name = "svelte"
    ids = ("svelte",)
    extensions = (".svelte",)
    names: Names = SvelteNames()


class AstroSyntax(ComponentSyntax):
    def _scripts(self, text: str) -> Iterator[Region]:
        if front := _FRONT_MATTER.match(text):
            yield Region(*front.span(1), parsed=True)
        yield from super()._scripts(text)


class Astro(Component):
    name = "astro"
    ids = ("astro",)
    extensions = (".astro",)
    syntax: Syntax = AstroSyntax()


class MdxSyntax(ComponentSyntax):
    grammar = WithJsxSyntax.grammar
    more_uses = WithJsxSyntax.more_uses

    def _scripts(self, text: str) -> Iterator[Region]:
        return (Region(*match.span(), parsed=True) for match in _MODULE_LINES.finditer(text))


class Mdx(Component):
    name = "mdx"
    ids = ("mdx",)
    extensions = (".mdx",)
    syntax: Syntax = MdxSyntax()
