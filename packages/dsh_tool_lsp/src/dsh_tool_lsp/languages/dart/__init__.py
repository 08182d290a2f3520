"""Dart."""

from dsh_tool_lsp.languages.record import Language


class Dart(Language):
    name = family = "dart"
    ids = ("dart",)
    extensions = (".dart",)

    grammar = "tree_sitter_dart:language"
    name_nodes = ("identifier", "type_identifier")
    detached_bodies = ("function_body",)

    sigils = "$"
    """In a string. Elsewhere it is a letter, and a name that only ends in ours resolves to another symbol."""
    constructors_bear_class_name = True
    implicit_methods = "toString|hashCode|call|toJson|noSuchMethod"
    untyped_receivers = True


LANGUAGES = [Dart()]
