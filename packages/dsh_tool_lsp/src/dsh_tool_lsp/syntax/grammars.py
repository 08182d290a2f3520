"""For each language, its tree-sitter grammar and what that grammar's nodes mean.

A field lists node types. Where it says how a name stands in its parent, `parent.field` narrows it to one field.
"""

import os
from typing import Literal, NamedTuple


class Grammar(NamedTuple):
    loader: str
    comments: str = "comment"
    strings: str = "string_content"
    classes: str = ""
    heritage: str = ""
    """The parts of a class that name its bases."""
    interfaces: str = ""
    """Classes that another satisfies just by having their methods."""
    functions: str = ""
    namespaces: str = ""
    wrappers: str = ""
    """What may stand between a name and the node that declares or calls it."""
    type_names: str = ""
    function_names: str = ""
    variables: str = ""
    parameters: str = ""
    locals: str = ""
    """The declarations that a function keeps to itself. Any other there, such as an unnamed type's member, escapes."""
    accesses: str = ""
    calls: str = ""
    keywords: str = ""
    imports: str = ""
    shorthands: str = ""
    """One name that is both a field and a variable."""
    conditionals: str = ""
    macros: str = ""
    hidden: str = ""
    """A pattern for text that would mislead the parser."""
    twins: Literal["stub", "file", "folder", "project"] | None = None
    """Within what two declarations of one name are the same thing for different builds."""
    constructors: str = ""
    implicit: str = "$^"
    """A pattern for the methods that the language or its library calls without their names being written."""
    bare_members: bool = False
    """Whether a member can be named with no receiver."""
    implicit_interfaces: bool = False
    """Whether only the server can tell which interfaces a type satisfies."""
    stops_at_imports: bool = False
    """Whether its servers give an import that does not resolve as the definition."""


PYTHON = Grammar(
    "tree_sitter_python:language",
    classes="class_definition",
    heritage="argument_list",
    functions="function_definition lambda",
    wrappers="pattern_list tuple_pattern list_splat_pattern dictionary_splat_pattern",
    type_names="class_definition.name",
    function_names="function_definition.name",
    variables="assignment.left for_statement.left for_in_clause.left as_pattern_target named_expression.name",
    parameters="parameters lambda_parameters typed_parameter default_parameter.name typed_default_parameter.name",
    locals="function_definition class_definition assignment for_statement for_in_clause as_pattern_target "
    "named_expression",
    accesses="attribute.attribute",
    calls="call.function decorator",
    keywords="keyword_argument.name",
    imports="import_statement import_from_statement",
    conditionals="if_statement try_statement",
    twins="file",
    constructors="__init__ __new__ __post_init__",
    implicit=r"__\w+__",
    stops_at_imports=True,
)
_ECMASCRIPT = Grammar(
    "tree_sitter_typescript:language_typescript",
    comments="comment html_comment hash_bang_line",
    strings="string_fragment jsx_text regex_pattern",
    classes="class class_declaration abstract_class_declaration interface_declaration type_alias_declaration",
    heritage="class_heritage extends_type_clause",
    interfaces="interface_declaration type_alias_declaration",
    functions="function_declaration function_expression generator_function generator_function_declaration "
    "arrow_function method_definition method_signature abstract_method_signature function_signature function_type",
    namespaces="internal_module enum_declaration",
    wrappers="array_pattern rest_pattern",
    type_names="class.name class_declaration.name abstract_class_declaration.name interface_declaration.name "
    "type_alias_declaration.name enum_declaration.name",
    function_names="function_declaration.name generator_function_declaration.name function_signature.name "
    "function_expression.name method_definition.name method_signature.name abstract_method_signature.name",
    variables="variable_declarator.name public_field_definition.name property_signature.name",
    parameters="required_parameter.pattern optional_parameter.pattern arrow_function.parameter",
    locals="variable_declarator function_declaration generator_function_declaration class_declaration "
    "interface_declaration type_alias_declaration enum_declaration",
    accesses="member_expression.property nested_type_identifier.name",
    calls="call_expression.function new_expression.constructor decorator jsx_opening_element.name "
    "jsx_self_closing_element.name",
    imports="import_statement export_clause",
    shorthands="shorthand_property_identifier shorthand_property_identifier_pattern",
    twins="stub",
    implicit="toString|toJSON|valueOf|then|next",
    bare_members=True,  # as the key of an object, or of a pattern
    stops_at_imports=True,
)
_WITH_JSX = _ECMASCRIPT._replace(loader="tree_sitter_typescript:language_tsx")
GO = Grammar(
    "tree_sitter_go:language",
    strings="interpreted_string_literal_content raw_string_literal_content rune_literal",
    classes="type_spec",
    interfaces="interface_type",
    functions="function_declaration method_declaration func_literal method_elem function_type",
    wrappers="expression_list",
    type_names="type_spec.name type_alias.name",
    function_names="function_declaration.name method_declaration.name method_elem.name",
    variables="short_var_declaration.left range_clause.left var_spec.name const_spec.name field_declaration.name",
    parameters="parameter_declaration.name variadic_parameter_declaration.name",
    locals="short_var_declaration range_clause var_spec const_spec type_spec type_alias",
    accesses="selector_expression.field qualified_type.name",
    calls="call_expression.function",
    twins="folder",
    implicit=r"Len|Less|Swap|Push|Pop|(Go)?String|Error|Unwrap|Format|ServeHTTP|Scan|Value|(Unm|M)arshal[A-Z]\w+",
    implicit_interfaces=True,
)
RUST = Grammar(
    "tree_sitter_rust:language",
    comments="line_comment block_comment doc_comment",
    strings="string_content char_literal",
    classes="impl_item trait_item struct_item enum_item union_item",
    functions="function_item function_signature_item closure_expression",
    namespaces="mod_item",
    wrappers="generic_function.function mut_pattern tuple_pattern reference_pattern",
    type_names="trait_item.name struct_item.name enum_item.name union_item.name type_item.name",
    function_names="function_item.name function_signature_item.name macro_definition.name",
    variables="let_declaration.pattern const_item.name static_item.name field_declaration.name enum_variant.name",
    parameters="parameter.pattern closure_parameters",
    locals="let_declaration function_item const_item static_item struct_item enum_item type_item",
    accesses="field_expression.field scoped_identifier.name scoped_type_identifier.name",
    calls="call_expression.function macro_invocation.macro",
    imports="use_declaration",
    shorthands="shorthand_field_identifier shorthand_field_initializer",
    macros="token_tree token_tree_pattern",
    implicit=r"drop|(try_)?from|from_(str|iter)|fmt|deref(_mut)?|index(_mut)?|eq|(partial_)?cmp|hash|next|into_iter|"
    r"clone|default|poll|not|neg|(add|sub|mul|div|rem|shl|shr|bit(and|or|xor))(_assign)?",
)
CPP = Grammar(  # it reads C too, and a header may be either
    "tree_sitter_cpp:language",
    strings="string_content raw_string_content system_lib_string character",
    classes="class_specifier struct_specifier union_specifier",
    heritage="base_class_clause",
    functions="function_definition lambda_expression",
    namespaces="namespace_definition",
    wrappers="pointer_declarator.declarator array_declarator.declarator init_declarator.declarator "
    "reference_declarator parenthesized_declarator qualified_identifier.name template_function.name "
    "template_method.name",
    type_names="type_definition.declarator alias_declaration.name",
    function_names="function_declarator.declarator preproc_function_def.name",
    variables="declaration.declarator field_declaration.declarator enumerator.name preproc_def.name",
    parameters="parameter_declaration.declarator optional_parameter_declaration.declarator preproc_params",
    locals="declaration type_definition alias_declaration",
    accesses="field_expression.field",
    calls="call_expression.function new_expression.type",
    imports="using_declaration",
    conditionals="preproc_if preproc_ifdef",
    macros="preproc_arg",
    hidden=r"(?:(?<=class )|(?<=struct ))[A-Z][A-Z\d_]+(?= +(?!final\b)\w+(?: final)?\s*[:{])",  # class API Cart {
    twins="project",
    implicit="begin|end",
    bare_members=True,
)
_JAVA_TYPES = "class_declaration interface_declaration enum_declaration record_declaration"
JAVA = Grammar(
    "tree_sitter_java:language",
    comments="line_comment block_comment",
    strings="string_fragment multiline_string_fragment character_literal",
    classes=_JAVA_TYPES,
    heritage="superclass super_interfaces extends_interfaces",
    functions="method_declaration constructor_declaration lambda_expression",
    type_names=_JAVA_TYPES.replace("declaration", "declaration.name"),
    function_names="method_declaration.name constructor_declaration.name",
    variables="variable_declarator.name enum_constant.name",
    parameters="formal_parameter.name",
    locals="variable_declarator",
    accesses="field_access.field",
    calls="method_invocation.name object_creation_expression.type",
    imports="import_declaration",
    implicit="toString|equals|hashCode|compareTo|close|iterator|run",
    bare_members=True,
)
_PHP_TYPES = "class_declaration interface_declaration trait_declaration enum_declaration"
PHP = Grammar(
    "tree_sitter_php:language_php",
    strings="string_content nowdoc_string text",
    classes=_PHP_TYPES,
    heritage="base_clause class_interface_clause use_declaration",
    functions="function_definition method_declaration anonymous_function arrow_function",
    wrappers="variable_name qualified_name",
    type_names=_PHP_TYPES.replace("declaration", "declaration.name"),
    function_names="function_definition.name method_declaration.name",
    variables="property_element.name assignment_expression.left",
    parameters="simple_parameter.name",
    locals="assignment_expression",
    accesses="member_access_expression.name nullsafe_member_access_expression.name",
    calls="function_call_expression.function member_call_expression.name nullsafe_member_call_expression.name "
    "scoped_call_expression.name object_creation_expression",
    imports="namespace_use_declaration",
    constructors="__construct",
    implicit=r"__\w+",
    bare_members=True,
)
LUA = Grammar(
    "tree_sitter_lua:language",
    comments="comment comment_content",
    functions="function_declaration function_definition",
    function_names="function_declaration.name",
    parameters="parameters",
    accesses="dot_index_expression.field method_index_expression.method",
    calls="function_call.name",
    implicit=r"__\w+",
)
DART = Grammar(
    "tree_sitter_dart:language",
    comments="comment documentation_comment",
    strings="string_literal",
    classes="class_definition mixin_declaration",
    heritage="superclass interfaces",
    functions="function_body function_signature function_expression",
    type_names="class_definition.name mixin_declaration",
    function_names="function_signature.name getter_signature.name setter_signature.name",
    variables="initialized_variable_definition.name",
    parameters="formal_parameter.name",
    locals="initialized_variable_definition function_signature",
    accesses="unconditional_assignable_selector conditional_assignable_selector",
    imports="import_or_export",
    implicit="toString|hashCode|call|toJson|noSuchMethod",
    bare_members=True,
)
SHELL = Grammar(  # no string is left out: trap, eval and sh -c run theirs
    "tree_sitter_bash:language",
    strings="",
    functions="function_definition",
    function_names="function_definition.name",
    calls="command_name",
)

_BY_LANGUAGE = {
    "python": PYTHON,
    "typescript": _ECMASCRIPT,
    **dict.fromkeys(("typescriptreact", "javascript", "javascriptreact"), _WITH_JSX),
    "go": GO,
    "rust": RUST,
    **dict.fromkeys(("c", "cpp", "cuda", "cuda-cpp"), CPP),
    "java": JAVA,
    "php": PHP,
    "lua": LUA,
    "dart": DART,
    **dict.fromkeys(("shellscript", "sh", "bash"), SHELL),
}


def grammar_of(language: str, path: str) -> Grammar | None:
    """By LSP's language id."""
    grammar = _BY_LANGUAGE.get(language.lower())
    return _WITH_JSX if grammar is _ECMASCRIPT and os.path.splitext(path)[1] != ".ts" else grammar
