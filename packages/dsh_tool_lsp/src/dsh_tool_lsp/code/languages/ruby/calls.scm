(call method: (_) @callee arguments: (argument_list (_) @argument))
(call receiver: (_) @receiver)
(assignment left: [(identifier) (instance_variable)] @holder right: (_) @held)
((call method: (_) @_loader) @loader (#match? @_loader "^(require(_relative)?|(auto)?load)$"))
