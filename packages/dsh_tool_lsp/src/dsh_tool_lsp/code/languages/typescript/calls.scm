(call_expression function: (_) @callee arguments: (arguments (_) @argument))
(new_expression constructor: (_) @callee arguments: (arguments (_) @argument))
[(member_expression object: (_) @receiver) (subscript_expression object: (_) @receiver)]
(ternary_expression condition: (_) @consumed)
[(unary_expression) (template_substitution)] @consumed
(binary_expression operator: ["===" "!==" "==" "!=" "instanceof" "in" "+"]) @consumed
(binary_expression left: (_) @consumed operator: "&&")

(as_expression [(call_expression function: (_) @callee) (_ (await_expression (call_expression function: (_) @callee)))] (_) @received)
(variable_declarator
  type: (_) @received
  value: [(call_expression function: (_) @callee) (await_expression (call_expression function: (_) @callee))])
[(return_statement (_) @returned) (_ return_type: (_) @returned)]
(for_in_statement operator: "in" right: (_) @enumerated)
(for_in_statement left: (identifier) @holder operator: "of" right: (_) @held)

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
  (#match? @_loader "^(require\\.(resolve|context)|import\\.meta\\.\\w+|(vi|jest)\\.\\w*([mM]ock|Actual))$"))
((call_expression function: [(import) (identifier)] @_loader arguments: (arguments . [(template_string) (binary_expression)])) @loader
  (#any-of? @_loader "import" "require"))
((new_expression constructor: (_) @_loader) @loader (#match? @_loader "^(Shared)?Worker$"))
