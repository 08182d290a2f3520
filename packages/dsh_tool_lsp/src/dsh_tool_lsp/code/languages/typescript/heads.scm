[(statement_block) (class_body) (interface_body) (enum_body)] @body
(type_alias_declaration value: [(object_type) @body (intersection_type (object_type) @body)])
(arrow_function body: (_) @aside)
[(object) (comment)] @aside
[(export_statement) (ambient_declaration) (lexical_declaration) (variable_declaration)] @whole

(export_statement) @modifier.exported
((assignment_expression left: (_) @_holder) @modifier.exported (#match? @_holder "^(module\\.)?exports\\b"))
[(export_statement "default") (ambient_declaration)] @modifier.entry
; The block runs when its file is loaded.
(class_declaration body: (class_body (class_static_block))) @modifier.entry
(abstract_class_declaration body: (class_body (class_static_block))) @modifier.entry
; In `{ secret, ...rest }`, a name keeps its key out of the rest.
[(object_pattern (rest_pattern)) (array_pattern (rest_pattern))] @modifier.active
(private_property_identifier) @modifier.private
([
  (method_definition (accessibility_modifier) @_access)
  (public_field_definition (accessibility_modifier) @_access)
  (required_parameter (accessibility_modifier) @_access)
  (optional_parameter (accessibility_modifier) @_access)
] @modifier.private
  (#eq? @_access "private"))

(_ name: (_) parameters: (formal_parameters
  (required_parameter pattern: [(identifier) (object_pattern) (array_pattern)] !value) @required))
(_ value: (_ parameters: (formal_parameters
  (required_parameter pattern: [(identifier) (object_pattern) (array_pattern)] !value) @required)))
