(call_expression function: (_) @callee arguments: (argument_list (_) @argument))
(selector_expression operand: (_) @receiver)
