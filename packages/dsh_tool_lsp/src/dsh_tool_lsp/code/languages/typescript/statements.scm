(import_statement source: (string (string_fragment) @module)) @import
(export_statement source: (string (string_fragment) @module)) @import @passed.on
(import_statement (import_clause (identifier) @alias @takes.default) source: (string (string_fragment) @module)) @import
(import_statement
  (import_clause (namespace_import (identifier) @alias) @takes.module)
  source: (string (string_fragment) @module)) @import
(import_statement
  (import_clause (named_imports (import_specifier name: (_) @name alias: (_)? @alias) @takes.name))
  source: (string (string_fragment) @module)) @import
(export_statement
  (export_clause (export_specifier name: (_) @name alias: (_)? @alias) @takes.name)
  source: (string (string_fragment) @module)) @import
(export_statement (namespace_export (_) @alias) @takes.module source: (string (string_fragment) @module)) @import
(export_statement "*" @takes.all source: (string (string_fragment) @module)) @import
[(import_statement "type") (export_statement "type") (import_specifier "type") (export_specifier "type")] @for.types

; A call that loads a module, with the names that are picked from it.
(variable_declarator
  name: (object_pattern
    [(shorthand_property_identifier_pattern) @name (pair_pattern key: (_) @name value: (identifier) @alias)] @takes.name)
  value: [
    (call_expression function: (_) @_loader arguments: (arguments . (string (string_fragment) @module)))
    (await_expression (call_expression function: (_) @_loader arguments: (arguments . (string (string_fragment) @module))))
  ]
  (#any-of? @_loader "import" "require")) @import @by.call
(variable_declarator
  name: (identifier) @alias @takes.module
  value: (call_expression function: (_) @_loader arguments: (arguments . (string (string_fragment) @module)))
  (#eq? @_loader "require")) @import @by.call

(export_statement (export_clause (export_specifier name: (_) @name alias: (_)? @alias) @listed) !source)
(export_statement "default" @alias value: (identifier) @name) @listed
(export_statement "default" declaration: (_)) @exported.as.default
(export_statement declaration: (_)) @exported
(assignment_expression left: (_) @_holder right: (object (shorthand_property_identifier) @name @listed) (#eq? @_holder "module.exports"))
((program (expression_statement . (string) .) @preamble) (#match? @preamble "^.use "))

[(named_imports (import_specifier) @part) (import_clause (_) @part) (import_statement (import_clause) @part)] @wrapper
[(export_clause (export_specifier) @part) (export_statement [(export_clause) (namespace_export) "*"] @part)] @wrapper
[(export_statement declaration: (_) @part) (ambient_declaration . (_) @part .)] @wrapper
[(lexical_declaration (variable_declarator) @part) (variable_declaration (variable_declarator) @part)] @wrapper
(variable_declarator name: (object_pattern (_) @part)) @wrapper
(expression_statement . [(internal_module) (assignment_expression)] @part .) @wrapper

[(function_declaration body: (_) @function.body) (method_definition body: (_) @function.body) (arrow_function body: (_) @function.body)]
[(statement_block) (for_statement) (for_in_statement) (switch_body)] @block
(member_expression object: (_) @qualifier property: (_) @qualified)
(nested_type_identifier module: (_) @qualifier name: (_) @qualified)
((call_expression function: (member_expression property: (_) @_patcher) arguments: (_) @patching)
  (#any-of? @_patcher "spyOn" "stub" "spy"))
(export_statement) @module.mark
(program (expression_statement [(call_expression) (assignment_expression)]) @effect)
((call_expression function: (member_expression property: (_) @_mocker) arguments: (arguments . (string (string_fragment) @mocked)))
  (#any-of? @_mocker "mock" "doMock" "unstable_mockModule"))
((comment) @doc.comment
  (#match? @doc.comment "^/[*][*]")
  (#not-match? @doc.comment "@(module|file|fileoverview|packageDocumentation|typedef|callback|import)\\b"))
