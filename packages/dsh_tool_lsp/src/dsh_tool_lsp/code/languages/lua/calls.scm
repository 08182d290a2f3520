(function_call name: (_) @callee arguments: (arguments (_) @argument))
(_ table: (_) @receiver)

(assignment_statement (variable_list . (_) @holder) (expression_list . (_) @held))
(field name: (identifier) @holder value: (_) @held)

((function_call name: (identifier) @_loader) @loader (#any-of? @_loader "require" "dofile" "loadfile"))
((function_call arguments: (arguments . (identifier) @_loader)) @loader (#eq? @_loader "require"))
