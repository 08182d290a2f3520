"""Lua."""

import os
import re
from collections.abc import Collection, Iterable
from typing import ClassVar

from dsh_tool_lsp.code.languages.lua.customs import LuaExposure, LuaNewNames, LuaTesting
from dsh_tool_lsp.code.languages.lua.moving import LuaMoving
from dsh_tool_lsp.code.languages.lua.runners import LuaRunners
from dsh_tool_lsp.code.languages.parts import BlindSpots, Calling, Inheritance, Intake, Modules, Syntax
from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.record import Language, pointed, probe_beside, stem_of
from dsh_tool_lsp.code.languages.values import HERE, Annotated, Base, Passage, Probe, Sort

_ANNOTATION = re.compile(r"---\s*@(class|type|alias|field|return|param\s+\S+|cast\s+\S+)\s+(\S+\s*[:|,]\s*)*\S*\Z")
_CLASS = re.compile(
    r"---\s*@class\s+(?:\(\w+\)\s*)?(?P<name>[\w.]+)(?:<[^>]*>)?"
    r"(?:[ \t]*:[ \t]*(?P<bases>[\w.]+(?:[ \t]*,[ \t]*[\w.]+)*))?"
    r"(?=(?:.*\n[ \t]*--(?!-\s*@class))*.*\n\s*(?:local\s+)?(?:\w+\.)*(?P<table>\w+)\s*=|)"
)


class LuaSyntax(Syntax):
    grammar = "tree_sitter_lua:language"
    inner_names: ClassVar = {
        "dot_index_expression": "field",
        "method_index_expression": "method",
        "variable_list": "all",
    }
    qualifier_fields: ClassVar = {"dot_index_expression": "table", "method_index_expression": "table"}

    def is_code(self, passage: Passage) -> bool:
        return passage.kind == "a comment" and bool(_ANNOTATION.match(passage.line_before))

    def is_local(self, sort: Sort, marks: frozenset[str]) -> bool:
        return sort is Sort.PARAMETER or "local" in marks


class LuaInheritance(Inheritance):
    classes_are_annotated = True

    def annotated_classes(self, text: str) -> Iterable[Annotated]:
        for match in _CLASS.finditer(text):
            written = re.finditer(r"[\w.]+", match["bases"] or "")
            bases = tuple(Base(each[0], match.start("bases") + each.start(), each[0]) for each in written)
            yield Annotated(match["name"], match.start("name"), bases, match["table"] or "")


class LuaCalling(Calling):
    implicit_methods = r"__\w+"


class LuaModules(Modules):
    package_files = ("init",)

    def keys_of_import(self, importer: str, module: str) -> Collection[str]:
        return [module.replace("/", ".").removesuffix(".init")]

    def keys_of_file(self, path: str, premises: Premises) -> Collection[str]:
        return premises.dotted_names(stem_of(path).removesuffix(f"{os.sep}init"))

    def probe(self, name: str, path: str, text: str) -> Probe | None:
        parts = name.split(".")
        uses = [pointed(parts), f'require("{HERE}{name}")']
        uses += (pointed([f'require("{".".join(parts[:count])}")', *parts[count:]]) for count in range(1, len(parts)))
        return probe_beside(path, "".join(f"local _ = {use}\n" for use in uses))


class Lua(Language):
    name = family = "lua"
    ids = ("lua",)
    extensions = (".lua",)
    programs = ("lua",)
    named_in = (".vim", ".fnl", ".moon", ".tl", ".etlua")
    intake = Intake(settings=r"\.luarc\.jsonc?")
    syntax: Syntax = LuaSyntax()
    inheritance: Inheritance = LuaInheritance()
    calling: Calling = LuaCalling()
    blind_spots = BlindSpots(untyped_receivers=True)
    modules: Modules = LuaModules()
    new_names = LuaNewNames()
    exposure = LuaExposure()
    testing = LuaTesting()
    runners = LuaRunners()
    moving = LuaMoving()


LANGUAGES = [Lua()]
