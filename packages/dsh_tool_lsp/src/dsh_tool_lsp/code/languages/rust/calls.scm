(call_expression function: (_) @callee arguments: (arguments (_) @argument))
(field_expression value: (_) @receiver)

((macro_invocation macro: (_) @_loader) @loader (#match? @_loader "^include"))
((attribute . (identifier) @_loader) @loader (#eq? @_loader "path"))
