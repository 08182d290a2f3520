"""Java."""

import re
from collections.abc import Collection, Sequence
from typing import ClassVar

from dsh_tool_lsp.code.languages.java.customs import JavaExposure, JavaNewNames, JavaTesting
from dsh_tool_lsp.code.languages.java.layout import JavaLayout
from dsh_tool_lsp.code.languages.java.moving import JavaMoving
from dsh_tool_lsp.code.languages.java.runners import JvmRunners
from dsh_tool_lsp.code.languages.java.signatures import JavaSignatures
from dsh_tool_lsp.code.languages.java.statements import JavaStatements
from dsh_tool_lsp.code.languages.parts import Calling, Intake, Modules, Names, Syntax, Visibility
from dsh_tool_lsp.code.languages.premises import Premises
from dsh_tool_lsp.code.languages.record import Language, pointed, stem_of
from dsh_tool_lsp.code.languages.values import HERE, Declaration, Probe, Sort

_COMMON_PACKAGES = ("util", "io", "nio.file", "time", "math", "util.function", "util.stream", "util.concurrent")


class JavaSyntax(Syntax):
    grammar = "tree_sitter_java:language"
    name_nodes = ("identifier", "type_identifier")
    inner_names: ClassVar = {
        "generic_type": "first",
        "scoped_type_identifier": "last",
        "scoped_identifier": "name",
        "type_list": "all",
        "inferred_parameters": "all",
        "variable_declarator": "name",
    }

    def may_rename(self, text: str, start: int, end: int) -> bool:
        return False


class JavaNames(Names):
    overloads = True
    homes_tell_apart = True

    def without_its_name(self, asked: str) -> str:
        return super().without_its_name(asked.removeprefix("final "))


class JavaVisibility(Visibility):
    members_lie_outside = False
    types_apart = True


class JavaCalling(Calling):
    constructors_bear_class_name = True
    plain_decorators = r"Override|Deprecated|SuppressWarnings|SafeVarargs|\w*(Null|null)\w*|VisibleForTesting"
    implicit_methods = "toString|equals|hashCode|compareTo|close|iterator|run"

    def is_implicit(self, declaration: Declaration) -> bool:
        """`@Tag("a")` sets the element `value` of an annotation."""
        return (declaration.name == "value" and "getter" in declaration.marks) or super().is_implicit(declaration)

    def generated_names(self, declaration: Declaration, text: str) -> Sequence[str]:
        """Lombok's accessors. Those of a builder, and fluent ones, bear the field's own name."""
        if declaration.sort is not Sort.VARIABLE or not declaration.is_member or "lombok" not in text:
            return ()
        name = declaration.name
        stems = {name[0].upper() + name[1:], re.sub(r"^is(?=[A-Z])", "", name)} - {name}
        return [name, *(prefix + stem for stem in sorted(stems) for prefix in ("get", "is", "set", "with"))]


class JavaModules(Modules):
    declares_packages = True
    used_without_import = "its own package, a full name and an import with `*`"

    def keys_of_import(self, importer: str, module: str) -> Collection[str]:
        """A member or an inner class is taken from a class."""
        parts = module.split(".")
        return [".".join(parts[:count]) for count in range(2, len(parts) + 1)]

    def keys_of_taken(self, importer: str, module: str, name: str) -> Collection[str]:
        return [f"{module}.{name}"]

    def keys_of_file(self, path: str, premises: Premises) -> Collection[str]:
        return premises.dotted_names(stem_of(path))

    def probe(self, name: str, path: str, text: str) -> Probe | None:
        """In a file of the project, since the server reads no other. A bare class may be of a common package."""
        parts, uses = name.split("."), []
        for package in [[]] if parts[0].islower() else [[], *(["java", *each.split(".")] for each in _COMMON_PACKAGES)]:
            whole = [*package, *parts]
            uses.append(f"{{ {pointed(whole)} value; }}")
            if len(parts) > 1:
                uses.append(f"{{ Object value = {pointed(whole)}; }}")
                uses.append(f"{{ (({'.'.join(whole[:-1])}) null).{HERE}{whole[-1]}(); }}")
        return Probe(path, "\n".join([text, "class DshLspProbe {", *uses, "}", ""]))


class Java(Language):
    name = family = "java"
    ids = ("java",)
    extensions = (".java",)
    named_in = (".kt", ".kts", ".scala", ".groovy", ".gradle", ".clj", ".jsp", ".ftl", ".xhtml", ".html")
    intake = Intake(
        settings=r"pom\.xml|.*\.(gradle(\.kts)?|versions\.toml)|\.(classpath|project)|.*\.prefs|lombok\.config",
        read_unnamed=r".*\.jar|gradle\.properties",
    )
    syntax: Syntax = JavaSyntax()
    names: Names = JavaNames()
    visibility: Visibility = JavaVisibility()
    calling: Calling = JavaCalling()
    modules: Modules = JavaModules()
    new_names = JavaNewNames()
    exposure = JavaExposure()
    testing = JavaTesting()
    runners = JvmRunners()
    signatures = JavaSignatures()
    moving = JavaMoving()
    layout = JavaLayout()
    statements = JavaStatements()


LANGUAGES = [Java()]
