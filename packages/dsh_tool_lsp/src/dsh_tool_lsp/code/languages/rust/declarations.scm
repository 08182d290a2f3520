(struct_item name: (_) @name) @struct
(union_item name: (_) @name) @struct
(enum_item name: (_) @name) @enum
(trait_item name: (_) @name) @trait
(trait_item bounds: (trait_bounds (_) @base)) @derived
(type_item name: (_) @name) @type
(associated_type name: (_) @name) @type
(impl_item type: (_) @name) @extension
(impl_item trait: (_) @base) @derived
(mod_item name: (_) @name) @namespace

(function_item name: (_) @name parameters: (_) @parameters) @function
(function_signature_item name: (_) @name parameters: (_) @parameters) @function
(macro_definition name: (_) @name @is.global) @macro
(closure_expression) @function
(function_type) @scope
(parameter pattern: (_) @name) @parameter
(closure_parameters (identifier) @name @parameter)

; In a pattern, a capital letter begins a constant or a variant.
(let_declaration pattern: (_) @name (#not-match? @name "[A-Z]")) @variable
(let_declaration pattern: (identifier) @is.function value: (closure_expression))
(field_pattern name: (shorthand_field_identifier) @name) @variable
(const_item name: (_) @name) @variable
(static_item name: (_) @name) @variable
(field_declaration name: (_) @name) @variable
(enum_variant name: (_) @name) @variable

(use_as_clause path: (_) @original alias: (_) @alias.imported)
(type_item name: (_) @alias.assigned type: (_) @original)

((attribute_item (attribute . (identifier) @_name))
  .
  [(attribute_item) (line_comment)]*
  .
  [
    (function_item) (impl_item) (mod_item) (struct_item) (enum_item) (trait_item) (type_item) (const_item)
    (static_item) (use_declaration) (macro_definition) (macro_invocation) (expression_statement) (let_declaration)
    (field_declaration) (enum_variant) (block) (foreign_mod_item)
  ] @condition
  (#eq? @_name "cfg"))
