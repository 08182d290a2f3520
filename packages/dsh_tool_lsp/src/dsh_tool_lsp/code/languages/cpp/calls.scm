(call_expression function: (_) @callee arguments: (argument_list (_) @argument))
(new_expression type: (_) @callee arguments: (_ (_) @argument))
(field_expression argument: (_) @receiver)

((preproc_call directive: (_) @_loader) @loader (#match? @_loader "^#\\s*(include_next|import|embed)$"))
