(method_invocation name: (_) @callee arguments: (argument_list (_) @argument))
(object_creation_expression type: (_) @callee arguments: (argument_list (_) @argument))
[(field_access object: (_) @receiver) (method_invocation object: (_) @receiver)]

(_ type: (_) @held declarator: (variable_declarator name: (_) @holder))
(formal_parameter type: (_) @held name: (_) @holder)
(variable_declarator name: (_) @holder value: (_) @held)

((method_invocation name: (_) @_loader) @loader (#eq? @_loader "forName"))

(binary_expression) @consumed
[(return_statement (_) @returned) (method_declaration type: (_) @returned)]
