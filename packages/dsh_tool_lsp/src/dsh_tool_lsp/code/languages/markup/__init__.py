"""Pages and templates: text, with scripts and expressions in it."""

import re
from collections.abc import Sequence

from dsh_tool_lsp.code.languages.parts import Intake, Syntax
from dsh_tool_lsp.code.languages.record import Language
from dsh_tool_lsp.code.languages.values import Region

_CODE = re.compile(
    r"\{\{.*?\}\}|\{%.*?%\}|<%.*?%>|<\?.*?\?>|[$#*]\{[^}]*\}|^[ \t]*%.*?$|\sth:[\w-]+=\"[^\"]*\""
    r"|(?<![\w@])@(?:\{.*?^\s*\}|[\w(][^<\"\n]*)",
    re.DOTALL | re.MULTILINE,
)
_SCRIPT = re.compile(
    r"<script\b.*?(?:</script\s*>|\Z)"
    r"|\s(?:on[a-z]+|[@:*#(\[][^\s=<>]+|(?:v|x|ng|hx)-[^\s=<>]+)\s*=\s*(?:\"[^\"]*\"|'[^']*')|javascript:[^\"']*",
    re.DOTALL | re.IGNORECASE,
)


class MarkupSyntax(Syntax):
    def regions(self, text: str) -> Sequence[Region]:
        """An expression of the template may stand inside a script, and then is not the script's."""
        scripts = [Region(*match.span(), guest="typescript") for match in _SCRIPT.finditer(text)]
        return sorted([*scripts, *(Region(*match.span()) for match in _CODE.finditer(text))])


class Markup(Language):
    name = family = "markup"
    ids = ("html",)
    extensions = (
        *(".html", ".htm", ".xhtml", ".jinja", ".jinja2", ".j2", ".mako", ".djhtml", ".tmpl", ".gohtml", ".gotmpl"),
        *(".tpl", ".twig", ".erb", ".ejs", ".hbs", ".jsp", ".ftl", ".cshtml", ".razor"),
    )
    built_from = (".ts",)
    intake = Intake(settings=r"(tsconfig.*|package|angular)\.json", taken_in=r".*\.json")
    syntax: Syntax = MarkupSyntax()


LANGUAGES = [Markup()]
