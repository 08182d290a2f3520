(import_statement source: (string (string_fragment) @module))
(export_statement source: (string (string_fragment) @module))
((import_statement source: (string (string_fragment) @module)) @eager (#not-match? @eager "^import\\s+type\\b"))
((export_statement source: (string (string_fragment) @module)) @eager (#not-match? @eager "^export\\s+type\\b"))
(import_require_clause (identifier) @default.name source: (string (string_fragment) @module))
(import_statement (import_clause (identifier) @default.name) source: (string (string_fragment) @module))
(import_statement
  (import_clause (named_imports (import_specifier name: _ @default alias: (_) @default.name)))
  source: (string (string_fragment) @module)
  (#eq? @default "default"))
(export_statement
  (export_clause (export_specifier name: _ @default alias: (_)? @default.name))
  source: (string (string_fragment) @module)
  (#eq? @default "default"))

; A call loads the whole module, and so its default export, unless only other names are picked from it.
(call_expression
  function: [(import) (identifier)] @_loader
  arguments: (arguments [(string (string_fragment) @module) (template_string (string_fragment) @module)])
  (#any-of? @_loader "import" "require")) @load @default
(call_expression function: (import)) @load @all
(variable_declarator name: (object_pattern) value: (call_expression) @load (#match? @load "^require\\b")) @all
(variable_declarator
  name: (identifier) @default.name
  value: [(call_expression) @load (await_expression (call_expression) @load)]
  (#match? @load "^(import|require)\\b"))
(variable_declarator
  name: (object_pattern) @others
  value: [(call_expression) @load (await_expression (call_expression) @load)]
  (#match? @load "^(import|require)\\b")
  (#not-match? @others "\\bdefault\\b"))
(member_expression
  object: [(call_expression) @load (parenthesized_expression (await_expression (call_expression) @load))]
  property: (_) @others
  (#match? @load "^(import|require)\\b")
  (#not-match? @others "^(default|then|catch)$"))
(variable_declarator
  name: (identifier) @default.name
  value: (member_expression
    object: [(call_expression) @load (parenthesized_expression (await_expression (call_expression) @load))]
    property: (_) @_picked)
  (#match? @load "^(import|require)\\b")
  (#eq? @_picked "default"))

(export_statement "default" [declaration: (_ name: (_) @exported) value: (_ name: (_) @exported) value: (identifier) @exported])
(export_statement "=" (identifier) @exported)
(export_specifier name: (_) @exported alias: _ @_default (#eq? @_default "default"))
(assignment_expression
  left: (_) @_holder
  right: [(identifier) @exported (function_expression name: (_) @exported) (class name: (_) @exported)]
  (#eq? @_holder "module.exports"))

(import_statement
  (import_clause (named_imports (import_specifier name: (_) @taken)))
  source: (string (string_fragment) @module))
(export_statement (export_clause (export_specifier name: (_) @taken)) source: (string (string_fragment) @module))
(import_statement (import_clause (namespace_import (identifier) @module.alias)) source: (string (string_fragment) @module))
(export_statement (namespace_export (identifier) @module.alias) source: (string (string_fragment) @module))
(export_statement "*" @all source: (string (string_fragment) @module))
