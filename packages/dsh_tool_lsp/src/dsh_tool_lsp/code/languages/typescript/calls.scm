(call_expression function: (_) @callee arguments: (arguments (_) @argument))
(new_expression constructor: (_) @callee arguments: (arguments (_) @argument))
[(member_expression object: (_) @receiver) (subscript_expression object: (_) @receiver)]

(variable_declarator name: (identifier) @holder value: (_) @held)
(variable_declarator name: (identifier) @holder type: (_) @held)
(assignment_expression left: (_) @holder right: (_) @held)
(public_field_definition name: (_) @holder value: (_) @held)
(public_field_definition name: (_) @holder type: (_) @held)
(property_signature name: (_) @holder type: (_) @held)
(required_parameter pattern: (identifier) @holder type: (_) @held)
(optional_parameter pattern: (identifier) @holder type: (_) @held)
(pair key: (property_identifier) @holder value: (_) @held)
(pair key: (property_identifier) @holder value: [(identifier) (member_expression)] @passed)

((call_expression function: (_) @_loader) @loader
  (#match? @_loader "^(require\\.resolve|import\\.meta\\.\\w+|(vi|jest)\\.\\w*([mM]ock|Actual))$"))
((new_expression constructor: (_) @_loader) @loader (#match? @_loader "^(Shared)?Worker$"))
