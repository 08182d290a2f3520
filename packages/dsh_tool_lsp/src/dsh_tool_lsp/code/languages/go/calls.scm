; A call that only makes a value passes it on.
(call_expression function: (_) @callee arguments: (argument_list (_) @argument) (#not-any-of? @callee "new" "make" "append"))
(selector_expression operand: (_) @receiver)
(binary_expression) @consumed

(_ left: (expression_list . (_) @holder) right: (expression_list . (_) @held))
(_ left: (expression_list (_) @holder .) right: (expression_list . (_) (_) @held .))
(keyed_element key: (literal_element (identifier) @holder) value: (_) @held)
(range_clause left: (expression_list (identifier) @holder .) right: (_) @held)
(var_spec name: (_) @holder type: (_) @held)
(var_spec name: (_) @holder value: (_) @held)
(parameter_declaration name: (_) @holder type: (_) @held)
(field_declaration name: (_) @holder type: (_) @held)
[(return_statement (_) @returned) (function_declaration result: (_) @returned) (method_declaration result: (_) @returned)]
