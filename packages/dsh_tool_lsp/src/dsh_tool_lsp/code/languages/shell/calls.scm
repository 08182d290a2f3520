(command name: (_) @callee argument: (_) @argument)
((command name: (_) @_loader) @loader (#any-of? @_loader "source" "." "load"))
